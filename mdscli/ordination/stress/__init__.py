"""The iterative methods, which minimise stress."""
