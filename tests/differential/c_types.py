"""The C types of the random programs, and constants of each."""

from __future__ import annotations

from random import Random
from typing import NamedTuple

SLOTS = 32
MAX_ITEMS = 200


class Type(NamedTuple):
    kind: str  # u, i or f
    bits: int
    lanes: int = 1

    def __str__(self) -> str:
        return f"{self.kind}{self.bits}" + (f"x{self.lanes}" if self.lanes > 1 else "")

    @staticmethod
    def named(name: str) -> Type:
        bits, _, lanes = name[1:].partition("x")
        return Type(name[0], int(bits), int(lanes or 1))

    @property
    def element(self) -> Type:
        return self._replace(lanes=1)

    @property
    def is_float(self) -> bool:
        return self.kind == "f"

    @property
    def size(self) -> int:
        """Bytes, less the padding of a vector of three."""
        return self.bits // 8 * self.lanes


INTEGERS = [Type(kind, bits) for bits in (8, 16, 32, 64) for kind in "ui"]
FLOATS = [Type("f", bits) for bits in (16, 32, 64)]
SCALARS = INTEGERS + FLOATS
U32 = Type("u", 32)

# The hardware's inline constants, and values that need a literal.
_FLOATS = "0.0 -0.0 0.5 -0.5 1.0 -1.0 2.0 -2.0 4.0 -4.0 0.15915494309189532 3.0 0.1 255.0 1e-7".split()


def constant(random: Random, type_: Type) -> str:
    if type_.lanes > 1:
        elements = (constant(random, type_.element) for _ in range(type_.lanes))
        return f"(({type_}){{{', '.join(elements)}}})"
    if type_.is_float:
        value = random.choice([*_FLOATS, *[repr(random.uniform(-100, 100))] * 8])
        return f"(({type_}){value})"
    bit = 1 << random.randrange(type_.bits)
    small = random.randrange(-17, 66)
    wide = random.getrandbits(type_.bits)
    number = random.choice([small, small, bit, bit - 1, -bit, wide, wide & 0xFFFF])
    return f"(({type_}){number % (1 << type_.bits):#x})"
