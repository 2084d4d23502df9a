"""A scene is decided once, then drawn by matplotlib or plotly."""
