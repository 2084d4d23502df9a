"""What every Python call does around its work."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from mdscli.api.job import Job, started
from mdscli.errors import MdsWarning
from mdscli.model.log import Log
from mdscli.options import Options

_CALLER = 5  # frames up to the user's line: this one, the context manager's, the function's and `takes`


@contextmanager
def calling(options: Options, kept: list[str] | None = None) -> Iterator[Job]:
    """Runs a job, and then raises its warnings. They are added to `kept` as well."""
    with started(options, Log()) as job:
        yield job
    for text in dict.fromkeys(job.log.warnings):
        if kept is not None and text not in kept:
            kept.append(text)
        warnings.warn(text, MdsWarning, stacklevel=_CALLER)
