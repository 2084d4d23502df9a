"""Chance, memory and cores."""

import re
from dataclasses import dataclass, replace

from mdscli.options.groups import Group, option
from mdscli.options.rules import TEXT, Rule, require, whole

_UNITS = {"": 1, "K": 2**10, "M": 2**20, "G": 2**30, "T": 2**40}
_LARGEST_SEED = 2**64 - 1  # what a report's JSON can hold


def _size(value: object) -> int:
    number, unit = re.findall(r"^([\d.]+) ?([KMGT]?)I?B?$", str(value).upper())[0]
    size = int(float(number) * _UNITS[unit])
    require(size >= _UNITS["M"])
    return size


_SIZE = Rule("SIZE", "a size of 1M or more, such as 500M or 8G", _size, "str | int")
_SEED = replace(whole(0, _LARGEST_SEED), expected="a whole number from 0 to 2**64 - 1")


@dataclass(frozen=True)
class Running(Group):
    section = "Running"

    seed: int = option(0, _SEED, "Moves the random choices. Default: 0.")
    memory: int | None = option(None, _SIZE, "A budget for distances, such as 8G. Default: 70% of what there is.")
    threads: int | None = option(None, whole(1, 1024), "Default: every core that may be used.")
    scheduler: str | None = option(
        None, replace(TEXT, metavar="ADDRESS"), "Compute the distances on this Dask cluster."
    )
