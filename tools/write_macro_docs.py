#!/usr/bin/env python3
"""Prints docs/macros.md from the comments in macros/."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MACROS = ROOT / "macros"

OPENING = """\
<!-- Generated from macros/ by `cmake --build build -t regenerate`. Do not edit. -->
# Macros

The macros are plain GAS. With them one source serves all ten targets, in both wave sizes.
This is [asm/saxpy/saxpy.s](../asm/saxpy/saxpy.s):

```asm
{example}```

`gcnkit build` finds the macros itself. They also work with clang alone:

```sh
clang -target amdgcn-amd-amdhsa -mcpu=gfx942 -I macros asm/saxpy/saxpy.s -o saxpy.hsaco
```

For wave64 on RDNA, add `-mwavefrontsize64 -Wa,-defsym,gcnkit_wave64=1`. Before ROCm 6.3, add
`-mcode-object-version=5`. [division.md](division.md) compares the division macros.

To add a macro, describe it in a `;;` comment above its `.macro` line, test it in `tests/macros/`,
and run `cmake --build build -t regenerate` to rewrite this page. A new file needs a line in
`gcnkit.inc`. `internal.inc` has the helpers that check operands and borrow registers.
"""


def source_files() -> list[Path]:
    main = MACROS / "gcnkit.inc"
    names = re.findall(r'^\.include "(.+)"', main.read_text("utf-8"), re.MULTILINE)
    return [main] + [MACROS / name for name in names]


def section(lines: list[str]) -> str:
    return "\n".join([f"## {lines[0]}", "", *lines[1:]])


def entry(signature: str, lines: list[str]) -> str:
    """An operand with neither a default nor :req may be left out, and is shown in brackets."""
    name, _, operands = signature.partition(" ")
    shown = []
    for operand in filter(None, operands.split(", ")):
        plain = operand.replace(":req", "").replace(":vararg", "...")
        shown.append(plain if ":" in operand or "=" in operand else f"[{plain}]")
    text = re.sub(r"^(Clobbers|Range):", r"- **\1:**", "\n".join(lines), flags=re.MULTILINE)
    call = " ".join([name, ", ".join(shown)]).strip()
    return f"### `{call}`\n\n" + text.replace("\n- ", "\n\n- ", 1)


def blocks(file: Path) -> Iterator[str]:
    text = file.read_text("utf-8")
    pattern = r"((?:^;;;.*\n)+)|((?:^;;(?!;).*\n)*)^\.macro (.*)"
    for heading, comment, signature in re.findall(pattern, text, re.MULTILINE):
        if heading:
            yield section([line[4:] for line in heading.splitlines()])
        elif comment:
            yield entry(signature, [line[3:] for line in comment.splitlines()])
        elif not signature.startswith(".gcnkit_"):
            sys.exit(f"{file}: `{signature}` needs a ;; comment, or a name that starts with .gcnkit_")


def main() -> None:
    example = (ROOT / "asm/saxpy/saxpy.s").read_text("utf-8")
    parts = [block for file in source_files() for block in blocks(file)]
    print("\n\n".join([OPENING.format(example=example).rstrip(), *parts]))


if __name__ == "__main__":
    main()
