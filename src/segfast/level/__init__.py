"""Level tools, for 2D walls: make them, check and mend them, find their rooms, and draw them."""

from segfast._level.faces import Room, Rooms
from segfast._level.report import Finding, Report
from segfast.level._lines import chains, from_grid
from segfast.level._pictures import to_svg
from segfast.level._rooms import outline, rooms
from segfast.level._walls import Split, check, mend, split

__all__ = [
    "Finding",
    "Report",
    "Room",
    "Rooms",
    "Split",
    "chains",
    "check",
    "from_grid",
    "mend",
    "outline",
    "rooms",
    "split",
    "to_svg",
]

for _name in __all__:
    globals()[_name].__module__ = __name__
