"""Coordinates and distances as bytes, a piece at a time."""
