"""The exact geometry: typed Cython on plain structs, with no Python objects."""
