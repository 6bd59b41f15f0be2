from segfast._input.arrays import Array

def offset_curves(
    paths: tuple[Array, Array, Array],
    normals: Array,
    is_mitred: bool,
    distance: float,
    margins: Array,
    quanta: Array,
    limit: int,
    as_kites: bool,
) -> tuple[Array, Array] | None: ...
def without_dents(
    paths: tuple[Array, Array, Array], is_mitred: bool, distance: float, sag: float
) -> tuple[Array, Array]: ...
