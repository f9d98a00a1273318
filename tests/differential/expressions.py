"""Random expressions with no side effects, from the templates in operations.txt."""

import re
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import count
from pathlib import Path
from random import Random
from typing import Iterator

from c_types import FLOATS, INTEGERS, MAX_ITEMS, SCALARS, SLOTS, U32, Type, constant

_CLASSES = {"any": "uif", "int": "ui", "unsigned": "u", "signed": "i", "float": "f"}
_TYPE = r"(?:[uif]\d+(?:x\d)?|[TUSWEIFNV])"
_NAME = re.compile(rf"\{{({_TYPE}|B|LOW|HIGH)\}}")
_RANGE = re.compile(r"\{(\d+)\.\.(\d+|B)\}")
_CHOICE = re.compile(r"\{(?! )([^{}]*;[^{}]*)\}")
_OPERAND = re.compile(rf"([@#])({_TYPE}|bool)(?:\.([ab])\b)?")


@cache
def _templates(result: Type | None) -> list[str]:
    """Those that give the type, or a condition for None."""
    found, wanted = [], False
    for line in Path(__file__).with_name("operations.txt").read_text().splitlines():
        if line.startswith("["):
            words = line.strip("[]").split()
            wanted = _section_has(words, result)
        elif wanted and line and line != "#" and not line.startswith("# "):
            found.append(line)
    return found


def _section_has(words: list[str], result: Type | None) -> bool:
    if result is None:
        return words == ["bool"]
    if ("vector" in words) != (result.lanes > 1):
        return False
    kinds = "".join(_CLASSES.get(word, "") for word in words)
    return result.kind in kinds or str(result.element) in words


@dataclass(frozen=True)
class Place:
    """A variable or a field; with a length, which is a power of two, an array."""

    name: str
    type: Type
    length: int = 0
    uniform: bool = False  # the same in all work-items of a group
    writable: bool = True
    addressable: bool = True


@dataclass(frozen=True)
class Expressions:
    """Writes expressions over the places in scope."""

    random: Random
    types: list[Type]  # the scalars that this program favours
    vector_share: float
    in_kernel: bool  # a function sees only its parameters and `in`
    places: list[Place] = field(default_factory=list)
    uniform: bool = False
    serials: Iterator[int] = field(default_factory=count)

    def nested(self) -> "Expressions":
        return replace(self, places=list(self.places))

    def uniform_if(self, uniform: bool) -> "Expressions":
        return replace(self, uniform=uniform)

    def new_name(self, prefix: str) -> str:
        return f"{prefix}{next(self.serials)}"

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def scalar_type(self, among: list[Type] = SCALARS) -> Type:
        favoured = [type_ for type_ in self.types if type_ in among]
        return self.random.choice(favoured if favoured and self.chance(0.8) else among)

    def any_type(self) -> Type:
        lanes = self._lanes() if self.chance(self.vector_share) else 1
        return self.scalar_type()._replace(lanes=lanes)

    def condition(self, depth: int = 1) -> str:
        return f"((_Bool)({self._fill(None, depth)}))"

    def value(self, type_: Type, depth: int = 1) -> str:
        if depth <= 0:
            return self._leaf(type_)
        return f"(({type_})({self._fill(type_, depth)}))"

    def index(self, length: int) -> str:
        if self.chance(0.25):
            return str(self.random.randrange(length))
        inner = self.uniform_if(self.uniform or self.in_kernel and self.chance(0.3))
        value = inner.value(U32, 0)
        return f"ONE_BIT({value})" if length == 2 else f"{value} & {length - 1}"

    def element(self, place: Place) -> str:
        return f"{place.name}[{self.index(place.length)}]" if place.length else place.name

    def _lanes(self) -> int:
        return self.random.choice([2, 2, 2, 3, 4, 4])

    def _leaf(self, type_: Type) -> str:
        if self.chance(0.05):
            return constant(self.random, type_)
        visible = [place for place in self.places if place.uniform or not self.uniform]
        exact = [place for place in visible if place.type == type_]
        if exact and self.chance(0.6):
            return f"(({type_}){self.element(self.random.choice(exact))})"
        integers = [place for place in visible if place.type in INTEGERS]
        if integers and type_.lanes == 1 and self.chance(0.25):
            return f"(({type_}){self.element(self.random.choice(integers))})"
        return self._input(type_)

    def _input(self, type_: Type) -> str:
        """Fresh inputs keep a program from sinking into zeros and NaNs."""
        array = f"{type_.element}s"
        slot = fixed_slot = str(self.random.randrange(SLOTS - 3))
        if self.chance(0.1):
            slot = self.index(SLOTS // 2)
        source = f"in->{array}[{slot}]"
        if self.uniform or self.in_kernel and self.chance(0.15):
            # No scalar address has parts off a dword: see "Faults in clang 22" in docs/accuracy.md.
            source = f"uniform->{array}[{slot if type_.bits >= 32 else fixed_slot}]"
            if type_.lanes == 1 and self.chance(0.2):
                source = f"arguments.{array}[0]"
        elif self.in_kernel and self.chance(0.2):
            row = self.random.choice(["id", "id", "(id ^ 1)", f"({MAX_ITEMS - 1} - id)", "id / 4"])
            source = f"inputs->columns.{array}[{row} * {type_.lanes}]"
        return source if type_.lanes == 1 else f"LOAD({type_}, &{source}, {type_.size})"

    def _bind_types(self, result: Type) -> dict[str, Type]:
        def like_result(among: list[Type]) -> Type:
            return self.scalar_type(among)._replace(lanes=result.lanes)

        return {
            "T": result,
            "U": result._replace(kind="u"),
            "S": result._replace(kind="i"),
            "W": Type("u", max(result.bits, 32)),
            "E": result.element,
            "I": like_result(INTEGERS),
            "F": like_result(FLOATS),
            "N": like_result(SCALARS),
            "V": result._replace(lanes=self._lanes()),
        }

    def _settle(self, template: str, result: Type, types: dict[str, Type]) -> str:
        """Fills in all but the operands."""
        value_bits = result.bits - (result.kind == "i")
        names = {name: str(type_) for name, type_ in types.items()} | {
            "B": str(result.bits),
            "LOW": f"-0x1p{value_bits if result.kind == 'i' else 0}f",
            "HIGH": f"0x1p{value_bits}f",
        }
        text = _NAME.sub(lambda m: names[m[1]], template)
        text = _RANGE.sub(lambda m: str(self.random.randrange(int(m[1]), int(names.get(m[2], m[2])))), text)
        return _CHOICE.sub(lambda m: str(self.random.choice(m[1].split(";"))), text)

    def _fill(self, result: Type | None, depth: int) -> str:
        types = self._bind_types(result or U32)
        text = self._settle(self.random.choice(_templates(result)), result or U32, types)
        shared: dict[str, str] = {}
        declarations = []

        def operand(match: re.Match[str]) -> str:
            sign, type_name, label = match.groups()
            below = self.random.randrange(depth) if depth > 0 else 0
            if type_name == "bool":
                return self.condition(below)
            type_ = types.get(type_name) or Type.named(type_name)
            if sign == "#":
                return constant(self.random, type_)
            if not label:
                return self.value(type_, below)
            if match[0] not in shared:
                name = shared[match[0]] = self.new_name("t")
                declarations.append(f"{type_} {name} = {self.value(type_, below)}; ")
            return shared[match[0]]

        text = _OPERAND.sub(operand, text)
        return f"({{ {''.join(declarations)}{text}; }})" if declarations else text
