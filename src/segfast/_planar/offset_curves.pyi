from segfast._input.arrays import Array

def offset_curves(
    points: Array,
    starts: Array,
    is_hole: Array,
    normals: Array,
    is_mitred: bool,
    distance: float,
    sag: float,
    margin: float,
    quantum: float,
    limit: int,
) -> tuple[Array, Array] | None: ...
