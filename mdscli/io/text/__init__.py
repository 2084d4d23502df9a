"""Finding the layout of a delimited text file."""
