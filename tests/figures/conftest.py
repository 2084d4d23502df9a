import xml.etree.ElementTree as ET

import pandas as pd
import pytest

import mdscli


@pytest.fixture
def texts(cli):
    """Every piece of text in the SVG file of a plot."""

    def read(arguments):
        cli(f"plot {arguments} -o f.svg")
        return [element.text for element in ET.parse("f.svg").iter("{http://www.w3.org/2000/svg}text")]

    return read


@pytest.fixture
def drawn():
    """Fits an array with some further columns, and gives the result and the first axes of its figure."""

    def draw(values, columns, **options):
        frame = pd.DataFrame(values).add_prefix("x")
        result = mdscli.embed(frame.assign(**columns), features=list(frame))
        figure = result.plot(**options)
        figure.canvas.draw()
        return result, figure.axes[0]

    return draw
