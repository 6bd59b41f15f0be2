"""The searches, compiled for AVX2."""

include "queries.pxi"
