"""What a statement needs to know about where it stands."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Callable

from c_types import SLOTS, Type
from expressions import Expressions, Place

Lines = list[str]
Statement = Callable[["Block"], Lines]  # gives no lines where it does not fit


@dataclass
class Program:
    """The state that all blocks of a program share."""

    name: str
    group_size: int
    weights: dict[Statement, int]
    uniform_share: float
    uses_barriers: bool  # or else work-items may return early
    statements_left: int
    definitions: Lines = field(default_factory=list)  # at file scope
    _slots_taken: dict[str, int] = field(default_factory=dict)

    def take_slots(self, record: str, type_: Type, count: int = 1) -> int | None:
        """The first of so many unused elements of an output record, if it has them."""
        key = f"{record}->{type_.element}"
        first = self._slots_taken.get(key, 0)
        if first + count > SLOTS:
            return None
        self._slots_taken[key] = first + count
        return first


@dataclass
class Block:
    program: Program
    scope: Expressions
    converged: bool  # all work-items of the group are here, or none
    returns: Type | None = None  # None in the kernel
    loop_is_uniform: bool | None = None  # None outside loops
    depth: int = 0
    assigned: list[Place] = field(default_factory=list)  # since they were last recorded

    @property
    def may_synchronise(self) -> bool:
        return self.converged and self.program.uses_barriers

    def pick_uniform(self) -> bool:
        return self.scope.in_kernel and self.scope.chance(self.program.uniform_share)

    def expression_depth(self) -> int:
        return self.scope.random.choice([1, 1, 1, 2, 2, 3])

    def inner(self, uniform: bool) -> Block:
        return replace(
            self,
            scope=self.scope.nested(),
            converged=self.converged and uniform,
            depth=self.depth + 1,
        )

    def statements(self, count: int) -> Lines:
        """Indented. What they declare and then change is recorded at their end."""
        outer_places = len(self.scope.places)
        kinds, weights = list(self.program.weights), list(self.program.weights.values())
        lines: Lines = []
        while count > 0 and (self.program.statements_left > 0 or not lines):
            self.program.statements_left -= 1
            while not (written := self.scope.random.choices(kinds, weights)[0](self)):
                pass
            lines += written
            count -= 1
        for place in self.scope.places[outer_places:]:
            if place in self.assigned:
                lines += self.record(place)
        return ["  " + line for line in lines]

    def declare(self, type_: Type, value: str, uniform: bool = False) -> Lines:
        """A new variable, recorded at once, so that a wrong output leads to one line."""
        place = Place(self.scope.new_name("v"), type_, uniform=uniform)
        self.scope.places.append(place)
        return [" ".join([f"{type_} {place.name} = {value};", *self.record(place)])]

    def record(self, place: Place) -> Lines:
        """Copies a place to the work-item's output, while that has room."""
        count = place.length or place.type.lanes
        first = self.program.take_slots("out", place.type, count) if self.scope.in_kernel else None
        if first is None:
            return []
        array = f"out->{place.type.element}s"
        if count == 1:
            return [f"{array}[{first}] = {place.name};"]
        if place.length:
            return [f"for (int i = 0; i < {count}; ++i) {array}[{first} + i] = {place.name}[i];"]
        return [f"__builtin_memcpy(&{array}[{first}], &{place.name}, {place.type.size});"]
