"""Planar subdivisions: noding, the half-edge graph, winding numbers and point location.

`split`, `mend`, `rooms`, `outline` and `Region` are NumPy code round a few compiled loops. All use
the one noder, `noding.py`, which cuts until exact tests find that pieces meet only at their ends.
It finds contacts and near misses in one search, by sweep and prune in strips (`survey.pyx`), and
where the strips give up it asks the grid. Each piece carries labels that say which input it came
from, and in which direction (`pieces.py`).

From there on nothing is rounded. `graph.pyx` builds the half-edge graph that `half_edges.pxd` draws
by one plane sweep, which also proves that the pieces are noded, and screens for near misses.
`joining.py` closes those. `rings.pxd` traces each face's rings, and `winding.pxd` carries winding
numbers along a tree of the faces. `overlay.py` makes every union, boolean and offset in four
stages: node, wind, apply a rule, and extract the boundary.

A `Region` holds its noded boundary, and `boundary_rings.py` traces its rings on first use. An
offset draws each ring's convolution with a disc (`offset_curves.pyx`), and keeps what that winds
round; `offsets.py` takes a crowded one in steps, and `margins.py` keeps a far wall from widening it
nearby. `clipping.py` cuts walls at the boundary, and places each part by its middle.

`delaunay.pyx` triangulates by Guibas and Stolfi's divide and conquer. `constraints.pxd` then forces
each wall in, and fills its cavities by the method of Shewchuk and Brown. The exact `in_circle`
breaks ties by the points' dictionary order, so the order of the input changes nothing.
"""
