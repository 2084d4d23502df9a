"""Finding latitude and longitude among a table's columns."""

import re
from dataclasses import replace

import numpy as np

from mdscli.api.job import Job
from mdscli.distances.rows import dense
from mdscli.errors import DataError, counted, listed, quoted
from mdscli.model.arrays import Floats
from mdscli.model.datasets import Table

_LATITUDE = frozenset({"lat", "latitude", "纬度"})
_LONGITUDE = frozenset({"lon", "long", "lng", "longitude", "经度"})


def _named(features: list[str], words: frozenset[str]) -> list[int]:
    """As in `Lat`, `site_lat`, `Latitude (°N)` and `decimalLatitude`."""
    parts = (re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\x00-\x7f\W]+", name) for name in features)
    return [column for column, found in enumerate(parts) if words.intersection(map(str.lower, found))]


def latitude_first(features: list[str]) -> Floats:
    """The order of two columns that puts latitude first."""
    is_swapped = _named(features, _LATITUDE) == [1] or _named(features, _LONGITUDE) == [0]
    return np.array([1.0, 0.0] if is_swapped else [0.0, 1.0])


def only_places(table: Table, job: Job) -> Table:
    """The table with its two columns of degrees as the features, and any others carried."""
    if len(table.features) == 2:
        _describe(table, job)
        return table
    latitudes, longitudes = _named(table.features, _LATITUDE), _named(table.features, _LONGITUDE)
    columns = sorted({*latitudes, *longitudes})
    if not (len(latitudes) == len(longitudes) == 1 and len(columns) == 2) or "features" in job.options.roles.given:
        raise DataError(
            f"--metric haversine takes a latitude and a longitude, but {table.sheet.source} has "
            f"{counted(len(table.features), 'feature')}: {listed(table.features)}. Name the two with --features"
        )
    features = [table.features[column] for column in columns]
    others = {name: table.column(name, "--metric").cells for name in table.features if name not in features}
    rows = replace(table.rows, carried=table.rows.carried | others)
    table = replace(table, rows=rows, values=table.values[:, columns], features=features)
    job.log.summary["carried"] = listed([name for name in rows.carried if name != rows.label])
    _describe(table, job)
    return table


def _describe(table: Table, job: Job) -> None:
    latitude, longitude = (table.features[int(column)] for column in latitude_first(table.features))
    is_plain = _named([latitude], _LATITUDE) and _named([longitude], _LONGITUDE)
    job.log.summary["features"] = f"{latitude}, {longitude}" + ("" if is_plain else ", as latitude and longitude")


def refuse_flat_globe(table: Table, is_transformed: bool) -> None:
    """Degrees taken as plane coordinates stretch the map, and tear it at the date line."""
    if len(table.features) != 2 or table.is_map:
        return
    latitudes, longitudes = _named(table.features, _LATITUDE), _named(table.features, _LONGITUDE)
    if (latitudes, longitudes) not in (([0], [1]), ([1], [0])):
        return
    sizes = np.fmax.reduce(np.abs(dense(table.values)), initial=0)
    if sizes[latitudes[0]] <= 90 and sizes[longitudes[0]] <= 360:
        on_globe = "--metric haversine" + (", without --transform," if is_transformed else "")
        raise DataError(
            f"{table.sheet.source}: {quoted(table.features[0])} and {quoted(table.features[1])} look like places on "
            f"the globe. {on_globe} measures them in kilometres, and --metric euclidean as plain numbers"
        )
