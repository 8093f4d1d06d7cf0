"""The inner loop of both factorisations, and the layout of factors that it needs.

Factors are padded to whole vectors of `LANES` numbers, and `lanes` is a tuple with one item
for each such vector. Its length is part of its type, so the width is known when compiling.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from recommender.engine.compiling import reordering_step

LANES = 16
MAX_FACTORS = 1024
# A squared residual this small, relative to the squared solution, is float32's rounding.
SOLVED = 1e-12


def padded(count: int) -> int:
    return -(-count // LANES) * LANES


def lanes_of(width: int) -> tuple[int, ...]:
    return (0,) * (width // LANES)


def aligned_zeros(rows: int, width: int) -> np.ndarray:
    """Rows that start on cache lines: a vector that straddles two costs two reads."""
    space = np.zeros(rows * width + LANES, np.float32)
    start = -space.ctypes.data % (4 * LANES) // 4
    return space[start : start + rows * width].reshape(rows, width)


def _project(
    _: Any, lanes: Any, factors: Any, ids: Any, bases: Any, weights: Any, x: Any, out: Any
) -> Any:
    """out = Σ (bases[i] + weights[i] y·x) y, over the rows y = factors[ids[i]].

    Nearly all of a fit is spent here. It is spelt out in LLVM's portable vectors so that x, y
    and the sum stay in registers; from Python loops, each y is read twice and the sum is
    written back for every entry.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        factors, ids, bases, weights, x, out = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args[1:], arguments[1:], strict=True)
        )
        width, number, fast = len(lanes) * LANES, ir.FloatType(), ("reassoc", "contract", "nsz")
        vector = ir.VectorType(number, width)
        add_up = cgutils.get_or_insert_function(
            builder.module,
            ir.FunctionType(number, [number, vector]),
            f"llvm.vector.reduce.fadd.v{width}f32",
        )
        first_lane = ir.VectorType(ir.IntType(32), width)(None)

        def row(array: Any, index: Any) -> Any:
            offset = builder.mul(builder.sext(index, cgutils.intp_t), cgutils.intp_t(width))
            return builder.bitcast(builder.gep(array.data, [offset]), vector.as_pointer())

        def times_plus(a: Any, b: Any, c: Any) -> Any:
            return builder.fadd(builder.fmul(a, b, flags=fast), c, flags=fast)

        zero = cgutils.int32_t(0)
        x = builder.load(row(x, zero), align=4)
        total = cgutils.alloca_once_value(builder, vector(None))
        with cgutils.for_range(builder, ids.nitems) as loop:
            name, base, weight = (
                builder.load(builder.gep(array.data, [loop.index]))
                for array in (ids, bases, weights)
            )
            y = builder.load(row(factors, name), align=4)
            inner = builder.call(add_up, [number(0), builder.fmul(x, y, flags=fast)], fastmath=fast)
            scale = builder.insert_element(vector(None), times_plus(weight, inner, base), zero)
            scales = builder.shuffle_vector(scale, scale, first_lane)
            builder.store(times_plus(scales, y, builder.load(total)), total)
        builder.store(builder.load(total), row(out, zero), align=4)

    return types.void(lanes, factors, ids, bases, weights, x, out), generate


project: Any = intrinsic(_project)


@reordering_step
def dot(a: np.ndarray, b: np.ndarray) -> np.float32:
    total = np.float32(0)
    for at in range(len(a)):
        total += a[at] * b[at]
    return total
