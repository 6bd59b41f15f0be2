"""The visibility polygon of a light among walls."""
