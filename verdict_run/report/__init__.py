"""Say the verdict: to people, to programs and to CI."""
