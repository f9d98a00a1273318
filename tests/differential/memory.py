"""Statements about a work-item's own memory: arrays in each address space, pointers and structs."""

from dataclasses import replace

from block import Block, Lines
from c_types import INTEGERS, SLOTS, U32, Type, constant
from expressions import Place

_LENGTH = 8  # of every array that a pointer may point to


def _fill(block: Block, array: Place) -> str:
    source = f"in->{array.type}s[i + {block.scope.random.randrange(SLOTS - array.length + 1)}]"
    return f"for (int i = 0; i < {array.length}; ++i) {array.name}[i] = {source};"


def _add(block: Block, array: Place, lines: Lines) -> Lines:
    """Brings the array into scope, changes one element and reads another."""
    scope = block.scope
    scope.places.append(array)
    if array.writable:
        block.assigned.append(array)
        lines.append(f"{scope.element(array)} = {scope.value(array.type)};")
    return lines + block.declare(array.type, scope.element(array))


def private_array(block: Block, type_: Type | None = None) -> Lines:
    scope = block.scope
    length = _LENGTH if type_ else scope.random.choice([2, 4, 8, 8, 16])
    array = Place(scope.new_name("array"), type_ or scope.scalar_type(), length)
    declaration = f"{array.type} {array.name}[{length}]"
    if scope.chance(0.4):
        first = f"{scope.value(array.type, 0)}, {scope.value(array.type, 0)}"
        return _add(block, array, [f"{declaration} = {{{first}}};"])
    return _add(block, array, [f"{declaration};", _fill(block, array)])


def register_array(block: Block) -> Lines:
    """A long vector, which a uniform index turns into indexed register moves."""
    scope = block.scope
    length = scope.random.choice([4, 8, 16, 16, 32])
    type_ = scope.scalar_type([t for t in scope.types if t.size * length <= 128] or [U32])
    length = min(length, 128 // type_.size)
    uniform = block.pick_uniform()
    array = Place(scope.new_name("vector"), type_, length, uniform, False, False)
    name, chooser = array.name, scope.uniform_if(uniform)
    lines = [
        f"{type_} __attribute__((ext_vector_type({length}))) {name};",
        f"__builtin_memcpy(&{name}, {'uniform' if uniform else 'in'}->{type_}s, sizeof {name});",
    ]
    indexer = scope.uniform_if(uniform or scope.in_kernel and scope.chance(0.6))
    lines.append(f"{indexer.element(array)} = {chooser.value(type_)};")
    scope.places.append(array)
    return lines + block.declare(type_, indexer.element(array), uniform)


def lds_array(block: Block, type_: Type | None = None) -> Lines:
    scope = block.scope
    if not scope.in_kernel or block.program.take_slots("lds", U32, _LENGTH) is None:
        return []
    name, type_ = scope.new_name("lds"), type_ or scope.scalar_type()
    array = Place(f"{name}[local]", type_, _LENGTH)
    padded = _LENGTH + scope.random.randrange(2)
    declaration = f"LDS {type_} {name}[{block.program.group_size}][{padded}];"
    return _add(block, array, [declaration, _fill(block, array)])


def global_array(block: Block, type_: Type | None = None) -> Lines:
    type_ = type_ or block.scope.scalar_type()
    first = block.program.take_slots("out", type_, _LENGTH) if block.scope.in_kernel else None
    if first is None:
        return []
    return _add(block, Place(f"(out->{type_}s + {first})", type_, _LENGTH), [])


def constant_table(block: Block) -> Lines:
    scope = block.scope
    table = Place(scope.new_name("table"), scope.scalar_type(), 16, uniform=True, writable=False)
    values = ", ".join(constant(scope.random, table.type) for _ in range(table.length))
    return _add(block, table, [f"static const {table.type} {table.name}[] = {{{values}}};"])


def generic_pointer(block: Block) -> Lines:
    """Points into a different address space from one work-item to the next."""
    scope = block.scope
    type_ = scope.scalar_type()

    def candidates() -> list[Place]:
        return [p for p in scope.places if (p.type, p.length, p.writable) == (type_, _LENGTH, True)]

    lines: Lines = []
    for make in scope.random.sample([private_array, lds_array, global_array], 3):
        if len(candidates()) < 2:
            lines += make(block, type_)
    if not (arrays := candidates()):
        return lines
    block.assigned += arrays
    pointer = replace(arrays[0], name=scope.new_name("pointer"))
    choices = [f"{scope.condition(0)} ? ({type_}*){array.name} : " for array in arrays[1:3]]
    value = "".join(choices) + f"({type_}*){arrays[0].name}"
    volatile = "volatile " if scope.chance(0.2) else ""
    return _add(block, pointer, [*lines, f"{volatile}{type_}* {pointer.name} = {value};"])


def byte_copy(block: Block) -> Lines:
    """memcpy, memmove or memset at any alignment. Bytes could make a float a signalling NaN."""
    scope, random = block.scope, block.scope.random
    arrays = [p for p in scope.places if p.length and p.writable and p.type in INTEGERS]
    if not arrays:
        return []
    array = random.choice(arrays)
    block.assigned.append(array)
    half = array.length * array.type.size // 2
    size = random.choice([str(random.randint(1, half))] * 3 + [scope.index(half)])
    to = f"(u8*){array.name} + ({scope.index(half)})"
    function, source = random.choice(
        [
            ("memcpy", f"(const u8*)in->u32s + ({scope.index(32)})"),
            ("memmove", f"(u8*){array.name} + ({scope.index(half)})"),
            ("memset", scope.value(Type("u", 8), 0)),
        ]
    )
    return [f"__builtin_{function}({to}, {source}, {size});"]


def column_store(block: Block) -> Lines:
    """Neighbouring work-items write neighbouring elements. Each type's column is written once."""
    scope = block.scope
    type_ = scope.any_type()
    if not scope.in_kernel or block.program.take_slots("columns", type_, SLOTS) is None:
        return []
    lines = block.declare(type_, scope.value(type_))
    to = f"outputs->columns.{type_.element}s[{scope.random.choice(['id', '(id ^ 1)'])} * {type_.lanes}]"
    return lines + [f"__builtin_memcpy(&{to}, &{scope.places[-1].name}, {type_.size});"]


def struct_copy(block: Block) -> Lines:
    """Two structs, one copied whole by a dynamic index and perhaps through a function."""
    scope, random = block.scope, block.scope.random
    tag, pair, copy = (scope.new_name(p) for p in (f"{block.program.name}_struct", "pair", "copy"))
    types = [scope.scalar_type() for _ in range(random.randint(2, 5))]
    fields = ""
    for number, type_ in enumerate(types):
        bit_field = not type_.is_float and scope.chance(0.25)
        fields += f"{type_} f{number}{f' : {random.randint(2, type_.bits)}' * bit_field}; "
    packed = "__attribute__((packed)) " * scope.chance(0.3)
    definitions = [f"typedef struct {packed}{{ {fields}}} {tag};"]
    first, second = (", ".join(scope.value(type_, 0) for type_ in types) for _ in range(2))
    source = f"{pair}[{scope.index(2)}]"
    if scope.chance(0.4):
        body = "b.f0 = a.f0; return swap ? a : b;"
        definitions.append(f"NOINLINE {tag} {tag}_mix({tag} a, {tag} b, int swap) {{ {body} }}")
        source = f"{tag}_mix({source}, {pair}[1], {scope.condition(0)})"
    block.program.definitions += definitions
    # clang 22 takes an array that it moves to LDS to be aligned, which it is only if it fills whole dwords.
    length = 4 if packed else 2
    lines = [f"{tag} {pair}[{length}] = {{{{{first}}}, {{{second}}}}};", f"{tag} {copy} = {source};"]
    for number, type_ in enumerate(types):
        lines += block.declare(type_, f"{copy}.f{number}")
    return lines
