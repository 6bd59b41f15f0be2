"""Bodies that slide and bounce: a mover that knows no shape, and the shapes that it moves."""
