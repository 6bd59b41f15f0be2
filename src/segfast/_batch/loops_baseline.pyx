"""The batch loops, compiled for SSE2 or NEON."""

include "loops.pxi"
