from segfast._input.arrays import Array

def offset_curves(
    points: Array,
    starts: Array,
    holes: Array,
    normals: Array,
    is_mitred: bool,
    distance: float,
    margins: Array,
    quanta: Array,
    limit: int,
    as_kites: bool,
    curve_starts: Array,
) -> bytearray | None: ...
def fill_dents(
    points: Array, starts: Array, is_mitred: bool, distance: float, sag: float
) -> None: ...
