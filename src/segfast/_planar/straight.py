from segfast._planar.graph import straightened as straightened
