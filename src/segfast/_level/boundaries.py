from segfast._level.snapping import snapped as snapped
