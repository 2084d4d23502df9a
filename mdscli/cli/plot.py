import io
import os
import shutil
from typing import TYPE_CHECKING, Any

import click

from mdscli.cli import options
from mdscli.cli.run import FIGURES, Run, figure_kind, running
from mdscli.errors import UsageError
from mdscli.io.streams import suffixes
from mdscli.options.commands import PLOT
from mdscli.options.measuring import UNIFRACS, Measuring
from mdscli.options.style import Style

if TYPE_CHECKING:
    from mdscli.figures.scene import Scene

_SIZE_OFF_TERMINAL = (80, 36)  # columns and rows


@click.command(cls=options.Command)
@options.source
@options.output("A .png, .svg, .pdf, .html or .txt file, or - for standard output. Default: mds.png.")
@options.output_kind((*FIGURES, "text"), "png, svg, pdf or html, where no suffix says so; text draws in the terminal.")
@options.file("--fit", "The --report of these coordinates, for the axis titles and the caption.", "Figure")
@options.declared(PLOT)
def plot(source: str, output: str | None, to: str | None, fit: str | None, **given: Any) -> None:
    """Draw coordinates; or fit a table or matrix, and draw that.

    Examples:
      mdscli plot out.csv -o map.png
      mdscli plot iris.data --metric euclidean,manhattan -o both.pdf
      mdscli plot distances.tsv --metadata samples.tsv --color site --outline hull --test -o map.html
      mdscli plot iris.data --to text
    """
    style = Style.of(given)
    output = output or ("-" if to == "text" else f"mds.{to or 'png'}")
    kind = _kind(output, to)
    style.require_medium(kind)
    per_metric = _per_metric(given)
    metrics = [Measuring.of(each) for each in per_metric]
    # The input is read once, and only Gower's distance needs its text as features.
    reading = next((each for each in per_metric if each["metric"] == "gower"), per_metric[0])
    tree = None if reading["tree"] else given["tree"]  # no output may overwrite a later metric's tree
    with running(source, "mdscli plot out.csv -o map.png", reading, [output], [fit, tree]) as run:
        from mdscli.api.plotting.draw import rendered
        from mdscli.api.plotting.plot import scene_of_input

        scene = scene_of_input(source, fit, metrics, style, run.job, on_page=kind == "html")
        if kind == "text":
            _write_text(run, output, scene)
        else:
            run.write(output, [rendered(scene, kind, style, run.job.log)])


def _kind(output: str, to: str | None) -> str:
    suffix = suffixes(output)[0]
    if to == "text" and suffix[1:] in FIGURES:
        raise UsageError(f"{output} contradicts --to text")
    return "text" if to == "text" or (to is None and suffix == ".txt") else figure_kind(output, to)


def _per_metric(given: dict[str, Any]) -> list[dict[str, Any]]:
    """The options for each of `--metric a,b`. One that belongs to some of the metrics goes only to those."""
    if "," not in (given["metric"] or ""):
        return [given]
    metrics = [Measuring.options("metric")[0].checked(name.strip()) for name in given["metric"].split(",")]
    if len(set(metrics)) < len(metrics):
        raise UsageError("--metric names the same metric twice")
    per_metric = [given | {"metric": metric} for metric in metrics]
    for option, owners in (("minkowski_p", {"minkowski"}), ("tree", set(UNIFRACS))):
        if owners.intersection(metrics):
            per_metric = [each if each["metric"] in owners else each | {option: None} for each in per_metric]
    return per_metric


def _write_text(run: Run, output: str, scene: "Scene") -> None:
    from rich.console import Console

    from mdscli.figures.terminal import terminal_text

    if output == "-" and os.isatty(1):
        run.bar.stop()
        Console().print(terminal_text(scene, *shutil.get_terminal_size()))
        return
    text, (width, height) = io.StringIO(), _SIZE_OFF_TERMINAL
    Console(file=text, width=width, color_system=None, force_jupyter=False).print(terminal_text(scene, width, height))
    run.write(output, [f"{line.rstrip()}\n".encode() for line in text.getvalue().splitlines()])
