"""Check a small level, cast a ray in it, and draw a lamp's light to light.svg."""

import re
from pathlib import Path

from segfast import SegmentIndex, level

OUTLINES = {
    "hall": [(0, 0), (24, 0), (24, 9), (21, 12), (3, 12), (0, 9), (0, 0)],
    "square pillar": [(6, 7), (7.5, 7), (7.5, 8.5), (6, 8.5), (6, 7)],
    "turned pillar": [(13, 7), (14, 8), (13, 9), (12, 8), (13, 7)],
    "table": [(12, 2), (14.5, 2.5), (13, 4), (12, 2)],
    "closet": [(0, 4), (4, 4), (4, -1)],  # ends in the middle of one wall, and overshoots another
    "vault": [(24, 0), (18, 0), (18, 4.5)],  # doubles the hall's wall
    "vault door": [(18, 4.8), (18, 9), (24, 9)],  # does not quite close
}
LAMP = (9.5, 5)

index = SegmentIndex.from_polylines(OUTLINES.values())
owner = [list(OUTLINES)[polyline] for polyline in index.source]

report = level.check(index, gap=0.5)
for fault in report:
    print(f"{fault.kind} at {fault.point}: {owner[fault.first]} and {owner[fault.second]}")

hit = index.raycast(LAMP, (6, 5))
print(f"A ray from the lamp hits the {owner[hit.index]} at {hit.point}")

light = index.visibility(LAMP, reach=30)
picture = level.to_svg(index, report=report, polygon=light)

# The picture is in pixels. Drawing the lamp as a polygon of one point tells where it goes.
x, y = re.search(r'points="(.*?),(.*?)"', level.to_svg(index, polygon=[LAMP])).groups()
lamp = f"""<g transform="translate({x} {y})" fill="#fff6d8" font-size="13">
<circle r="16" opacity="0.3"/><circle r="7"/><text y="33" text-anchor="middle">lamp</text>
</g>"""
Path("light.svg").write_text(picture.replace("</svg>", f"{lamp}\n</svg>"))
print(f"The light has {len(light)} corners: see light.svg")
