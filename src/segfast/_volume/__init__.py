"""What a mesh encloses: a weight for each triangle, and the open edges, for `MeshIndex.contains`.

Start with winding.py, which calls the rest.

`contains` is a generalised winding number. It counts the signed crossings of one ray exactly, and
adds the solid angle of the open edges (`_query/solids/solid_angle.pxd`). Where there are many,
`cap.pyx` spans them with triangles, and `far_field.pyx` bounds their sum by multipole expansions,
ever more closely, until the answer is sure. Only a near tie takes the whole sum. This package first
gives each triangle its weight: it drops duplicate faces, winds each sheet one way, and sets the
ground apart.
"""
