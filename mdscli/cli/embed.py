from typing import Any

import click

from mdscli.cli import options
from mdscli.cli.run import figure_kind, refuse_terminal, running
from mdscli.errors import UsageError
from mdscli.options.commands import EMBED


@click.command(cls=options.Command)
@options.source
@options.output("A .csv, .tsv, .parquet or .xlsx file; .gz compresses. Default: standard output.")
@options.output_kind(("csv", "tsv", "ordination"), "csv (default), tsv, or ordination for QIIME 2 and Emperor.")
@options.file("--plot", "Also draw the map: .png, .svg, .pdf or .html.")
@options.file("--report", "Also write the fit as JSON.")
@options.file("--save", "Also save the map, for `mdscli project`.", metavar="MAP")
@options.declared(EMBED)
def embed(
    source: str,
    output: str | None,
    to: str | None,
    plot: str | None,
    report: str | None,
    save: str | None,
    **given: Any,
) -> None:
    """Write coordinates for the rows of a table or a distance matrix.

    Examples:
      mdscli embed iris.data -k 2 -o out.csv
      mdscli embed counts.csv --metric bray --method nmds --report fit.json
      mdscli embed cities.csv --method stress --plot map.svg
    """
    output = output or "-"
    from mdscli.io.writers.coordinates import coordinate_writer

    write_coordinates = coordinate_writer(output, to)
    kind = plot and figure_kind(plot)
    refuse_terminal(save, "a saved map")
    if to == "ordination" and given["point_stress"]:
        raise UsageError("--point-stress adds a column, and --to ordination has no place for it")
    with running(source, "mdscli embed iris.data -o out.csv", given, [output, plot, report, save], []) as run:
        from mdscli.api.embed import embed as fit
        from mdscli.api.embed import scored
        from mdscli.api.measure import measure, read
        from mdscli.io.reports import report_json

        measurement = measure(read(source, run.job), run.job)
        saved = fit(measurement, run.job, thorough=bool(report or save or to == "ordination"))
        if report or save:
            saved = scored(saved, measurement, run.job)
        embedding = saved.embedding
        if plot and kind:
            from mdscli.api.plotting.draw import picture_of_map

            run.write(plot, [picture_of_map(embedding, measurement.dataset, kind, run.job)])
        if report and embedding.report:
            run.write(report, report_json(embedding.report))
        if save:
            from mdscli.io.maps import map_bytes

            run.write(save, map_bytes(saved))
        # Last, as standard output cannot be taken back if something else fails.
        run.write(output, write_coordinates(embedding, run.job.log))
