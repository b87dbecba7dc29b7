"""The processor's own instructions for counting bits, for use in kernels."""

from typing import Any

from numba import boolean
from numba.extending import intrinsic


@intrinsic  # type: ignore[untyped-decorator]
def ones(_: Any, bits: Any) -> Any:
    return bits(bits), lambda _, builder, __, arguments: builder.ctpop(arguments[0])


@intrinsic  # type: ignore[untyped-decorator]
def lowest_bit(_: Any, bits: Any) -> Any:
    """The position of the lowest bit that is set. One must be."""
    return bits(bits), lambda context, builder, _, given: builder.cttz(given[0], context.get_constant(boolean, True))
