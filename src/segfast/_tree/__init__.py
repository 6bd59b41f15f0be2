"""The 3D search: one tree of boxes, and the queries on triangles, capsules and boxes."""
