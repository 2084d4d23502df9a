from typing import Any

import click

from mdscli.cli import options
from mdscli.cli.run import running
from mdscli.options.testing import COMPARE, Comparing


@click.command(cls=options.Command)
@click.argument("first", metavar="A", type=options.FILE)
@click.argument("second", metavar="B", type=options.FILE)
@options.output("A .csv or .tsv file. Default: standard output, aligned if it is a terminal.")
@options.declared(COMPARE)
def compare(first: str, second: str, output: str | None, **given: Any) -> None:
    """Test how well two matrices, tables or maps agree, or score a map.

    Examples:
      mdscli compare genetic.csv geographic.csv
      mdscli compare pcoa.csv nmds.csv
      mdscli compare counts.csv umap.csv --metric bray

    Rows are matched by id. Options for tables apply to whichever input is one.
    --metadata, --where and --strata go by the rows and columns of A.
    """
    comparing, output = Comparing.of(given), output or "-"
    with running(first, "mdscli compare genetic.csv geographic.csv", given, [output], [second]) as run:
        from mdscli.api.statistics.compare import compare_table
        from mdscli.io.results import results_writer

        as_bytes = results_writer(output)
        run.write(output, as_bytes(compare_table(first, second, comparing, run.job)))
