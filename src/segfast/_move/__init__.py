"""Bodies that move among the walls: their proved legs, pushing out, sliding and bouncing."""
