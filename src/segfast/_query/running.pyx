"""The base of the classes that hold the indexes' single queries."""


cdef class Queries:
    """Each query's module derives a class from this, and an index inherits all of those.

    A Python wrapper would make a query a fifth slower. The derived classes can be inherited
    together only because none of them adds a field.
    """

    @property
    def _scene(self):
        if self.scene is None:
            raise AttributeError(f"this {type(self).__name__} was never given its items")
        return self.scene

    @_scene.setter
    def _scene(self, Subject scene not None):
        self.scene = scene
