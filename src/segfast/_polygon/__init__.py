"""Where a point lies against a polygon: one at a time, or many through an index."""
