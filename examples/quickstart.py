"""Mend a small level, find its rooms, move a circle, cast a 3D ray, and draw to level.svg."""

from pathlib import Path

import numpy as np

from segfast import MeshIndex, SegmentIndex, level

OUTLINES = {
    "hall": [(0, 0), (24, 0), (24, 9), (21, 12), (3, 12), (0, 9), (0, 0)],
    "square pillar": [(6, 7), (7.5, 7), (7.5, 8.5), (6, 8.5), (6, 7)],
    "turned pillar": [(13, 7), (14, 8), (13, 9), (12, 8), (13, 7)],
    "table": [(12, 2), (14.5, 2.5), (13, 4), (12, 2)],
    "closet": [(0, 4), (4, 4), (4, -1)],  # ends in the middle of one wall, and overshoots another
    "vault": [(24, 0), (18, 0), (18, 4.5)],  # doubles the hall's wall
    "vault door": [(18, 4.8), (18, 9), (24, 9)],  # does not quite close
}
LAMP, GOLD = (9.5, 5), (21, 4.5)

# The walls as they were drawn, and what is wrong with them.
drawn = SegmentIndex.from_polylines(OUTLINES.values())
owner = [list(OUTLINES)[polyline] for polyline in drawn.source]
report = level.check(drawn, gap=0.5)
for fault in report:
    print(f"{fault.kind} at {fault.point}: {owner[fault.first]} and {owner[fault.second]}")

# Closing the gap parts the vault from the hall.
walls = level.mend(drawn, gap=0.5).segments
rooms = level.rooms(walls)
print(f"{len(rooms)} rooms; the gold is in one of area {rooms[rooms.locate(GOLD)].area}")

# A circle runs at the vault, and slides along its wall.
index = SegmentIndex(walls)
move = index.slide((16, 3), (6, 4), radius=0.5)
print(f"The player slides to {move.position}")

# The same walls, 3 high, with two triangles for each.
vertices = np.array([(*end, z) for wall in walls for z in (0, 3) for end in wall])
triangles = np.arange(0, len(vertices), 4)[:, None, None] + [(0, 1, 2), (1, 3, 2)]
if hit := MeshIndex(vertices, triangles.reshape(-1, 3)).raycast((*LAMP, 1), (2.5, 3, 1)):
    print(f"A ray from the lamp hits the very corner of a pillar at {hit.point}")

light, labels = index.visibility(LAMP, reach=30), {"lamp": LAMP, "gold": GOLD}
picture = level.to_svg(drawn, report=report, rooms=rooms, polygon=light, labels=labels)
Path("level.svg").write_text(picture)
print(f"The light has {len(light)} corners: see level.svg")
