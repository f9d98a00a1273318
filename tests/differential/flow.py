"""Statements that compute, branch, loop and call."""

from dataclasses import replace

from block import Block, Lines
from c_types import U32, Type, constant
from expressions import Place

_MAX_DEPTH = 3


def declaration(block: Block) -> Lines:
    type_, uniform = block.scope.any_type(), block.pick_uniform()
    value = block.scope.uniform_if(uniform).value(type_, block.expression_depth())
    if uniform and type_ == U32 and block.scope.chance(0.2):
        value = f"SAME_IN_ALL_LANES({value})"
    return block.declare(type_, value, uniform)


def assignment(block: Block) -> Lines:
    places = [p for p in block.scope.places if p.writable and (block.converged or not p.uniform)]
    if not places:
        return []
    place = block.scope.random.choice(places)
    scope = block.scope.uniform_if(place.uniform)
    block.assigned.append(place)
    # A compound assignment carries a value around a loop.
    compound = {"f": ["+=", "*=", "-="], "u": ["+=", "^=", "-="], "i": ["^="]}[place.type.kind]
    operator = scope.random.choice(["=", *compound])
    value = scope.value(place.type, block.expression_depth())
    return [f"{scope.element(place)} {operator} {value};"]


def _body(block: Block) -> Lines:
    return block.statements(block.scope.random.randint(1, 3)) + ["  " + line for line in assignment(block)]


def branch(block: Block) -> Lines:
    if block.depth >= _MAX_DEPTH:
        return []
    uniform = block.pick_uniform()
    lines = [f"if {block.scope.uniform_if(uniform).condition()} {{", *_body(block.inner(uniform))]
    if block.scope.chance(0.5):
        lines += ["} else {", *_body(block.inner(uniform))]
    return lines + ["}"]


def switch(block: Block) -> Lines:
    if block.depth >= _MAX_DEPTH:
        return []
    uniform, random = block.pick_uniform(), block.scope.random
    lines = [f"switch ({block.scope.uniform_if(uniform).value(U32, 0)} % 6) {{"]
    labels = [f"case {n}" for n in range(5)] + ["default"]
    for label in random.sample(labels, random.randint(2, 4)):
        inner = block.inner(uniform)
        lines += [f"{label}: {{", *("  " + line for line in assignment(inner) or declaration(inner))]
        lines.append("} break;" if block.scope.chance(0.7) else "}")
    return lines + ["}"]


def loop(block: Block) -> Lines:
    if block.depth >= _MAX_DEPTH - 1:
        return []
    uniform, random = block.pick_uniform(), block.scope.random
    scope = block.scope.uniform_if(uniform)
    counter, bound = scope.new_name("k"), scope.new_name("n")
    trips = str(random.randint(2, 3)) if scope.chance(0.15) else f"{scope.value(U32, 0)} % 7"
    inner = replace(block.inner(uniform), loop_is_uniform=uniform)
    inner.scope.places.append(Place(counter, U32, uniform=uniform, writable=False))
    start = f"u32 {counter} = 0, {bound} = {trips};"
    if scope.chance(0.6):
        return [f"for ({start} {counter} < {bound}; ++{counter}) {{", *_body(inner), "}"]
    # `|` binds the two tests into one, and `&&` makes two exits.
    condition = inner.scope.uniform_if(uniform).condition()
    test = f"++{counter} < {bound} && ({condition} | ({counter} < 2))"
    return [f"{start} do {{", *_body(inner), f"}} while ({test});"]


def loop_exit(block: Block) -> Lines:
    uniform = block.loop_is_uniform
    if uniform is None or uniform and not block.converged:
        return []
    condition = block.scope.uniform_if(uniform).condition()
    return [f"if {condition} {block.scope.random.choice(['break', 'continue'])};"]


def early_return(block: Block) -> Lines:
    if block.returns:
        return [f"if {block.scope.condition()} return {block.scope.value(block.returns)};"]
    if block.program.uses_barriers:
        return []
    # Most work-items stay, so that the rest of the program is still tested.
    return [f"if ({block.scope.condition()} && id % 5 == 1) return;"]


def _define_function(block: Block, result: Type, parameters: list[Place], recursive: bool) -> str:
    name = block.scope.new_name(f"{block.program.name}_function")
    scope = replace(block.scope, in_kernel=False, places=list(parameters))
    body = Block(block.program, scope, converged=False, returns=result, depth=_MAX_DEPTH - 2)
    declared = [f"{p.type}{'*' if p.length else ''} {p.name}" for p in parameters]
    lines = [f"NOINLINE {result} {name}(const Record* in, u32 depth, {', '.join(declared)}) {{"]
    lines += body.statements(scope.random.randint(1, 2))
    lines += ["  " + line for line in assignment(body)]
    if recursive:
        passed = ", ".join(p.name if p.length else scope.value(p.type, 0) for p in parameters)
        deeper = f"depth ? {name}(in, depth - 1, {passed}) : {constant(scope.random, result)}"
        lines.append(f"  {result} deeper = {deeper};")
    # Every variable counts towards the result, or the optimiser would drop it.
    value = scope.value(result, 2)
    terms = [f"({result.element}){p.name}" for p in scope.places if _converts(p, result)]
    operator = " + " if result.is_float else " ^ "
    lines += [f"  return {operator.join([value, *terms] + ['deeper'] * recursive)};", "}"]
    block.program.definitions += lines
    return name


def _converts(place: Place, result: Type) -> bool:
    scalar = not place.length and place.type.lanes == 1
    return scalar and (not place.type.is_float or result.is_float and result.bits >= place.type.bits)


def call(block: Block) -> Lines:
    """Direct, recursive or through a pointer. The function may write to an array of the caller's."""
    scope = block.scope
    if not scope.in_kernel:
        return []
    result = scope.any_type()
    # So many arguments outnumber the registers, and go on the stack.
    count = 20 if scope.chance(0.03) else scope.random.randint(1, 3)
    parameters = [Place(scope.new_name("a"), scope.any_type()) for _ in range(count)]
    passed = [scope.value(parameter.type, 0) for parameter in parameters]
    if arrays := [p for p in scope.places if p.length and p.writable and p.addressable]:
        array = scope.random.choice(arrays)
        parameters.append(replace(array, name=scope.new_name("a")))
        passed.append(f"({array.type}*){array.name}")
        block.assigned.append(array)

    callee = _define_function(block, result, parameters, recursive=scope.chance(0.15))
    if scope.chance(0.35):
        other = _define_function(block, result, parameters, recursive=False)
        chooser = scope.uniform_if(block.pick_uniform())
        if scope.chance(0.5):
            callee = f"({chooser.condition()} ? {callee} : {other})"
        else:
            table = scope.new_name(f"{block.program.name}_table")
            entries = f"{{{callee}, {other}, {other}, {callee}}}"
            block.program.definitions.append(f"static typeof(&{callee}) {table}[] = {entries};")
            callee = f"{table}[{chooser.value(U32, 0)} & 3]"
    arguments = ", ".join(["(const Record*)in", f"{scope.value(U32, 0)} % 3", *passed])
    return block.declare(result, f"{callee}({arguments})")
