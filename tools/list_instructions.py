#!/usr/bin/env python3
"""Writes the tables of instructions from the headers that define them.

An instruction is an `inline` function, or an `inline constexpr auto` alias of one,
whose name starts with s_ or v_. The headers are the only list.
"""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

DEFINITION = re.compile(r"^inline\s[^(=;{]*?\b([sv]_[a-z0-9_]+)\s*[(=]", re.MULTILINE)
BANNER = "// Written by tools/list_instructions.py.\n"


@dataclass
class Family:
    unit: str
    name: str
    instructions: list[str]

    @property
    def header(self) -> str:
        return f'"isa/{self.unit}/{self.name}.h"'

    @property
    def include(self) -> str:
        return f"#include {self.header}\n"

    @property
    def table(self) -> str:
        return f"steps_{self.unit}_{self.name}"


def read_family(header: Path) -> Family:
    names = DEFINITION.findall(header.read_text(encoding="utf-8"))
    return Family(header.parent.name, header.stem, names)


def table(entry: str, function: str, rows: list[str]) -> str:
    return (
        f"std::span<const {entry}> {function}() {{\n"
        f"  static constexpr {entry} kRows[] = {{\n"
        + "".join(f"      {row},\n" for row in rows)
        + "  };\n  return kRows;\n}\n"
    )


def definitions(families: list[Family]) -> str:
    rows = [
        f'{{"{name}", Unit::{family.unit.title()}, signatureOf({name}), {family.header}}}'
        for family in families
        for name in family.instructions
    ]
    return (
        '#include "isa/definition.h"\n'
        + "".join(family.include for family in families)
        + f"namespace gcnkit::isa {{\n{table('Definition', 'allDefinitions', rows)}}}\n"
    )


def steps(family: Family) -> str:
    rows = [f'{{"{name}", {family.unit}Step<isa::{name}>}}' for name in family.instructions]
    return (
        f'#include "emu/{family.unit}_step.h"\n{family.include}'
        f"namespace gcnkit::emu {{\n{table('NamedHandler', family.table, rows)}}}\n"
    )


def step_tables(families: list[Family]) -> str:
    names = [family.table for family in families]
    return (
        '#include "emu/step.h"\nnamespace gcnkit::emu {\n'
        + "".join(f"std::span<const NamedHandler> {name}();\n" for name in names)
        + f"{table('HandlerTable', 'handlerTables', names)}}}\n"
    )


def write_if_changed(path: Path, text: str) -> None:
    if not path.exists() or path.read_text(encoding="utf-8") != BANNER + text:
        path.write_text(BANNER + text, encoding="utf-8")


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    families = [read_family(Path(header)) for header in sys.argv[2:]]
    write_if_changed(folder / "definitions.cpp", definitions(families))
    write_if_changed(folder / "step_tables.cpp", step_tables(families))
    for family in families:
        write_if_changed(folder / f"{family.table}.cpp", steps(family))


if __name__ == "__main__":
    main()
