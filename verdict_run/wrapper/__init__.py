"""What `vrun` does between its command line and its exit status."""
