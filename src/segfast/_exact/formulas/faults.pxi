# Two triangles that an artist would call a fault, within a tolerance.
