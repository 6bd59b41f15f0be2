"""Bodies that slide and bounce: a mover that knows no shape, and the shapes that it moves.

The mover (`mover.pyx`) proposes each leg in plain doubles, and takes it only if an exact cast finds
the way to its rounded end clear. `recovery.pyx` frees a body that starts over a wall. Both work on
3D vectors and know no shape: they call a `Collider` (`body.pxd`), which is `circle.pyx` in the
plane and `capsule.pyx` in space. There a motion is projected onto the cone of the planes that hold
the body, by Seidel's method (`planes.pxd`).
"""
