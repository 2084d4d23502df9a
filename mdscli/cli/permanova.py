from typing import Any

import click

from mdscli.cli import options
from mdscli.cli.run import running
from mdscli.options.testing import PERMANOVA, Testing


@click.command(cls=options.Command)
@options.source
@options.output("A .csv or .tsv file. Default: standard output, aligned if it is a terminal.")
@options.declared(PERMANOVA)
def permanova(source: str, output: str | None, **given: Any) -> None:
    """Test whether groups or covariates explain the distances.

    Examples:
      mdscli permanova iris.data --pairwise
      mdscli permanova counts.csv --metric bray --metadata plots.csv --terms 'habitat + grazing'
      mdscli permanova distances.tsv --metadata mice.tsv --terms 'sex + day' --subject mouse
    """
    testing, output = Testing.of(given), output or "-"
    with running(source, "mdscli permanova iris.data", given, [output], []) as run:
        from mdscli.api.statistics.permanova import permanova_table
        from mdscli.io.results import results_writer

        as_bytes = results_writer(output)
        run.write(output, as_bytes(permanova_table(source, testing, run.job)))
