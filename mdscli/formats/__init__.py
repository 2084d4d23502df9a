"""Files in, files out. No numerics."""
