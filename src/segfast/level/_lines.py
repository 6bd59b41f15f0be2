"""Walls from tiles, and polylines from walls."""
