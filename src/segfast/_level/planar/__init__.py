"""The compiled loops over walls that meet only at their ends."""
