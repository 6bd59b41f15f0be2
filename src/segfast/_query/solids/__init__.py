"""The queries on triangles, capsules and boxes. The BVH offers leaves, and each query judges them.

A query's module holds its judge, its columns, its batch operation, and a class with its single
form for the indexes to inherit.

A body's sweep (`sweep.pyx`) bounds each triangle's time by conservative advancement, in doubles,
and guesses the pairing that touches. One formula then proves the guess (`formulas/bodies.pxi`).
Only if that fails are the other pairings tried.
"""

from segfast._core.machine import use_simd_builds

use_simd_builds(__path__)
