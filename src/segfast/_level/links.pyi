from segfast._input.arrays import Array

def label_neighbours(
    vertex: Array,
    segment: Array,
    owner: Array,
    starts: Array,
    linked: Array,
    labels: Array,
    spare: Array,
) -> None: ...
