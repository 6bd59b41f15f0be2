"""The constrained Delaunay triangulation."""
