"""Where Tiled draws a tile's image, and so the collision shapes on it."""

from __future__ import annotations

from segfast._tiled.grids import Grid
from segfast._tiled.model import DIAGONAL, FLIP_X, FLIP_Y, TURN_120, Cell, Object, Pair
from segfast._tiled.outlines import Skip
from segfast._tiled.transforms import Transform, isometric, moved, scaled, turned


def image_in_layer(cell: Cell, grid: Grid) -> Transform:
    """From the image's pixels to the screen, measured from the origin of its cell."""
    width, height = grid.tile_size if cell.tileset.fills_grid else cell.tile.size
    return _drawn(cell, width, height, grid).then(moved(grid.foot[0], grid.foot[1] - height))


def image_of_object(cell: Cell, size: Pair, grid: Grid) -> Transform:
    """From the image's pixels to the screen, measured from the object before it is turned."""
    width, height = size[0] or cell.tile.size[0], size[1] or cell.tile.size[1]
    x, y = cell.tileset.anchor or grid.anchor
    return _drawn(cell, width, height, grid).then(moved(-x * width, -y * height))


def shape_in_image(cell: Cell, shape: Object) -> Transform:
    """From a collision shape's own coordinates to the pixels of its tile's image."""
    if cell.tileset.isometric_grid is None:
        return turned(shape.rotation).then(moved(*shape.position))
    # The shapes were drawn on one diamond, which stands on the image's bottom left corner.
    width, height = cell.tileset.isometric_grid
    if not (width and height):
        raise Skip("tiles whose size is not known")
    projection, top = isometric(width, height), moved(width // 2, cell.tile.size[1] - height)
    return projection.then(turned(shape.rotation), moved(*projection.point(*shape.position)), top)


def _drawn(cell: Cell, width: float, height: float, grid: Grid) -> Transform:
    """From the image's pixels to a box of this size whose top left corner is the origin."""
    image_width, image_height = cell.tile.size
    if not (image_width and image_height):
        raise Skip("tiles whose size is not known")
    scale_x, scale_y = width / image_width, height / image_height
    if cell.tileset.keeps_aspect:
        scale_x = scale_y = min(scale_x, scale_y)

    # The image is scaled, flipped and turned about its centre. Its offset is only scaled.
    offset_x, offset_y = cell.tileset.offset
    centre = moved(width / 2 + offset_x * scale_x, height / 2 + offset_y * scale_y)
    flips = scaled(-1 if cell.flips & FLIP_X else 1, -1 if cell.flips & FLIP_Y else 1)
    if grid.is_hexagonal:
        degrees = 60 * bool(cell.flips & DIAGONAL) + 120 * bool(cell.flips & TURN_120)
        flips = flips.then(turned(degrees))
    elif cell.flips & DIAGONAL:
        # x and y are swapped before the other flips, and the box keeps its bottom left corner.
        flips = Transform(xx=0, xy=1, yx=1, yy=0).then(flips)
        centre = centre.then(moved((height - width) / 2, (height - width) / 2))
    return moved(-image_width / 2, -image_height / 2).then(scaled(scale_x, scale_y), flips, centre)
