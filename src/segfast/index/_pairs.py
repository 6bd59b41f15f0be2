"""The pairs of triangles, or of boxes, that meet."""


class MeshPairs:
    __slots__ = ()


class BoxPairs:
    __slots__ = ()
