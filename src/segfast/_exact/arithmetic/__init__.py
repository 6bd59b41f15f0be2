"""The four arithmetics that a formula is compiled for, from the quickest to the surest.

`rough` is doubles and `fine` is double-doubles. Both track the error bound of bound.pxd, and say
when they are not sure. `fixed` is fixed-width integers, which are exact but decline a question that
does not fit. `exact` is the big numbers of bignum.pyx. formulas/all.pxi lists the operations that
all four supply.

`fixed` is about five times as quick as `exact`, because the compiler folds each term's width and
unrolls its loops. That costs 10 to 50 KB of code for each formula and dimension, so a formula gets
it only where a benchmark of ties shows the need. Its wrapper, as in `predicates/scaled.pyx`, scales
the question to integers by powers of two and scales the answer back. A ray's direction has its own
factor, and so has each axis of a triangle. Inputs of two limbs would fit more questions, but are
not twice as quick as the big numbers. Both exact arithmetics round from a double-double estimate
(`estimates.pxd`), and compare exactly only near a midpoint.
"""
