"""Every public name of segfast. The reference must have each, and the tests check its docstring."""

import importlib
import inspect
from typing import Any

import segfast

MODULES = ["segfast", *(f"segfast.{name}" for name in segfast._MODULES)]


def members(cls: type) -> list[str]:
    """A class's own methods and properties."""
    found = {name: getattr(cls, name) for name in sorted(vars(cls)) if not name.startswith("_")}
    if cls is not segfast.batch.Closest:  # many records have it, and it is described once
        found.pop("as_columns", None)
    return [name for name, x in found.items() if inspect.isroutine(x) or isinstance(x, property)]


def public_names() -> dict[str, Any]:
    """The functions, classes, methods and properties, by their dotted names."""
    found = {"segfast.Index": segfast.Index, "segfast.Record": segfast.Record}
    for module in map(importlib.import_module, MODULES):
        for name in module.__all__:
            value = getattr(module, name)
            if callable(value) and value.__module__ == module.__name__:
                found[f"{module.__name__}.{name}"] = value
                for member in members(value) if inspect.isclass(value) else ():
                    found[f"{module.__name__}.{name}.{member}"] = getattr(value, member)
    return found
