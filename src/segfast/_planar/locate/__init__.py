"""Point location: which face of some edges holds a point, for polygons and for rooms alike.

`crossing` has the rule for one edge, and `single` applies it to every edge of a polygon. For many
points, `slabs` is a segment tree of the edges, and `locator` puts a grid in front of it.

The tree is over horizontal slabs. In the grid, a cell that no edge comes near holds its answer. Its
edges may cross, so a polygon needs no noding.
"""
