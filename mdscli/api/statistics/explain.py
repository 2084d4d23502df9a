"""--arrows, --biplot and --species. Every map passes here, so the statistics are loaded only if they are asked for."""

from mdscli.api.job import Job
from mdscli.model.arrays import Floats
from mdscli.model.datasets import Dataset, Table
from mdscli.model.explanation import Explanation


def check(dataset: Dataset, job: Job) -> None:
    """Refuses what can be refused before the fit."""
    options = job.options.explaining
    if not (options.arrows or options.biplot or options.test):
        job.options.permuting.forbid_all("needs something to test: --arrows, --biplot or, on plot, --test")
    if not isinstance(dataset, Table) or dataset.is_map:
        held = "coordinates" if isinstance(dataset, Table) else "distances"
        options.forbid(["biplot", "species"], f"needs the table itself, but {dataset.sheet.source} holds {held}")
    if options.arrows:
        from mdscli.api.statistics.arrows import arrow_columns

        arrow_columns(dataset, job)


def explained(dataset: Dataset, points: Floats, job: Job) -> Explanation:
    """`points` has a row for each of the dataset's: NaN for those that were left out."""
    check(dataset, job)
    options = job.options.explaining
    if not (options.arrows or options.biplot or options.species):
        return Explanation()
    from mdscli.api.statistics.arrows import arrows_and_species

    return arrows_and_species(dataset, points, job)
