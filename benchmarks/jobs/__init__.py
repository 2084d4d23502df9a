"""Each module here has a table, JOBS, from a job's name to the function that times it."""
