"""From options and columns to the tests in `stats`, and from their results to tables and sentences."""
