from segfast._grid.scene import Scene
from segfast._input.hints import Point

def lit_polygon(
    scene: Scene,
    origin: Point,
    reach: float,
    ring: bytes,
    cone: tuple[Point, Point] | None,
    facing: Point | None,
    mask: int | None,
) -> bytearray: ...
