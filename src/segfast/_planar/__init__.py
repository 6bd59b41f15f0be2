"""Planar subdivisions: noding, the half-edge graph, winding numbers and point location."""
