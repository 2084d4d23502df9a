"""Figures among the user's own matplotlib settings, axes and threads."""

import io
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from support import IRIS, blobs, shell, write

import mdscli

DARK = {"figure.facecolor": "k", "savefig.facecolor": "k", "xtick.color": "w", "font.size": 30, "savefig.dpi": 20}


def png(figure):
    file = io.BytesIO()
    figure.savefig(file, format="png")
    return file.getvalue()


def test_the_command_ignores_the_backend_and_the_matplotlibrc(cli):
    cli("plot $IRIS -o plain.png")
    write("matplotlibrc", "".join(f"{name}: {value}\n" for name, value in DARK.items()))
    shell('MPLBACKEND=not_installed mdscli plot "$IRIS" -o other.png')
    assert Path("plain.png").read_bytes() == Path("other.png").read_bytes()


def test_threads_draw_the_same_picture_and_leave_the_settings():
    result = mdscli.embed(IRIS)
    wanted = png(result.plot())
    with matplotlib.rc_context(DARK):
        before = repr(matplotlib.rcParams)
        with ThreadPoolExecutor(4) as pool:
            assert set(pool.map(lambda _: png(result.plot()), range(6))) == {wanted}
        assert repr(matplotlib.rcParams) == before


def test_a_figure_shows_itself_in_a_notebook_and_can_be_pickled():
    figure = mdscli.embed(IRIS).plot()
    assert figure._repr_png_()[0] == png(figure)
    assert png(pickle.loads(pickle.dumps(figure))) == png(figure)


def test_arrays_colour_and_shape_the_users_own_axes():
    figure = Figure(layout="constrained")
    left, right = figure.subplots(1, 2)
    result = mdscli.embed(blobs(30, 4))
    shapes = pd.Series([1, 2, 3] * 10, name="$batch^$")
    assert result.plot(ax=right, color=np.repeat(["a", "b"], 15), shape=shapes, axis_name="$x^$") is figure
    assert png(figure)
    assert not left.has_data()
    assert [text.get_text() for text in right.get_legend().get_texts()] == ["a", "b"]
    assert len(right.collections[0].get_offsets()) == 30
    with pytest.raises(mdscli.MdsError, match="29 values for 30 rows"):
        result.plot(color=np.arange(29))
    with pytest.raises(mdscli.MdsError, match="one panel"):
        result.plot(ax=left, facet=shapes)


def test_a_loaded_map_draws_as_the_fitted_one():
    result = mdscli.embed(IRIS, metric="manhattan")
    result.save("m.map")
    assert png(mdscli.load("m.map").plot(outline="hull")) == png(result.plot(outline="hull"))
