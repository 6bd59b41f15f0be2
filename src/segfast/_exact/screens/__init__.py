"""Screens: cheap conservative tests that come before the formulas.

A screen settles only the clear cases, and never wrongly. Each has an error bound derived by hand,
in units of U = 2**-53. The `size` of a vector in those derivations is the sum of its |components|.
"""
