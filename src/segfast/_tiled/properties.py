"""The name, the class and the custom properties of anything in a file."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from segfast._tiled.fields import Fields
from segfast._tiled.names import Tags


def tags_of(fields: Fields, *, type_is_class: bool = False) -> Tags:
    """`type_is_class` is for objects and tiles, whose class only Tiled 1.9 saves as "class"."""
    class_name = fields.text("class") or (fields.text("type") if type_is_class else "")
    return Tags(fields.text("name"), class_name, properties_of(fields.get("properties", [])))


def properties_of(listed: Any, prefix: str = "") -> dict[str, str]:
    """Each value as a user would type it. A member of a class is named `property.member`."""
    if isinstance(listed, dict):  # JSON before Tiled 1.2, and the members of a class
        listed = [{"name": name, "value": value} for name, value in listed.items()]
    found: dict[str, str] = {}
    for one in Fields({"properties": listed}, "").children("properties"):
        name, kind, value = prefix + one.text("name"), one.text("type"), one.get("value", "")
        if kind == "class" or isinstance(value, dict):
            found |= properties_of(value or [], f"{name}.")
        elif kind != "list" and not isinstance(value, list):
            found[name] = _as_text(value, kind)
    return found


def _as_text(value: Any, kind: str) -> str:
    if kind == "bool" or isinstance(value, bool):
        return "false" if str(value).lower() in ("", "0", "false") else "true"
    if kind == "float" or isinstance(value, float):  # so that 2.0 is "2" in either format
        with suppress(ValueError, OverflowError):
            return f"{float(value):.15g}"
    return str(value)
