"""The libraries of some formats are installed only on request."""

from importlib.util import find_spec

from mdscli.errors import missing_extra


def require_extra(module: str, what: str, extra: str) -> None:
    if find_spec(module) is None:
        raise missing_extra(what, extra)
