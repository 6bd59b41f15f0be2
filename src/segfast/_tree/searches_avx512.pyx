"""The 3D searches, compiled for AVX-512."""

include "queries.pxi"
