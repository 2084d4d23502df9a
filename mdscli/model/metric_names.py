"""The metrics as a paper would name them."""

_NAMES = {  # the others are capitalised
    "braycurtis": "Bray-Curtis",
    "jensenshannon": "Jensen-Shannon",
    "unifrac": "unweighted UniFrac",
    "weighted-unifrac": "weighted UniFrac",
    "normalized-unifrac": "normalized weighted UniFrac",
    "haversine": "great-circle",
    "cosine": "cosine",
    "correlation": "correlation",
}


def metric_name(metric: str) -> str:
    return _NAMES.get(metric, metric.capitalize())
