"""`verdict hook`: a coding agent's event in, a few lines of context out."""
