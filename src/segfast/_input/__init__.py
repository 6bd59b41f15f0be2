"""Reading arguments, one way for every caller. Each reader checks, and names what is at fault.

Without NumPy:
    points      one point or number
    lists       nested lists of them, into a block of doubles
    items       anything that is iterated as a list
    geometries  Shapely's and GeoJSON's geometries, taken apart into runs of points
    rings       the forms of a polygon, taken apart into rings

With NumPy:
    arrays          arrays of numbers, points and bits
    errors          the messages that those readers share
    operands        a batch's arguments, read in place
    shapely_arrays  the quick way for `geometries`, through Shapely's array functions
    paths           runs of points into one array, for `rings`, `polygons` and `segments` alike
    polygons        lists of polygons
    segments        walls and polylines
    meshes          vertices, triangles, edges and boxes
    instances       lists of meshes, placed by their matrices
"""
