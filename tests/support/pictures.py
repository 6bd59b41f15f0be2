"""Reading pictures back as XML, and samples for the tests that run every public call."""

import re
from functools import partial
from xml.etree import ElementTree

import numpy as np

from segfast import level

from support.families import MAX, TINIEST


def draw(segments=(), **options):
    text = level.to_svg(segments, **options)
    assert not re.search(r"\b(nan|inf)\b", text)
    return ElementTree.fromstring(text)


def parts(picture, name):
    return picture.findall(f".//*[@class='{name}']")


def points(text):
    return np.array(re.findall(r"-?\d+\.\d+", text), float).reshape(-1, 2)


def is_inside(picture, pixels):
    size = float(picture.get("width")), float(picture.get("height"))
    return bool(((pixels >= 14) & (pixels <= np.subtract(size, 14))).all())  # room for a mark


def area(pixels):
    x, y = pixels.T
    return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2


def samples():
    """A view far smaller than the walls that cross it is cut out in exact arithmetic."""
    corners = [(-MAX, -MAX), (MAX, np.nextafter(MAX, 0)), (TINIEST, MAX)]
    walls = np.stack([corners, np.roll(corners, 1, axis=0)], axis=1)
    view = (-1e300, -1e300), (TINIEST, 1e300)
    yield "level.to_svg", partial(level.to_svg, walls, polygon=corners, view=view)
