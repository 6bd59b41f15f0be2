"""Tiled's XML files, put in the form of its JSON files so that one reader serves both.

Attributes have the same names in the two formats, and are passed on as text. So is the name of any
element that might be a layer or a shape of a later Tiled, so that it is reported and not lost.
"""

from __future__ import annotations

from typing import Any
from xml.etree.ElementTree import Element, fromstring

Json = dict[str, Any]


def parse(data: bytes) -> Json:
    root = fromstring(data)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]  # the Java editor wrote a namespace
    convert = {"map": _group, "tileset": _tileset, "template": _template}.get(root.tag, _fields)
    return convert(root) | {"type": root.tag}


def _fields(element: Element | None) -> Json:
    if element is None:
        return {}
    return {**element.attrib, "properties": _properties(element)}


def _properties(owner: Element) -> list[Json]:
    found = []
    for element in owner.iterfind("properties/property"):
        # A value of several lines is the element's text, and a class has properties of its own.
        value: Any = element.get("value", element.text or "")
        if element.get("type") == "class":
            value = _properties(element)
        found.append({**element.attrib, "value": value})
    return found


def _group(element: Element) -> Json:
    """A map, or a group of layers."""
    others = "properties", "editorsettings", "tileset"
    return _fields(element) | {
        "tilesets": [_tileset(child) for child in element.iterfind("tileset")],
        "layers": [_layer(child) for child in element if child.tag not in others],
    }


def _layer(element: Element) -> Json:
    if element.tag == "layer":
        return _fields(element) | _tile_data(element.find("data")) | {"type": "tilelayer"}
    convert = {"group": _group, "objectgroup": _object_group}.get(element.tag, _fields)
    return convert(element) | {"type": element.tag}


def _tile_data(data: Element | None) -> Json:
    if data is None:
        return {}

    def gids(element: Element) -> Any:
        text = (element.text or "").strip()
        if not data.get("encoding"):
            return [tile.get("gid", 0) for tile in element] or text or None
        if text and data.get("encoding") == "csv":
            return text.removesuffix(",").split(",")
        return text or None

    chunks = [{**chunk.attrib, "data": gids(chunk)} for chunk in data.iterfind("chunk")]
    return {**data.attrib, "chunks": chunks, "data": None if chunks else gids(data)}


def _object_group(element: Element) -> Json:
    objects = [
        _object(child) if child.tag == "object" else {child.tag: True}
        for child in element
        if child.tag != "properties"
    ]
    return _fields(element) | {"objects": objects}


def _object(element: Element) -> Json:
    found = _fields(element)
    for child in element:
        if child.tag in ("polygon", "polyline"):
            pairs = (point.partition(",") for point in child.get("points", "").split())
            found[child.tag] = [{"x": x, "y": y} for x, _, y in pairs]
        elif child.tag not in ("properties", "image"):  # the Java editor gave objects an image
            found[child.tag] = True
    return found


def _image(owner: Element) -> Json:
    if (image := owner.find("image")) is None:
        return {}
    size = {"imagewidth": image.get("width"), "imageheight": image.get("height")}
    return {"image": image.get("source", ""), **size}


def _tileset(element: Element) -> Json:
    parts = {name: _fields(element.find(name)) for name in ("tileoffset", "grid")}
    tiles = [_tile(tile) for tile in element.iterfind("tile")]
    return _fields(element) | _image(element) | parts | {"tiles": tiles}


def _tile(element: Element) -> Json:
    shapes = element.find("objectgroup")
    group = None if shapes is None else _object_group(shapes)
    return _fields(element) | _image(element) | {"objectgroup": group}


def _template(element: Element) -> Json:
    converters = {"tileset": _tileset, "object": _object}
    return {child.tag: converters[child.tag](child) for child in element if child.tag in converters}
