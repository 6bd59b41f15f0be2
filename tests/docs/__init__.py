"""The manual and the docstrings."""
