"""`sweep.mark_tile` in vector instructions, which numba does not find by itself. Importing this loads numba.

It uses LLVM's portable vector type, and one instruction of AVX2 where the processor has it.
"""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic, overload

from bestplay.impartial.heaps.sweep import GROUP, TILE, mark_tile

_WORD, _WIDE = ir.IntType(32), 8
_LANES = ir.VectorType(_WORD, _WIDE)


def _splat(number: int) -> Any:
    return ir.Constant(_LANES, [number] * _WIDE)


def _bit(context: Any, builder: Any, place: Any) -> Any:
    """``1 << place`` in each lane, or 0 from 32 on."""
    if "+avx2" in context.codegen().magic_tuple()[2].split(","):
        kind = ir.FunctionType(_LANES, [_LANES, _LANES])
        shift = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.avx2.psllv.d.256")
        return builder.call(shift, [_splat(1), place])
    return builder.select(builder.icmp_unsigned("<", place, _splat(32)), builder.shl(_splat(1), place), _splat(0))


def _generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    _, low, _, first, word, _ = arguments
    values, pairs, marks = (
        context.make_array(signature.args[k])(context, builder, arguments[k]) for k in (0, 2, 5)
    )
    count, narrow = builder.extract_value(pairs.shape, 1), context.get_data_type(signature.args[0].dtype)
    base, lanes = builder.mul(builder.trunc(word, _WORD), _WORD(32)), range(0, TILE, _WIDE)
    held = {(row, lane): cgutils.alloca_once_value(builder, _splat(0)) for row in range(GROUP) for lane in lanes}

    def vector(array: Any, index: Any, ahead: int, kind: Any) -> Any:
        place = builder.gep(array.data, [builder.add(index, index.type(ahead))])
        return builder.bitcast(place, ir.VectorType(kind, _WIDE).as_pointer())

    with cgutils.for_range_slice(builder, first, count, first.type(1)) as (k, _):
        offset, other = (builder.load(builder.gep(pairs.data, [at])) for at in (k, builder.add(k, count)))
        other = builder.insert_element(_splat(0), builder.xor(builder.trunc(other, _WORD), base), _WORD(0))
        other = builder.shuffle_vector(other, other, _splat(0))
        for lane in lanes:
            loaded = builder.load(vector(values, builder.sub(low, offset), lane, narrow), align=1)
            options = builder.xor(builder.zext(loaded, _LANES), other)
            for row in range(GROUP):
                bits = _bit(context, builder, builder.xor(options, _splat(32 * row)))
                builder.store(builder.or_(builder.load(held[row, lane]), bits), held[row, lane])

    start = builder.mul(word, word.type(TILE))
    for (row, lane), register in held.items():
        builder.store(builder.load(register), vector(marks, start, row * TILE + lane, _WORD), align=4)
    return context.get_dummy_value()


def _typed(typing: Any, values: Any, low: Any, pairs: Any, first: Any, word: Any, marks: Any) -> Any:
    assert (values.layout, pairs, marks) == ("C", numba.int64[:, ::1], numba.uint32[:, ::1])
    return numba.void(values, numba.int64, pairs, numba.int64, numba.int64, marks), _generate


_mark_tile = intrinsic(_typed)
overload(mark_tile, strict=False)(
    lambda values, low, pairs, first, word, marks: (
        lambda values, low, pairs, first, word, marks: _mark_tile(values, low, pairs, first, word, marks)
    )
)
