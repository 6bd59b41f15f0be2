"""Polygons: reading them, and where a point lies against one."""
