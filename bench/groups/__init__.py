"""The groups of rows, a module each, by the name that selects them."""

from . import (
    accuracy,
    batch,
    blender,
    calls,
    camera,
    freedoom,
    index,
    kernel_ties,
    leaks,
    light,
    mesh_tools,
    polygons,
    ramps,
    rooms,
    scenes,
    small,
    soak,
    solid_ties,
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
        kernel_ties,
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
        solid_ties,
        ramps,
        leaks,
        camera,
    )
}
