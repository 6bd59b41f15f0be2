"""The groups of rows, a module each, by the name that selects them."""

from . import (
    accuracy,
    batch,
    blender,
    calls,
    camera,
    freedoom,
    index,
    leaks,
    light,
    mesh_tools,
    polygons,
    ramps,
    rooms,
    scenes,
    small,
    soak,
    solids,
    steps,
    tools,
)

GROUPS = {
    module.__name__.rpartition(".")[2]: module.GROUP
    for module in (
        calls,
        blender,
        small,
        batch,
        accuracy,
        freedoom,
        index,
        scenes,
        steps,
        soak,
        light,
        tools,
        rooms,
        polygons,
        mesh_tools,
        solids,
        ramps,
        leaks,
        camera,
    )
}
