"""Record, assemble and learn from the data in `data/`."""
