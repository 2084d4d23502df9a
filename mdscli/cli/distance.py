from typing import Any

import click

from mdscli.cli import options
from mdscli.cli.run import refuse_terminal, running
from mdscli.options.commands import DISTANCE


@click.command(cls=options.Command)
@options.source
@options.output("Default: standard output. .tsv means tabs, .gz compression, .npy a bare array.")
@options.output_kind(
    ("labelled", "square", "pairs", "phylip", "relaxed-phylip", "npy"),
    "labelled (default), square (no carried columns), pairs, phylip, relaxed-phylip (long names) or npy.",
)
@options.declared(DISTANCE)
def distance(source: str, output: str | None, to: str | None, **given: Any) -> None:
    """Write the distances between a table's rows, or convert a matrix.

    Examples:
      mdscli distance iris.data --metric manhattan -o distances.csv
      mdscli distance counts.tsv --metric bray --to square -o for_qiime.tsv
      mdscli distance cities.csv --to pairs
    """
    from mdscli.io.writers.matrices import LAYOUTS, layout_name, matrix_bytes

    output = output or "-"
    name = layout_name(output, to)
    refuse_terminal(output if name == "npy" else None, "an array")
    with running(source, "mdscli distance iris.data -o distances.csv", given, [output], []) as run:
        from mdscli.api.distance import matrix_rows
        from mdscli.api.measure import measure, read

        job, layout = run.job, LAYOUTS[name]
        rows, strips = matrix_rows(measure(read(source, job), job), layout, job)
        run.write(output, matrix_bytes(output, layout, rows, strips, job.workers, job.log))
