"""The jobs between a table and its distances. `api.measure` puts them in order."""
