"""A Blender extension on segfast. Its tools are in the 3D Viewport's sidebar, under Segfast."""

import bpy

from .cameras import ClearBoom, FrameBestView
from .dropping import DropToGround
from .faults import SelectFaults, SelectOverlappingUVs

OPERATORS = SelectFaults, SelectOverlappingUVs, DropToGround, ClearBoom, FrameBestView


def draw_operators(self: bpy.types.Menu | bpy.types.Panel, context: bpy.types.Context) -> None:
    for operator in OPERATORS:
        self.layout.operator(operator.bl_idname)


class Sidebar(bpy.types.Panel):
    bl_idname = "VIEW3D_PT_segfast"
    bl_label = bl_category = "Segfast"
    bl_space_type, bl_region_type = "VIEW_3D", "UI"
    draw = draw_operators


class Menu(bpy.types.Menu):
    bl_idname = "VIEW3D_MT_segfast"
    bl_label = "Segfast"
    draw = draw_operators


def draw_menu(self: bpy.types.Menu, context: bpy.types.Context) -> None:
    self.layout.menu(Menu.bl_idname)


# Blender's search finds only the operators that are in a menu.
HOST_MENUS = bpy.types.VIEW3D_MT_object, bpy.types.VIEW3D_MT_edit_mesh
register_classes, unregister_classes = bpy.utils.register_classes_factory(
    (*OPERATORS, Sidebar, Menu)
)


def register() -> None:
    register_classes()
    for menu in HOST_MENUS:
        menu.append(draw_menu)


def unregister() -> None:
    for menu in HOST_MENUS:
        menu.remove(draw_menu)
    unregister_classes()
