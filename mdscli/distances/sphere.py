"""Places on the globe. Their rows hold a latitude and a longitude, in degrees."""

import numpy as np

from mdscli.distances.rows import dense
from mdscli.distances.sums import Block
from mdscli.model.arrays import Features, Floats

EARTH_RADIUS = 6371.0088  # the mean, in kilometres


def unit_vectors(places: Features) -> Floats:
    """n × 3. A place has one vector however it is written: at a pole, or at 180° east or west."""
    latitude, longitude = dense(places).T
    height = np.sin(np.radians(latitude))
    from_axis = np.sin(np.radians(90 - np.abs(latitude)))
    angle = np.radians(np.where(longitude >= 180, longitude - 360, longitude))
    return np.column_stack([from_axis * np.cos(angle), from_axis * np.sin(angle), height])


def kilometres(block: Block) -> Floats:
    """The haversine formula: a chord c between unit vectors spans the angle 2 · asin(c / 2)."""
    half_chords = np.sqrt(block.totals, out=block.totals)
    half_chords *= 0.5
    np.minimum(half_chords, 1, out=half_chords)
    return np.multiply(np.arcsin(half_chords, out=half_chords), 2 * EARTH_RADIUS, out=half_chords)


def east_and_north(places: Features) -> Floats:
    """n × 2: the places as they are seen from above their centre, with north up."""
    vectors = unit_vectors(places)
    x, y, z = vectors.mean(axis=0)
    longitude, latitude = np.arctan2(y, x), np.arctan2(z, np.hypot(x, y))
    east = [-np.sin(longitude), np.cos(longitude), 0]
    north = [-np.sin(latitude) * np.cos(longitude), -np.sin(latitude) * np.sin(longitude), np.cos(latitude)]
    return np.asarray(vectors @ np.transpose([east, north]))
