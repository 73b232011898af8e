"""The `vrun` and `verdict` commands."""
