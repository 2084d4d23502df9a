"""Which options each job takes, on the command line and in Python."""

from mdscli.options import Explaining, Fitting, Joining, Matrices, Measuring, Reading, Roles, Running
from mdscli.options.style import Style

DISTANCE = [
    *Measuring.options(),
    *Roles.options(),
    *Joining.options(),
    *Matrices.options(),
    *Reading.options(),
    *Running.options(),
]
EMBED = [*Fitting.options(), *Explaining.options(), *DISTANCE]
PLOT = [*Style.options(), *(option for option in EMBED if option.name != "point_stress")]
PROJECT = [
    *Roles.options("id", "no_id", "label", "no_label"),
    *Measuring.options("missing"),
    *Joining.options(),
    *Reading.options(),
    *Running.options(),
]
