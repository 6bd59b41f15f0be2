# Union-find with path halving, on an array that starts with each item as its own parent.

cdef inline int root(int *parent, int item) noexcept nogil:
    while parent[item] != item:
        parent[item] = parent[parent[item]]
        item = parent[item]
    return item


cdef inline void unite(int *parent, int first, int second) noexcept nogil:
    """The root of a set is its lowest item."""
    first, second = root(parent, first), root(parent, second)
    parent[max(first, second)] = min(first, second)
