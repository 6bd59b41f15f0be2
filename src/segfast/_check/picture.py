"""Drawing the verdict, and saving it without ever replacing someone's work.

A picture ends with a comment that holds the checksum of the rest. So one that an artist has since
edited is no longer the checker's own, even if their editor kept the comment.
"""

from __future__ import annotations

import os
import zlib
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from segfast import Region, level
from segfast._check.reach import Body, area_of
from segfast._check.spawns import Place
from segfast._check.verdict import Verdict

_FEW = 20  # targets; among more, only those that are out of reach are named
_MARK = b"<!-- Drawn by segfast check, which replaces it unless it is edited: "


def draw(verdict: Verdict, view: Sequence[float] | None) -> str:
    labels = {}
    for spot, place, *_ in verdict.spawns:
        remark = "no room" if place is Place.NO_ROOM else "not sealed in"
        labels[spot.label if place is Place.SEALED else f"{spot.label}: {remark}"] = spot.point
    for reach in verdict.reaches:
        spot = reach.target.spot
        if reach.is_missed or (len(verdict.reaches) <= _FEW and not spot.is_spawn):
            labels.pop(spot.label, None)
            labels[f"{spot.label}: out of reach" if reach.is_missed else spot.label] = spot.point
    drawn = partial(level.to_svg, verdict.layout.segments, labels=labels, view=view, y_down=True)
    if verdict.body is None:
        return drawn(report=verdict.faults, rooms=verdict.layout.open_rooms())
    return drawn(
        report=verdict.faults or None,  # "no findings" would mislead beside a target out of reach
        regions=_regions(verdict, verdict.body, view),
        paths={"reached": [path for reach in verdict.reaches for path in reach.paths]},
    )


def _regions(verdict: Verdict, body: Body, view: Sequence[float] | None) -> dict[str, Region]:
    """In the order of `to_svg`'s colours, which are blue, green and red."""
    reached = [one.target for one in verdict.reaches if one.paths and not one.is_missed]
    missed = [one.target for one in verdict.reaches if one.is_missed]
    floor = body.floor(verdict.spawns, view)
    return {
        f"where the centre of a body of radius {body.radius:g} can go": floor,
        "reached": area_of(*reached),
        "out of reach": area_of(*missed),
    }


def choose_file(map_path: Path, asked: Path | None) -> Path:
    """The file that was asked for; or the map's name, and a second one in case an artist has it."""
    if asked and asked.suffix.lower() not in (".svg", ""):
        raise ValueError(f"--svg needs a name that ends in .svg, not {str(asked)!r}")
    names = [asked] if asked else [Path(map_path.stem + end) for end in (".svg", ".check.svg")]
    for path in names:
        if _may_write(path):
            return path
    raise FileExistsError(
        f"{str(names[-1])!r} is not a picture as this checker left it, so it is not replaced; "
        "delete it if it is not needed, or give another name with --svg"
    )


def save(picture: str, path: Path) -> None:
    path.write_bytes(_marked(picture.encode()))


def _marked(picture: bytes) -> bytes:
    return b"%s%s%08x -->\n" % (picture, _MARK, zlib.crc32(picture))


def _may_write(path: Path) -> bool:
    if not os.path.lexists(path) or path.is_char_device():  # such as /dev/null
        return True
    if not path.is_file():
        return False
    content = path.read_bytes().replace(b"\r\n", b"\n")  # Git may have changed the line ends
    return not content or content == _marked(content.rpartition(_MARK)[0])
