"""A random C program for each seed. Each favours a few types and a few kinds of statement."""

from math import prod
from random import Random

import flow
import memory
import sharing
from block import Block, Program, Statement
from c_types import MAX_ITEMS, SCALARS, SLOTS, U32
from expressions import Expressions, Place

_STATEMENTS = 16
_ALWAYS: dict[Statement, int] = {flow.declaration: 24, flow.assignment: 4, flow.loop_exit: 4}
_SOMETIMES: dict[Statement, int] = {
    flow.branch: 8,
    flow.switch: 2,
    flow.loop: 6,
    flow.early_return: 1,
    flow.call: 3,
    memory.private_array: 2,
    memory.register_array: 1,
    memory.lds_array: 1,
    memory.global_array: 1,
    memory.constant_table: 1,
    memory.generic_pointer: 1,
    memory.byte_copy: 3,
    memory.column_store: 2,
    memory.struct_copy: 1,
    sharing.lds_exchange: 4,
    sharing.lds_reduction: 1,
    sharing.lane_exchange: 2,
    sharing.global_atomic: 2,
    sharing.lds_atomic: 3,
    sharing.returning_atomic: 2,
}
# Whole and partial waves, in one to three dimensions. All sizes are even, so that `id ^ 1` is an id.
_SHAPES = [(64, 1, 1)] * 3 + [(96, 1, 1), (100, 1, 1), (38, 1, 1), (16, 6, 1), (6, 5, 3)]

_HEADER = f"""#include "prelude.h"
_Static_assert(kSlots == {SLOTS} && kMaxItems == {MAX_ITEMS}, "data.h and c_types.py differ");
"""


def program(seed: int) -> str:
    random = Random(seed)
    name = f"program{seed}"
    x, y, z = shape = random.choice(_SHAPES)
    state = Program(
        name,
        group_size=prod(shape),
        weights=_ALWAYS | {kind: n for kind, n in _SOMETIMES.items() if random.random() < 0.5},
        uniform_share=random.choice([0.1, 0.3, 0.3, 0.8]),
        uses_barriers=random.random() < 0.75,
        statements_left=_STATEMENTS,
    )
    ids = [Place("id", U32, writable=False), Place("group", U32, uniform=True, writable=False)]
    scope = Expressions(
        random,
        types=random.sample(SCALARS, random.randint(1, 5)),
        vector_share=random.choice([0, 0, 0.15, 0.6]),
        in_kernel=True,
        places=ids,
    )
    body = Block(state, scope, converged=True).statements(_STATEMENTS)

    local = f"LOCAL_X + GROUP_WIDTH({x}) * (LOCAL_Y + {y} * LOCAL_Z)" if y > 1 else "LOCAL_X"
    space = random.choice(["GLOBAL ", "GLOBAL ", ""])
    parameters = "const GLOBAL Data* restrict inputs, GLOBAL Data* restrict outputs"
    lines = [
        *state.definitions,
        f"SHAPE({name}, {x}, {y}, {z})",
        f"KERNEL {name}({parameters}, Arguments arguments) {{",
        f"  const u32 local = {local}, group = GROUP, id = group * {state.group_size} + local;",
        "  const CONSTANT Record* uniform = (const CONSTANT Record*)&inputs->shared;",
        f"  const {space}Record* in = (const {space}Record*)&inputs->items[id];",
        f"  {space}Record* out = ({space}Record*)&outputs->items[id];",
        f"  {space}Record* shared = ({space}Record*)&outputs->shared;",
        *body,
        "}",
    ]
    return "\n".join(lines) + "\n"


def translation_unit(seeds: list[int]) -> str:
    return "\n".join([_HEADER, *map(program, seeds)])
