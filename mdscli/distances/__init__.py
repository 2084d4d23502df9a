"""From features or a matrix to `Distances`, which answers for any block of pairs."""
