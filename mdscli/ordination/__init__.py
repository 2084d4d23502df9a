"""From `Distances` to a map. Nothing here knows a file or a flag."""
