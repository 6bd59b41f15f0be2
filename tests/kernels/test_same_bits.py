"""Every platform, compiler and SIMD level gives these same bits.

The other tests show that results are right; these pins show that a build is like all the others.
If a change to a workload or to a documented result moves one, `python -m support.fingerprint`,
run in tests/, prints the new values. A pin that differs on only some platforms is a bug.
"""

import pytest

import segfast

PINS = {
    "mesh_tools": "8d2b89c30db06da4",
    "inspect": "057625c105d994d4",
    "moves": "59e228b9e1ca5eb2",
    "bodies": "5dc38d48c927d06e",
    "light": "dd5c3da3eeb5a931",
    "polygons": "5b1188aa3d131ceb",
    "mend": "2c461243553fadf7",
    "rooms": "0e24c9d275982e03",
    "paths": "22ddc2a220f320e8",
    "regions": "20b1e8ca90a8da92",
    "orient": "0c3a7b03ef738f99",
    "classify_point": "3d61c32fa4943060",
    "on_segment": "59d8203d4ac77572",
    "factors": "1764fcb8627ba768",
    "intersects": "f915cbaab976190c",
    "intersection_point": "d6fe4ef0384aaa76",
    "intersection": "aee5716e3d253cd8",
    "closest_point": "c9374f8c3ecc2b47",
    "closest_approach": "4c50643a17962734",
    "raycast_box": "c02a0626e8126499",
    "raycast_sphere": "7f0a58b9650e4316",
    "raycast_plane": "65b70eae696561df",
    "raycast_triangle": "31dfac92f40e7f76",
    "raycast_capsule": "8dedf7dd4c61bbe3",
    "through": "8492b4298cf306f2",
    "index": "8976df7fa0039b79",
    "mesh_index": "339f9e2e811ea37b",
    "edge_index": "8162cdd1412c887e",
    "box_index": "543cb4d08b784aa0",
    "gathering": "7d395c64f47192dd",
    "overlaps": "eb52a053edf170cf",
    "visibility": "0a0ee86931154fc0",
    "check": "e69e2348bddd734d",
    "split": "02d981bc3dee0a56",
}


@pytest.mark.parametrize("level", segfast.build_info()["simd_available"])
def test_results_match_the_pins(level, run_python):
    lines = run_python("-m", "support.fingerprint", SEGFAST_SIMD=level).splitlines()
    assert dict(line.split() for line in lines) == PINS
