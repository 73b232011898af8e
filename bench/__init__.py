"""Measurements. Each script writes its current results beside itself."""
