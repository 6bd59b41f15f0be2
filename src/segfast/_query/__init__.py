"""The queries of the indexes. A structure offers items, and a query judges them.

Ties are routine, so neither index leaves them to a general comparison. Among walls, a ray's ties
are settled by the sides that points are on (`walls/entries.pxd`), and only walls that cross each
other have their values of t compared. Among triangles, the walk judges nothing. It makes a
shortlist, which is judged once at the end (`formulas/candidates.pxi`): each triangle is pierced
once at most, and not at all if it shares the winner's corner or edge.
"""
