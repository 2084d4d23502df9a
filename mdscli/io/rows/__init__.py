"""What other files say about the rows, and which rows are kept."""
