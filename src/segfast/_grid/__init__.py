"""The 2D search structure, a nested uniform grid: building it, and walking it."""
