"""A scene is decided once, then drawn by matplotlib, on a page by plotly, or in a terminal."""
