"""Running tests in real Blender with the extension enabled, and building scenes there."""

import importlib
import sys
from importlib.util import find_spec

import pytest

from support.examples import EXAMPLES
from support.host import alone

needs_bpy = pytest.mark.skipif(not find_spec("bpy"), reason="needs Blender's bpy module")


def in_blender(body):
    """Make a test that runs in a new process, on a scene that holds only a camera and a light."""

    @needs_bpy
    def test(run_python):
        run_python(*alone(_run_body, body.__module__, body.__name__))

    test.body = body
    return test


def _run_body(module, name):
    import bpy

    sys.path.insert(0, str(EXAMPLES))
    importlib.import_module("segfast_tools").register()
    bpy.data.objects.remove(bpy.data.objects["Cube"])
    getattr(importlib.import_module(module), name).body()


def add_collection(parent=None):
    import bpy

    collection = bpy.data.collections.new("Group")
    if parent:
        parent.children.link(collection)
    return collection


def add_object(data=None, collection=None, instanced=None, **properties):
    import bpy

    item = bpy.data.objects.new("Item", data)
    if instanced:
        item.instance_type, item.instance_collection = "COLLECTION", instanced
    for name, value in properties.items():
        setattr(item, name, value)
    (collection or bpy.context.scene.collection).objects.link(item)
    return item


def add_mesh(vertices=(), faces=(), collection=None, **properties):
    import bpy

    mesh = bpy.data.meshes.new("Mesh")
    mesh.from_pydata(vertices, [], faces)
    return add_object(mesh, collection, **properties)


CORNERS = [(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]
SIDES = [(0, 1, 3, 2), (2, 3, 7, 6), (6, 7, 5, 4), (4, 5, 1, 0), (2, 6, 4, 0), (7, 3, 1, 5)]


def add_box(collection=None, **properties):
    return add_mesh(CORNERS, SIDES, collection, **properties)


def scatter(source, places, **properties):
    """An object whose geometry nodes put an instance of `source` at each place."""
    import bpy

    tree = bpy.data.node_groups.new("Scatter", "GeometryNodeTree")
    for way in "INPUT", "OUTPUT":
        tree.interface.new_socket("Geometry", in_out=way, socket_type="NodeSocketGeometry")
    kinds = "NodeGroupInput", "GeometryNodeObjectInfo", "GeometryNodeTransform"
    given, info, shaped = map(tree.nodes.new, kinds)
    copies, result = map(tree.nodes.new, ["GeometryNodeInstanceOnPoints", "NodeGroupOutput"])
    info.inputs["Object"].default_value = source
    tree.links.new(info.outputs["Geometry"], shaped.inputs["Geometry"])
    tree.links.new(info.outputs["Scale"], shaped.inputs["Scale"])
    tree.links.new(given.outputs[0], copies.inputs["Points"])
    tree.links.new(shaped.outputs[0], copies.inputs["Instance"])
    tree.links.new(copies.outputs[0], result.inputs[0])
    item = add_mesh(places, **properties)
    item.modifiers.new("Scatter", "NODES").node_group = tree
    return item


def choose(*items):
    """Select these alone, and make the first active."""
    import bpy

    layer = bpy.context.view_layer
    layer.update()
    for item in layer.objects:
        item.select_set(item in items)
    layer.objects.active = items[0]


def world_points(item):
    """The vertices of an object and its instances, as Blender itself places them."""
    import bpy

    return [
        each.matrix_world @ vertex.co
        for each in bpy.context.evaluated_depsgraph_get().object_instances
        if each.object.type == "MESH" and (each.parent or each.object).original == item
        for vertex in each.object.data.vertices
    ]
