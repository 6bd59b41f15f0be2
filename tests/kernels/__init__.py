"""The formulas and their arithmetic, singly and in batches, against the oracle."""
