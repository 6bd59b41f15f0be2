"""The four arithmetics that a formula is compiled for, from the quickest to the surest.

`rough` is doubles and `fine` is double-doubles. Both track the error bound of bound.pxd, and say
when they are not sure. `fixed` is fixed-width integers, which are exact but decline a question that
does not fit. `exact` is the big numbers of bignum.pyx. formulas/all.pxi lists the operations that
all four supply.
"""
