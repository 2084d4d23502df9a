"""What is known of a finished fit."""

from typing import Any

Report = dict[str, Any]


def explained_shares(report: Report) -> list[float]:
    """Each axis's share, where that means something: negative eigenvalues can push the sum past 100%."""
    shares: list[float] = report.get("explained", [])
    return shares if sum(shares) <= 1 + 1e-9 and not report.get("aligned") else []
