"""Check that a Windows build keeps up with a Linux build, for `.ci/portability windows_speed`.

`time` prints one line of JSON for the build that it can import. `compare FILE` reads such lines
from both systems, and fails if Windows' best time for a call is over the limit.
"""

import json
import sys
import timeit
from functools import partial
from pathlib import Path

# A build that has lost its inlining or its vector loops is many times slower.
LIMIT = 2.0
WALLS = 10_000
# Few rows stay in the cache, so they show the compiler's work, and what a call costs to start.
FEW, MANY = 20_000, 1_000_000


def nanoseconds_a_row() -> dict[str, float]:
    import numpy as np

    import segfast

    rng = np.random.default_rng(0)
    pairs = rng.uniform(-100, 100, (4, MANY, 2))
    starts = rng.uniform(-50, 50, (WALLS, 2))
    index = segfast.SegmentIndex(np.stack([starts, starts + rng.normal(size=(WALLS, 2))], axis=1))
    rays = rng.uniform(-50, 50, (2, FEW, 2))
    times = {}
    for name, function, arrays in [
        ("batch.intersects", segfast.batch.intersects, pairs[:, :FEW]),
        ("batch.intersects", segfast.batch.intersects, pairs),
        ("raycast_many", index.raycast_many, rays),
    ]:
        rows = arrays.shape[1]
        seconds = min(timeit.repeat(partial(function, *arrays), number=5, repeat=20)) / 5
        times[f"{name}, {rows:,} rows, {segfast.build_info()['simd']}"] = seconds / rows * 1e9
    return times


def compare(path: Path) -> None:
    lines = path.read_text().splitlines()  # Wine also speaks, when it first runs
    runs = [json.loads(line) for line in lines if not line.startswith("wine:")]
    too_slow = []
    for name in runs[0]["times"]:
        linux, windows = (
            min(run["times"][name] for run in runs if run["system"] == system)
            for system in ("linux", "win32")
        )
        print(f"{name}: Linux {linux:.1f} ns, Windows {windows:.1f} ns, {windows / linux:.2f}x")
        if windows > LIMIT * linux:
            too_slow.append(name)
    if too_slow:
        sys.exit(f"Over {LIMIT} times as slow on Windows: {'; '.join(too_slow)}")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["time"]:
            print(json.dumps({"system": sys.platform, "times": nanoseconds_a_row()}))
        case ["compare", path]:
            compare(Path(path))
        case _:
            sys.exit(__doc__)
