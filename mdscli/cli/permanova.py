import os
from typing import TYPE_CHECKING, Any

import click

from mdscli.cli import options
from mdscli.cli.run import Run, running, separator
from mdscli.options.testing import PERMANOVA, Testing

if TYPE_CHECKING:
    from pandas import DataFrame

RESULTS_OUTPUT = options.output("A .csv or .tsv file. Default: standard output, aligned if it is a terminal.")


def write_results(run: Run, output: str, table: "DataFrame", sep: str) -> None:
    from mdscli.io.results import aligned, as_csv

    run.write(output, aligned(table) if output == "-" and os.isatty(1) else as_csv(table, sep))


@click.command(cls=options.Command)
@options.source
@RESULTS_OUTPUT
@options.declared(PERMANOVA)
def permanova(source: str, output: str | None, **given: Any) -> None:
    """Test whether groups or covariates explain the distances.

    Examples:
      mdscli permanova iris.data --pairwise
      mdscli permanova counts.csv --metric bray --metadata plots.csv --terms 'habitat + grazing'
      mdscli permanova distances.tsv --metadata mice.tsv --terms 'sex + day' --subject mouse
    """
    testing, output = Testing.of(given), output or "-"
    sep = separator(output)
    with running(source, "mdscli permanova iris.data", given, [output], []) as run:
        from mdscli.api.permanova import permanova_table

        write_results(run, output, permanova_table(source, testing, run.job), sep)
