"""Shortcuts ahead of the formulas: every filter whose error bound is derived by hand."""
