from typing import Any

import click

from mdscli.cli import options
from mdscli.cli.run import refuse_terminal, running, separator
from mdscli.errors import UsageError
from mdscli.io.streams import suffixes
from mdscli.options.commands import DISTANCE


@click.command(cls=options.Command)
@options.source
@options.output("Default: standard output. .tsv means tabs, .gz compression, .npy a bare array.")
@options.output_kind(
    ("labelled", "square", "pairs", "phylip", "npy"),
    "labelled (default), square (no carried columns), pairs, phylip or npy.",
)
@options.declared(DISTANCE)
def distance(source: str, output: str | None, to: str | None, **given: Any) -> None:
    """Write the distances between a table's rows, or convert a matrix.

    Examples:
      mdscli distance iris.data --metric manhattan -o distances.csv
      mdscli distance counts.tsv --metric bray --to square -o for_qiime.tsv
      mdscli distance cities.csv --to pairs
    """
    output = output or "-"
    is_array = suffixes(output)[0] == ".npy"
    if is_array and to not in (None, "npy"):
        raise UsageError(f"--to {to} writes text, but {output} names a NumPy array")
    layout = to or ("npy" if is_array else "labelled")
    sep = "" if layout == "npy" else separator(output)
    refuse_terminal(output if layout == "npy" else None, "an array")
    with running(source, "mdscli distance iris.data -o distances.csv", given, [output], []) as run:
        from mdscli.api.measure import matrix_rows, measure, read
        from mdscli.io.writers import matrix

        rows, strips = matrix_rows(measure(read(source, run.job), run.job), layout, run.job)
        run.write(output, matrix(layout, rows, strips, sep, run.job.workers))
