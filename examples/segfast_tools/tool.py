"""What the operators share."""

from typing import ClassVar

import bpy


class Tool:
    """An operator with undo. Its `run` returns a message, or refuses with a `ValueError`."""

    bl_options: ClassVar[set[str]] = {"REGISTER", "UNDO"}
    modes: ClassVar[set[str]] = {"OBJECT"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.mode in cls.modes

    def execute(self, context: bpy.types.Context) -> set[str]:
        try:
            message = self.run(context)
        except ValueError as error:  # segfast's own errors say what to change, too
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        self.report({"INFO"}, message)
        return {"FINISHED"}
