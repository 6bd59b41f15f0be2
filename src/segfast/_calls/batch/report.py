"""Reporting an invalid row as NumPy reports an invalid value."""

from __future__ import annotations

import sys
import warnings
from typing import Any

from segfast._input.arrays import np


def report(message: str) -> None:
    """Do what `np.errstate(invalid=...)` asks for."""
    action = np.geterr()["invalid"]
    handler: Any = np.geterrcall()
    if action == "warn":
        warnings.warn(message, RuntimeWarning, stacklevel=3)  # the caller of the public function
    elif action == "raise":
        raise FloatingPointError(message)
    elif action == "print":
        print(f"Warning: {message}", file=sys.stderr)
    elif action == "call":
        handler("invalid value", 8)  # NumPy's flag for it
    elif action == "log":
        handler.write(f"Warning: {message}\n")
