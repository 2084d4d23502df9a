from dataclasses import fields
from functools import partial
from typing import Any

import click

from mdscli.cli import options
from mdscli.cli.run import FIGURES, figure_kind, running
from mdscli.settings import Style

_figure = partial(options.option, "Figure")


@click.command(cls=options.Command)
@options.source
@options.output("A .png, .svg, .pdf or .html file, or - for standard output. Default: mds.png.")
@options.output_kind(FIGURES, "png, svg, pdf or html, where no suffix says so.")
@_figure("--color", "COL", "Colour by any input or metadata column. Default: the label.")
@_figure("--shape", "COL", "Shape the points by a column.")
@_figure("--metadata", "FILE", "More columns, joined by id.", type=options.FILE)
@_figure("--annotate/--no-annotate", None, "Ids beside the points. Default: on for a small map without groups.")
@_figure("--ellipse", None, "A 95% ellipse around each group.")
@_figure("--axes", "A,B", "The axes to show. Default: 1,2. Three make a 3-D HTML page.")
@_figure("--kind", "KIND", "scatter (default), scree or shepard.")
@_figure("--fit", "FILE", "The --report of these coordinates, for the axis titles.", type=options.FILE)
@_figure("--title", "TEXT", "A title above the figure.")
@_figure("--palette", "NAME", "A matplotlib colour map such as Set2, or colours such as navy,#e69f00")
@_figure("--figsize", "WxH", "In inches. Default: to suit the map and its legend.")
@_figure("--dpi", "N", "Default: 150.", type=int)
@options.combined(options.fitting, options.measuring, options.roles, options.features, options.reading, options.running)
def plot(source: str, output: str | None, to: str | None, fit: str | None, **given: Any) -> None:
    """Draw coordinates; or fit a table or matrix, and draw that.

    Examples:
      mdscli plot out.csv -o map.png
      mdscli plot iris.data --metric manhattan --ellipse -o map.pdf
      mdscli plot distances.tsv --metadata samples.tsv --color site -o map.html
    """
    style = Style.of(**{field.name: given.pop(field.name) for field in fields(Style) if field.name in given})
    output = output or f"mds.{to or 'png'}"
    kind = figure_kind(output, to)
    with running(source, "mdscli plot out.csv -o map.png", given, [output], [fit, style.metadata]) as run:
        from mdscli.api.draw import scene_of_input

        run.draw(output, kind, scene_of_input(source, fit, style, run.job, solid=kind == "html"), style)
