from typing import Any

import click

from mdscli.cli import options
from mdscli.cli.run import FIGURES, figure_kind, running
from mdscli.options.commands import PLOT
from mdscli.options.style import Style


@click.command(cls=options.Command)
@options.source
@options.output("A .png, .svg, .pdf or .html file, or - for standard output. Default: mds.png.")
@options.output_kind(FIGURES, "png, svg, pdf or html, where no suffix says so.")
@options.file("--fit", "The --report of these coordinates, for the axis titles.", "Figure")
@options.declared(PLOT)
def plot(source: str, output: str | None, to: str | None, fit: str | None, **given: Any) -> None:
    """Draw coordinates; or fit a table or matrix, and draw that.

    Examples:
      mdscli plot out.csv -o map.png
      mdscli plot iris.data --metric manhattan --ellipse -o map.pdf
      mdscli plot distances.tsv --metadata samples.tsv --color site -o map.html
    """
    style = Style.of(given)
    output = output or f"mds.{to or 'png'}"
    kind = figure_kind(output, to)
    with running(source, "mdscli plot out.csv -o map.png", given, [output], [fit]) as run:
        from mdscli.api.draw import scene_of_input

        run.draw(output, kind, scene_of_input(source, fit, style, run.job, solid=kind == "html"), style)
