"""Which columns name the rows, which are measured and which are carried."""
