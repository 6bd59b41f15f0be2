"""The rows that docs/performance.md shows: `python -m bench manual` prints just these.

Each is the page's label, the group that measures it, and its name there.
"""

TABLES = {
    "Single calls": [
        ("`import segfast`", "calls", "`import segfast`"),
        ("`intersects`", "calls", "`intersects`, general"),
        ("`on_segment`, on the segment", "calls", "`on_segment`, on the segment"),
        ("`intersection_point`", "calls", "`intersection_point`, a hit"),
        ("`closest_point`, 3D", "blender", "`closest_point`, 3D segment"),
    ],
    "Batches": [
        ("`intersects`, random", "batch", "`batch.intersects`, uniform"),
        ("`intersects`, whole numbers", "batch", "`batch.intersects`, grid"),
        ("`intersects`, nearly touching", "batch", "`batch.intersects`, near"),
        ("`intersection_point`, random", "batch", "`batch.intersection_point`, uniform"),
        ("`point_in_polygon`", "polygons", "`batch.point_in_polygon`, room, 1,000,000"),
    ],
    "A 2D level": [
        ("Building the index", "index", "build, level"),
        ("One `raycast`", "index", "one `raycast`, level"),
        ("`raycast_many`", "index", "`raycast_many`, level"),
        ("`raycast_many`, a million walls", "index", "`raycast_many`, million"),
        ("`line_of_sight_many`", "index", "`line_of_sight_many`, level"),
        ("`nearest_many`", "index", "`nearest_many`, level"),
        ("Building, and `pairs`", "index", "build and `pairs`, level"),
        ("`slide_many`", "steps", "`slide_many`"),
        ("`visibility`", "light", "`visibility`, level"),
        ("Building a `Navigator`", "paths", "`Navigator`, level, radius 16"),
        ("`path`", "paths", "`path`, level, radius 16"),
        ("`step_many`", "paths", "`step_many`, level, radius 16"),
    ],
    "Level tools and regions": [
        ("`level.rooms`", "rooms", "`level.rooms`, level"),
        ("`level.split`, 100,000 walls", "tools", "`level.split`, 100,000"),
        ("`level.from_grid`, 65,536 tiles", "polygons", "`level.from_grid`, cave"),
        ("Union of turned squares", "regions", "union of squares"),
        ("Union of whole-number boxes", "regions", "union of boxes"),
        ("`offset` of a room", "regions", "level's room, offset by 16"),
        ("`triangulate` of a room", "triangles", "`triangulate`, level's room"),
    ],
    "A 3D level": [
        ("Building the `MeshIndex`", "solids", "`MeshIndex` build, arena"),
        ("One `raycast`, 3D", "solids", "`MeshIndex.raycast`, one call, arena"),
        ("`raycast_many`, 3D", "solids", "`MeshIndex.raycast_many`, arena"),
        ("The same from a grid", "solid_ties", "rays along an axis from the grid"),
        ("`nearest_many`, 3D", "solids", "`MeshIndex.nearest_many`, arena"),
        ("`contains_many`", "contains", "`MeshIndex.contains_many`, arena, which is open"),
        ("`slide_many`, balls", "bodies", "`MeshIndex.slide_many`, balls"),
        ("Building, and `pairs`, 3D", "overlaps", "build and `pairs(joints=False)`, arena"),
        ("`mesh.inspect`", "inspect", "`mesh.inspect`, arena"),
    ],
    "Wrong answers": [
        ("Multiples of 0.1", "accuracy", "multiples of 0.1"),
        ("Nearly touching", "accuracy", "an end within 3 ulps of the other"),
    ],
    "Leaks": [
        ("segfast", "leaks", "leaks of `MeshIndex.raycast_many`"),
        ("Embree", "leaks", "leaks of Embree"),
        ("Embree, robust", "leaks", "leaks of Embree, robust"),
        ("Blender's `BVHTree`", "leaks", "leaks of `BVHTree.ray_cast`"),
    ],
}
