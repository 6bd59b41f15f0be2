"""What the tests of life inside a host application share."""

import contextlib
import gc
import os

from segfast._core import probes

SANITIZED = "asan" in os.environ.get("LD_PRELOAD", "")


def alone(function, *arguments):
    """Interpreter arguments that call a function of a test module, which may crash or meddle."""
    call = f"from {function.__module__} import {function.__name__} as f; f(*{arguments!r})"
    return "-X", "faulthandler", "-c", call


@contextlib.contextmanager
def probing(**options):
    """Run with `probes.start(**options)`. The counts can be read during it, and afterwards.

    Older garbage is frozen, so that its blocks are not taken off the count. The garbage made here
    is collected, so `probes.blocks()` ends as what has leaked or is still in use.
    """
    gc.freeze()
    probes.start(**options)
    try:
        yield
        gc.collect()
    finally:
        probes.stop()
        gc.unfreeze()


def counted_work(call):
    """The work that a call reports to `tick`, in rough nanoseconds. It is the same on any run."""
    looks = []
    with probing(on_look=lambda: looks.append(None), hurry=8):
        call()
    return len(looks) << 16
