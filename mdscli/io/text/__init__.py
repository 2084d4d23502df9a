"""Delimited text and worksheets: the layout is found from the edges, pandas parses, and the result is checked."""
