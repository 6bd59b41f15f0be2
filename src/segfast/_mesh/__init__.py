"""The parts of `segfast.mesh`.

`inspect` is inspecting.py, over clashes.pyx and `stitch`. `stitch` is stitching.py, over cracks.py
and cutting.py. `check` is checking.py, over the searches of faults.py. `slice` is slicing.py.

`inspect` takes its piercings and z-fights from one descent of a BVH against itself, as in `_tree`.
A depth comes from the separating axis theorem (`predicates/faults.pxd`), and
`hinges.pxd` finds surfaces that cross along an edge. Each edge then counts its triangles, leaving
out those that lie on each other.
"""
