"""Importing matplotlib whatever MPLBACKEND says."""

import os
import sys
import threading
from contextlib import suppress

_IMPORTING = threading.Lock()


def load_matplotlib() -> None:
    """Jupyter exports a backend that matplotlib may refuse on import, though no figure here uses one."""
    with _IMPORTING:
        if "matplotlib" in sys.modules or "MPLBACKEND" not in os.environ:
            return
        backend = os.environ.pop("MPLBACKEND")
        try:
            import matplotlib
        finally:
            os.environ["MPLBACKEND"] = backend
        with suppress(ValueError):  # the user's own pyplot should still get it
            matplotlib.rcParams["backend"] = backend
