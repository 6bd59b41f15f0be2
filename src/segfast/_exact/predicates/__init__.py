"""The exact questions that a search asks. Their callers compile none of the formulas' text."""
