"""The guard of a Python function. It is apart, since `functools` would slow `import segfast`."""

import functools
from collections.abc import Callable
from typing import Any


def wrapped(function: Callable[..., Any], caller: Callable[..., Any]) -> Callable[..., Any]:
    """A function that looks like this one, and hands it to `caller` with its arguments."""

    @functools.wraps(function)
    def wrapper(*arguments: Any, **keywords: Any) -> Any:
        return caller(function, *arguments, **keywords)

    return wrapper
