"""Chains the stages. The command line and the Python functions both call this."""
