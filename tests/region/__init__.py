"""Region: booleans, offsets, clipping and triangles."""
