"""The 3D searches, compiled for AVX2."""

include "queries.pxi"
