"""A host's threads may have small stacks."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np

import segfast

from support import fingerprint
from support.families import quads
from support.host import alone
from support.scenes import unit_ring


def use_a_small_stack():
    """Exact arithmetic keeps its numbers on the stack, and the widest inputs need the most."""
    extremes = quads("extremes", 3000, 3)
    columns = np.swapaxes(extremes, 0, 1)

    # Every scale has a cluster of its own, which nests the index's grids as deep as they go.
    nested = np.concatenate([(unit_ring(40) + 2) * 2.0**scale for scale in range(-1000, 1000, 10)])

    def work():
        index = segfast.SegmentIndex(nested)
        return fingerprint.digests(), fingerprint.digest(
            [
                [segfast.closest_approach(*quad) for quad in extremes[:100]],
                segfast.batch.closest_approach(*columns, workers=2),
                [index.raycast((0, 0), (1, 1)), index.nearest((0, 0)), index.query((0, 0), (9, 9))],
                [index.raycast_many((0, 0), (1, 1)), index.visibility((0, 0), 1)],
            ]
        )

    expected = work()
    threading.stack_size(256 * 1024)
    with ThreadPoolExecutor(1) as executor:
        assert executor.submit(work).result() == expected


def test_a_thread_with_a_256_kb_stack(run_python):
    run_python(*alone(use_a_small_stack))
