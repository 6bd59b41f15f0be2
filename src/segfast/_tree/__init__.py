"""The 3D search structure, a bounding volume hierarchy (BVH): building it, and walking it.

Every search for pairs in 3D is one descent (`descent.pyx`). Each leaf of one BVH goes down the
other, and a judge is offered the items whose boxes are within a tolerance. Where a sample finds
that too crowded, the items are regrouped into thin bundles under oriented boxes (`regrouping.pxd`,
`hulls.pxd`), and the triangles of a fan are compared by their far sides. Corners within the
tolerance count as one hub, and two hubs a little farther apart are parted by magnifying their gap.
`predicates/meetings.pyx` classifies two triangles from signs alone, after Guigue and Devillers.
"""

from segfast._core.machine import use_simd_builds

use_simd_builds(__path__)
