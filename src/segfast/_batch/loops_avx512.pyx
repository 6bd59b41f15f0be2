"""The batch loops, compiled for AVX-512."""

include "loops.pxi"
