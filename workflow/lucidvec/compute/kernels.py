"""Compiling kernels, and explicit SIMD for them.

A `Lanes` value is 16 floats in registers: one with AVX-512, two with AVX2, four with NEON. Written with these,
an inner loop is vectorised by construction. Rows must be padded to a multiple of `LANES`; nothing is checked.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, register_jitable, register_model

from lucidvec.compute.arrays import Array
from lucidvec.compute.code import code_checksum

Function = TypeVar("Function", bound=Callable[..., Any])
LANES = 16
_FLOATS, _INTEGERS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(ir.IntType(32), LANES)


def kernel(function: Function) -> Function:
    """Compile once per processor type, and run without the interpreter lock.

    numba caches beside the source, or in the user's cache folder if the install is read-only. It watches only the
    function's own file, so the cache is named by a checksum of all the code that the function uses.
    """
    name = f"{function.__module__.removeprefix('lucidvec.')}.{function.__name__}"
    function.__qualname__ += f"_{code_checksum(name)}"
    options = {"nogil": True, "fastmath": True, "error_model": "numpy"}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # nowhere to write at all
        return cast(Function, numba.njit(**options)(function))


@register_jitable  # type: ignore[untyped-decorator]
def padded_rows(count: int, dims: int) -> Array:
    """Zeros, with each row starting on a cache line: a load across two costs double. Kernels may call this too."""
    width = -(-dims // LANES) * LANES
    memory = np.zeros(count * width + LANES, np.float32)
    start = (64 - np.int64(memory.ctypes.data) % 64) // 4
    return memory[start : start + count * width].reshape(count, width)


class _Lanes(types.Type):  # type: ignore[misc]
    pass


_LANES = _Lanes("Lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def _operation(result: Any, emit: Callable[..., Any]) -> Callable[..., Any]:
    """A function for kernels, from what it emits given the builder and its arguments."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        typed = zip(signature.args[0], cgutils.unpack_tuple(builder, arguments[0]), strict=True)
        values = [context.make_array(t)(context, builder, v) if isinstance(t, types.Array) else v for t, v in typed]
        value = emit(builder, *values)
        return context.get_dummy_value() if result == types.none else value

    def typer(_: Any, *arguments: Any) -> Any:
        return result(types.StarArgTuple.from_types(arguments)), generate

    return cast(Callable[..., Any], numba.extending.intrinsic(typer))


def _address(builder: Any, matrix: Any, row: Any, column: Any) -> Any:
    width = builder.extract_value(matrix.shape, 1)
    offset = builder.add(builder.mul(builder.zext(row, width.type), width), builder.zext(column, width.type))
    return builder.bitcast(builder.gep(matrix.data, [offset]), _FLOATS.as_pointer())


def _splat(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_FLOATS(None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _INTEGERS(None))


def _total(builder: Any, lanes: Any) -> Any:
    kind = ir.FunctionType(ir.FloatType(), [ir.FloatType(), _FLOATS])
    reduce = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.fadd.v{LANES}f32")
    return builder.call(reduce, [ir.FloatType()(0), lanes], fastmath=["fast"])


def _prefetch(builder: Any, *place: Any) -> None:
    address, flag = _address(builder, *place), ir.IntType(32)
    kind = ir.FunctionType(ir.VoidType(), [address.type, flag, flag, flag])
    builder.call(
        cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), [address, flag(1), flag(3), flag(1)]
    )


def _rough_rsqrt(builder: Any, lanes: Any) -> Any:
    halved = builder.lshr(builder.bitcast(lanes, _INTEGERS), _INTEGERS([1] * LANES))
    return builder.bitcast(builder.sub(_INTEGERS([0x5F37642F] * LANES), halved), _FLOATS)


load = _operation(_LANES, lambda b, *place: b.load(_address(b, *place), align=4))  # (matrix, row, column)
store = _operation(types.none, lambda b, m, row, column, x: b.store(x, _address(b, m, row, column), align=4))
prefetch = _operation(types.none, _prefetch)  # (matrix, row, column), which will soon be written
zeros = _operation(_LANES, lambda _: _FLOATS(None))
splat = _operation(_LANES, _splat)  # of a float32
add = _operation(_LANES, lambda b, x, y: b.fadd(x, y, flags=["fast"]))
times = _operation(_LANES, lambda b, x, y: b.fmul(x, y, flags=["fast"]))
fma = _operation(_LANES, lambda b, x, y, z: b.fadd(b.fmul(x, y, flags=["fast"]), z, flags=["fast"]))  # x * y + z
larger = _operation(_LANES, lambda b, x, y: b.select(b.fcmp_ordered(">", x, y), x, y))
total = _operation(types.float32, _total)
rough_rsqrt = _operation(_LANES, _rough_rsqrt)  # 1 / sqrt within 3.5%, by halving the exponent
