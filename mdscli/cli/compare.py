from typing import Any

import click

from mdscli.cli import options
from mdscli.cli.permanova import RESULTS_OUTPUT, write_results
from mdscli.cli.run import running, separator
from mdscli.options.testing import COMPARE, Comparing


@click.command(cls=options.Command)
@click.argument("first", metavar="A", type=options.FILE)
@click.argument("second", metavar="B", type=options.FILE)
@RESULTS_OUTPUT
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
    sep = separator(output)
    with running(first, "mdscli compare genetic.csv geographic.csv", given, [output], [second]) as run:
        from mdscli.api.compare import compare_table

        write_results(run, output, compare_table(first, second, comparing, run.job), sep)
