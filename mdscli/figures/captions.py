"""What a figure says of its fit and its marks."""

from string import ascii_lowercase

from mdscli.figures.columns import Columns
from mdscli.figures.outlines import OUTLINES
from mdscli.figures.scene import printable
from mdscli.figures.views import NOT_SIGNIFICANT, View
from mdscli.model.metric_names import metric_name
from mdscli.model.report import Estimate, Report
from mdscli.options.style import Style

INFLATED = "Negative eigenvalues inflate the shares."
_METHODS = {
    "classical": "Classical MDS (PCoA)",
    "stress": "Metric MDS",
    "nonmetric": "Non-metric MDS",
    "interval": "Interval MDS",
    "sammon": "Sammon mapping",
    "isomap": "Isomap",
}


def method_text(report: Report) -> str:
    parts = [_METHODS.get(report.method, report.method)]
    if report.eigenvalues and report.eigenvalues.correction_constant:
        parts.append(f"{str(report.eigenvalues.correction).capitalize()} correction")
    if report.landmarks:
        parts.append(f"{report.landmarks:,} landmarks")
    return ", ".join(parts)


def distance_text(report: Report) -> str:
    """Empty for a matrix, which does not say how it was measured."""
    if report.metric is None:
        return ""
    text = f"{metric_name(report.metric)} distance"
    if report.minkowski_p:
        text += f" of order {report.minkowski_p:g}"
    rarefying = [f"rarefying to {report.rarefy:,}"] if report.rarefy else []
    if steps := [*rarefying, *report.transform]:
        text += f" after {' and '.join(steps)}"
    return f"{text} through {report.neighbors} neighbours" if report.neighbors else text


def stress_text(stress: Estimate) -> str:
    return f"stress {'≈' if stress.sampled else '='} {stress.text(most_decimals=3)}"


def fit_text(report: Report) -> str:
    """Classical MDS gives its stress only where it has no share to give, as readers would judge it by NMDS's."""
    if report.total_share is not None:
        return f"{report.total_share:.1%} explained"
    stress = stress_text(report.stress)
    return stress if report.k == 2 else f"{stress} in {report.k} dimension{'s' * (report.k > 1)}"


def heading(report: Report, fit: str = "") -> str:
    """Such as: Non-metric MDS, Bray-Curtis distance; stress = 0.064."""
    method = ", ".join(filter(None, [method_text(report), distance_text(report)]))
    return "; ".join(filter(None, [method, fit]))


def panel_title(report: Report, place: int) -> str:
    """Of one among several metrics."""
    text = distance_text(report)
    return f"({ascii_lowercase[place]}) {text[:1].upper()}{text[1:]}"


def _test_lines(view: View) -> list[str]:
    return [] if view.test is None else [view.test.caption]


def comparison(view: View, report: Report) -> list[str]:
    """The caption of one among several metrics."""
    fit = f"{sum(view.shares):.1%} explained" if view.shares else fit_text(report)
    agreement = "" if view.disparity is None else f"; m² = {view.disparity:.3f}"
    return [fit + "*" * view.has_inflated_shares + agreement, *_test_lines(view)]


def map_caption(views: list[View]) -> list[str]:
    first = views[0]
    if first.report is None:
        return []
    if len(views) > 1:
        return [method_text(first.report)]
    return [heading(first.report, "" if first.shares else fit_text(first.report)), *_test_lines(first)]


def map_notes(views: list[View], columns: Columns, style: Style) -> list[str]:
    """What a reader could not tell from the marks alone."""
    notes, first = [], views[0]
    if any(view.has_inflated_shares for view in views):
        notes.append("*" * (len(views) > 1) + INFLATED)
    if len(views) > 1:
        notes.append("Maps are turned to match (a); Procrustes m² is how much they still differ from it, from 0 to 1.")
    elif first.report and first.report.aligned:
        notes.append("The axes are turned to match an earlier map.")
    if len(first.axis_names) == 1:
        notes.append("The vertical spread only keeps the points apart.")
    if style.outline_kind:
        notes.append(OUTLINES[style.outline_kind].meaning)
    if columns.path:
        order = printable(columns.order.name) if columns.order else "row"
        notes.append(f"Lines follow each {printable(columns.path.name)}, by {order}.")
    if first.arrows:
        notes.append("Arrows point where a variable rises; the longer, the better it fits the map.")
    if any(name.endswith(NOT_SIGNIFICANT) for view in views for name in view.arrows):
        notes.append("n.s.: p > 0.05.")
    if first.species:
        notes.append("Crosses mark the features' weighted means.")
    return notes
