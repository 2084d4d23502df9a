"""Which options each job takes, on the command line and in Python."""

from mdscli.options import Explaining, Fitting, Joining, Matrices, Measuring, Permuting, Reading, Roles, Running
from mdscli.options.style import Style

DISTANCE = [
    *Measuring.options(),
    *Roles.options(),
    *Joining.options(),
    *Matrices.options(),
    *Reading.options(),
    *Running.options(),
]
EMBED = [*Fitting.options(), *Explaining.options("arrows", "biplot", "species"), *Permuting.options(), *DISTANCE]
PLOT = [*Style.options(), *Explaining.options("test"), *(option for option in EMBED if option.name != "point_stress")]
PLOT_RESULT = [
    *Style.options(),
    *Explaining.options(),
    *Permuting.options(),
    *Joining.options("metadata", "metadata_id", "labels"),
]
PROJECT = [
    *Roles.options("id", "no_id", "label", "no_label", "no_totals", "rank"),
    *Measuring.options("missing"),
    *Joining.options(),
    *Reading.options(),
    *Running.options(),
]
