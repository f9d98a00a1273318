#!/usr/bin/env python3
"""Prints the table of docs/division.md, and fails if a macro has grown longer."""

import argparse
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

MACROS = Path(__file__).resolve().parent.parent / "macros"
TARGETS = ["gfx906", "gfx942", "gfx1100"]
NOT_WORK = re.compile(r"s_(nop|wait|delay_alu|setpc)")
QUARTER_RATE = re.compile(r"v_(mul_(hi|lo)_[ui]32|mad_[ui]64|rcp)")


@dataclass(frozen=True)
class Division:
    macro: str
    c_function: str
    most_instructions: int


DIVISIONS = [
    Division("magic_div_u31_v 0, 2, 0", "uint f(uint n, uint d) { return n / d; }", 3),
    Division("magic_div_u32_v 0, 2, 0, 4, 8", "uint f(uint n, uint d) { return n / d; }", 2),
    Division("magic_div_i32_v 0, 2, 0, 8", "int f(int n, int d) { return n / d; }", 7),
    Division("magic_div_u64_v 0, 2, 0, 8", "ulong f(ulong n, ulong d) { return n / d; }", 11),
    Division("const_div_u32_v 0, 2, 7, 8", "uint f(uint n) { return n / 7; }", 4),
    Division("lane_div_u32_v 0, 2, 4, 8", "uint f(uint n, uint d) { return n / d; }", 16),
]


def instructions(command: list[str], source: str) -> list[str]:
    listing = subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True, check=True)
    mnemonics = re.findall(r"(?:^\s+|:: )([sv]_\w+)", listing.stdout, re.MULTILINE)
    return [mnemonic for mnemonic in mnemonics if not NOT_WORK.match(mnemonic)]


def of_macro(clang: str, target: str, macro: str) -> list[str]:
    command = [clang, "-cc1as", "-triple", "amdgcn-amd-amdhsa", "-target-cpu", target]
    command += ["-filetype", "asm", "-I", str(MACROS), "-"]
    return instructions(command, f'.include "gcnkit.inc"\n{macro}\n')


def of_clang(clang: str, target: str, function: str) -> list[str]:
    command = [clang, "-target", "amdgcn-amd-amdhsa", f"-mcpu={target}", "-nogpulib", "-O3"]
    return instructions([*command, "-S", "-x", "cl", "-", "-o", "-"], function)


def slots(mnemonics: list[str]) -> int:
    return sum(4 if QUARTER_RATE.match(mnemonic) else 1 for mnemonic in mnemonics)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clang", help="a clang of version 19 or newer")
    clang = parser.parse_args().clang
    print(f"| Macro | {' | '.join(TARGETS)} | Issue slots, {TARGETS[0]} |")
    print("|---" * (len(TARGETS) + 2) + "|")
    too_long = []
    for division in DIVISIONS:
        name = division.macro.split()[0]
        pairs = [
            (of_macro(clang, target, division.macro), of_clang(clang, target, division.c_function))
            for target in TARGETS
        ]
        cells = [f"{len(ours)} ({len(theirs)})" for ours, theirs in pairs]
        print(f"| `{name}` | {' | '.join(cells)} | {slots(pairs[0][0])} ({slots(pairs[0][1])}) |")
        if not all(0 < len(ours) <= division.most_instructions for ours, _ in pairs):
            too_long.append(name)
    if too_long:
        sys.exit(f"too many instructions: {', '.join(too_long)}")


if __name__ == "__main__":
    main()
