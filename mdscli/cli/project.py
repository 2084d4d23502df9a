from typing import Any

import click

from mdscli.cli import options
from mdscli.cli.run import figure_kind, running
from mdscli.options.commands import PROJECT


@click.command(cls=options.Command)
@click.argument("map_file", metavar="MAP", type=click.Path(readable=False))
@options.source
@options.output("A .csv, .tsv, .parquet or .xlsx file; .gz compresses. Default: standard output.")
@options.file("--plot", "Also draw the new rows over the old.")
@options.declared(PROJECT)
def project(map_file: str, source: str, output: str | None, plot: str | None, **given: Any) -> None:
    """Place new rows on a saved map.

    Examples:
      mdscli embed old.csv --save old.map -o old.xy.csv
      mdscli project old.map new.csv -o new.xy.csv --plot both.png

    Features are matched by name. For a map that was fitted on a matrix,
    INPUT holds each new row's distances, under the old rows' ids.
    """
    output = output or "-"
    from mdscli.io.writers.coordinates import coordinate_writer

    write_coordinates = coordinate_writer(output)
    kind = plot and figure_kind(plot)
    with running(source, "mdscli project old.map new.csv", given, [output, plot], [map_file]) as run:
        from mdscli.api.project import open_map
        from mdscli.api.project import project as place

        saved = open_map(map_file)
        embedding = place(saved, source, run.job)
        if plot and kind:
            from mdscli.api.plotting.draw import picture_of_new_rows

            run.write(plot, [picture_of_new_rows(saved.embedding, embedding, kind, run.job.log)])
        run.write(output, write_coordinates(embedding, run.job.log))
