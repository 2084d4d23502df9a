"""Whole processes, file to file, each beside its peer. Run with `make bench`, or `make bench ARGS="iris bray"`."""
