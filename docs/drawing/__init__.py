"""The manual's pictures, drawn from the library's own answers.

A module's `PICTURES` maps each file's name to the function that gives its text.
"""

import importlib
import pkgutil
from collections.abc import Callable

SVGS: dict[str, Callable[[], str]] = {}
for found in pkgutil.iter_modules(__path__):
    SVGS |= getattr(importlib.import_module(f"{__name__}.{found.name}"), "PICTURES", {})
