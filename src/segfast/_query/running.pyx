"""The base of the classes that hold the indexes' single queries. Users know it as `Index`.

Each query's module derives a class from this, and an index takes the methods of all of those,
because a Python wrapper would make a query a fifth slower. That works only as long as none of the
derived classes adds a field.
"""

from cpython.object cimport PyTypeObject


cdef class Queries:
    """The base of `SegmentIndex`, `MeshIndex`, `EdgeIndex` and `BoxIndex`.

    An index holds a copy of its items, and a structure that makes searching them quick. `len()`
    counts the items. A query gives the answer that you would get by trying every item. Unless its
    notes say otherwise, it compares the items exactly, and the lowest index wins a tie.

    All four have `raycast`, `line_of_sight`, `nearest`, `within`, `query`, `query_box`,
    `with_layers`, `layers` and `bounds`, which are described under each.

    An index cannot be changed, and is safe to share between threads. A pickle holds its input and
    a checksum, and opening the pickle builds the index again. Pickles, copies and `with_layers`
    keep the attributes of a subclass.
    """

    @property
    def _scene(self):
        if self.scene is None:
            raise AttributeError(f"this {type(self).__name__} was never given its items")
        return self.scene

    @_scene.setter
    def _scene(self, Subject scene not None):
        self.scene = scene


(<PyTypeObject *>Queries).tp_name = b"segfast.Index"
