"""The visibility polygon of a light among walls. `light.pyx` lists the steps.

A light is the lower envelope of the walls about it, a quadrant at a time. Its directions stay
symbolic, so nothing is rounded until the polygon is written. Walls come from near to far, and
hidden parts of the grid are skipped.
"""
