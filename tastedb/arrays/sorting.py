"""Sorting inside kernels, where numba's own sort takes seconds to compile."""

from numba.extending import register_jitable

from tastedb.arrays.dtypes import Array


@register_jitable
def sort_into(ascending: Array, values: Array) -> None:
    """Overwrites the start of `ascending`, which may be `values`, by Shell's method."""
    for place, value in enumerate(values):
        ascending[place] = value
    gap = len(values)
    while gap > 1:
        gap = gap // 3 + 1 if gap > 24 else 1
        for last in range(gap, len(values)):
            value, place = ascending[last], last
            while place >= gap and ascending[place - gap] > value:
                ascending[place] = ascending[place - gap]
                place -= gap
            ascending[place] = value
