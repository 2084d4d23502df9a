"""Permutation tests on distances and maps, as plain functions over one runner."""
