"""From inputs and fits to scenes, and from scenes to files."""
