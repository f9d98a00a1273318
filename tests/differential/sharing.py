"""Statements by which work-items affect one another, with an outcome that their order cannot change."""

from block import Block, Lines
from c_types import MAX_ITEMS, U32, Type

_BINS = 4
_ORDERS = ["RELAXED"] * 5 + ["ACQUIRE", "RELEASE", "ACQ_REL", "SEQ_CST"]


def lds_exchange(block: Block) -> Lines:
    scope, size = block.scope, block.program.group_size
    if not block.may_synchronise or block.program.take_slots("tiles", U32, 8) is None:
        return []
    tile, type_ = scope.new_name("tile"), scope.any_type()
    lines = [
        f"LDS {type_} {tile}[{size}];",
        f"{tile}[local] = {scope.value(type_)};",
        "BARRIER();",
    ]
    for _ in range(scope.random.randint(1, 2)):
        other = scope.random.choice(
            [
                f"{size - 1} - local",
                f"(local + {scope.random.randrange(size)}) % {size}",
                f"{scope.value(U32, 0)} % {size}",
                str(scope.random.randrange(size)),
                "local ^ 1",
            ]
        )
        lines += block.declare(type_, f"{tile}[{other}]")
    return lines + ["BARRIER();"]


def lds_reduction(block: Block) -> Lines:
    scope, size = block.scope, block.program.group_size
    if not block.may_synchronise or block.program.take_slots("tiles", U32, 8) is None:
        return []
    tile, type_ = scope.new_name("tile"), scope.scalar_type()
    operator = "^=" if type_.kind == "i" else "+="
    return [
        f"LDS {type_} {tile}[{size}];",
        f"{tile}[local] = {scope.value(type_)};",
        "#pragma nounroll",
        "for (u32 step = 64; step > 0; step /= 2) {",
        "  BARRIER();",
        f"  if (local < step && local + step < {size}) {tile}[local] {operator} {tile}[local + step];",
        "}",
        "BARRIER();",
        *block.declare(type_, f"{tile}[0]", uniform=True),
        "BARRIER();",
    ]


def _ballot(condition: str) -> str:
    if "islessgreater" in condition:  # clang 22 would merge the two into a compare that a NaN passes
        condition = f"({{ volatile _Bool holds = {condition}; holds; }})"
    return f"BALLOT({condition})"


def lane_exchange(block: Block) -> Lines:
    scope = block.scope
    if not block.may_synchronise or block.program.group_size % 32:
        return []
    lines = block.declare(U32, scope.value(U32))
    value = scope.places[-1].name
    exchange = scope.random.choice(
        [
            f"SHUFFLE({value}, {scope.value(U32, 0)})",
            f"SHUFFLE_XOR({value}, {scope.random.randrange(1, 32)})",
            f"ROTATE_ROW({value}, {scope.random.randrange(1, 16)}) {scope.random.choice('+^&')} {value}",
            _ballot(scope.condition()),
        ]
    )
    return lines + block.declare(U32, exchange)


def _atomic(block: Block, operation: str, target: str, value: str, scope_name: str) -> str:
    order = block.scope.random.choice(_ORDERS)
    function = operation if operation == "exchange_n" else f"fetch_{operation}"
    return f"__scoped_atomic_{function}(&{target}, {value}, __ATOMIC_{order}, __MEMORY_SCOPE_{scope_name})"


def _commutative_update(block: Block, type_: Type, target: str, scope_name: str) -> str:
    """Every update of the target must come from the statement that this returns."""
    scope = block.scope
    # The compiler sums a uniform address's operands within the wave first.
    value = scope.uniform_if(block.pick_uniform()).value(type_)
    operation = scope.random.choice(["add", "sub", "min", "max"])
    if type_.is_float and operation in ("add", "sub"):
        # Sums of these stay exact: under 2048, even for a half in nested loops.
        limit = 1 if type_.bits == 16 else 15
        value = f"({type_})({scope.value(U32, 0)} & {limit} & {'id < 32' if limit == 1 else limit})"
    elif type_.is_float:
        value = f"({type_})({scope.value(Type('i', 16), 0)} | 1)"  # never a NaN or a zero
    elif scope.chance(0.15):
        step = "^" if type_.kind == "i" else "+"
        orders = f"__ATOMIC_RELAXED, __ATOMIC_RELAXED, __MEMORY_SCOPE_{scope_name}"
        swap = f"__scoped_atomic_compare_exchange_n(at, &old, old {step} x, 0, {orders})"
        return f"{{ __auto_type at = &{target}; {type_} x = {value}, old = 0; while (!{swap}) {{}} }}"
    elif scope.chance(0.5):
        operation = scope.random.choice(["and", "or", "xor"])
    return _atomic(block, operation, target, value, scope_name) + ";"


def _atomic_type(block: Block) -> Type:
    """Mostly one that has instructions. The narrow ones become compare-and-swap loops."""
    type_ = block.scope.scalar_type()
    return type_ if block.scope.chance(0.3) else type_._replace(bits=max(type_.bits, 32))


def global_atomic(block: Block) -> Lines:
    scope, type_ = block.scope, _atomic_type(block)
    first = block.program.take_slots("shared", type_, _BINS) if scope.in_kernel else None
    if first is None:
        return []
    target = f"shared->{type_}s[{first} + ({scope.index(_BINS)})]"
    return [_commutative_update(block, type_, target, scope.random.choice(["DEVICE"] * 3 + ["SYSTEM"]))]


def lds_atomic(block: Block) -> Lines:
    if not block.may_synchronise:
        return []
    scope, type_ = block.scope, _atomic_type(block)
    bins = scope.new_name("bins")
    update = _commutative_update(block, type_, f"{bins}[{scope.index(_BINS)}]", "WRKGRP")
    return [
        f"LDS {type_} {bins}[{_BINS}] __attribute__((aligned(8)));",
        f"if (local < {_BINS}) {bins}[local] = {1 if type_.is_float else scope.value(type_, 0)};",
        "BARRIER();",
        f"if {scope.condition(0)} {update}" if scope.chance(0.5) else update,
        "BARRIER();",
        *block.declare(type_, f"{bins}[local % {_BINS}]"),
        "BARRIER();",
    ]


def returning_atomic(block: Block) -> Lines:
    """On a word that no other work-item touches, so any operation and its old value can be checked."""
    scope, type_ = block.scope, _atomic_type(block)
    slot = block.program.take_slots("out", type_) if scope.in_kernel else None
    if slot is None:
        return []
    target, lines = f"out->{type_}s[{slot}]", []
    output = target
    if scope.chance(0.5):
        name = scope.new_name("own")
        target = f"{name}[local]"
        declaration = f"LDS {type_} {name}[{MAX_ITEMS // 2}] __attribute__((aligned(8)));"
        lines = [declaration, f"{target} = {scope.value(type_, 0)};"]
    operation = scope.random.choice("add sub and or xor nand min max exchange_n".split())
    value = scope.value(type_, 0)
    if type_.is_float:  # with tame values, as some targets' atomics flush denormals
        operation = scope.random.choice(["add", "min", "max"])
        lines.append(f"{target} = ({type_}){scope.value(Type('i', 8), 0)};")
        value = f"({type_}){scope.value(Type('i', 16), 0)} / 8"
    lines += block.declare(type_, _atomic(block, operation, target, value, "WRKGRP"))
    return lines + [f"{output} = {target};"]
