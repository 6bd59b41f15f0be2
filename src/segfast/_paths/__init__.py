"""Shortest paths among walls, for a point or a circle."""
