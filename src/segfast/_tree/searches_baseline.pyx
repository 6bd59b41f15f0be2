"""The 3D searches, compiled for SSE2 or NEON."""

include "queries.pxi"
