"""The searches, compiled for AVX-512."""

include "queries.pxi"
