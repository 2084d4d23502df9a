"""Coordinates and distances as bytes, a piece at a time."""

from mdscli.io.writers.columns import output_columns as output_columns
from mdscli.io.writers.coordinates import coordinate_writer as coordinate_writer
from mdscli.io.writers.text import coordinates as coordinates
from mdscli.io.writers.text import ordination as ordination
