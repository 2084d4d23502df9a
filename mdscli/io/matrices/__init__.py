"""Recognising distances in a file: squares, triangles and lists of pairs."""
