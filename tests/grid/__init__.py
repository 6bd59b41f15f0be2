"""The 2D search: SegmentIndex and its queries."""
