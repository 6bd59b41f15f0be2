from segfast._input.arrays import Array

def label_neighbours(
    vertices: Array,
    segments: Array,
    owners: Array,
    link_starts: Array,
    links: Array,
    found: Array,
    spare: Array,
) -> None: ...
