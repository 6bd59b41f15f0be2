"""Shortest paths among walls, for a point or a circle.

A `Navigator` nodes its walls and triangulates them (`meshing.py`). That *mesh* tells which vertices
a point sees (`views.pxd`), and serves every mask. A *plan* (`plan.pxd`) adds a circle about each
corner, for one radius and one choice of the walls that are always there (`planning.py`). A point is
a body whose circles have no radius, so one search serves both.

With a roadmap, all legs are found and proved when the plan is made (`roadmap.pyx`), with the layers
of the doors that block each. A* takes its lower bounds from landmarks (`landmarks.pxd`). The
roadmap's components show most cases of no way, and a field is the whole tree from the goal, by
Dijkstra's algorithm.

An open field would need too large a roadmap. There, cones of view offer legs as the search goes
(`lazy.pyx`), and each is proved when it is next in the queue. The lower bound is the straight line,
or on a detour a point's distance among the large walls alone (`bounds.pxd`). A flood fill
(`flood.pxd`) shows most cases of no way, and a field makes a search for each step.

Tangents and lengths are proposed in plain doubles, with a margin. `tracing.pyx` turns the route's
arcs into polygons, and proves each leg of the result by the index's exact test of clearance. So a
fault in the search can lose a path, but cannot lead a body into a wall.
"""
