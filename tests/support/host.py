"""What the tests of life inside a host application share."""

import os

SANITIZED = "asan" in os.environ.get("LD_PRELOAD", "")


def alone(function, *arguments):
    """Interpreter arguments that call a function of a test module, which may crash or meddle."""
    call = f"from {function.__module__} import {function.__name__} as f; f(*{arguments!r})"
    return "-X", "faulthandler", "-c", call
