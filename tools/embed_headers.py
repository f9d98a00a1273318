#!/usr/bin/env python3
"""Writes a C++ file that holds the text of the headers that compiled kernels include.

Usage: embed_headers.py OUTPUT ROOT HEADER...
"""

import sys
from pathlib import Path


def entry(root: Path, header: Path) -> str:
    text = header.read_text(encoding="utf-8").rstrip("\n")
    return f'      {{"{header.relative_to(root).as_posix()}", R"embedded({text}\n)embedded"}},\n'


def main() -> None:
    output, root, *headers = map(Path, sys.argv[1:])
    output.write_text(
        '// Written by tools/embed_headers.py.\n#include "emu/compiled/sources.h"\n'
        "std::span<const gcnkit::emu::EmbeddedHeader> gcnkit::emu::embeddedHeaders() {\n"
        "  static const EmbeddedHeader kHeaders[] = {\n"
        + "".join(entry(root, header) for header in headers)
        + "  };\n  return kHeaders;\n}\n",
        encoding="utf-8",
    )


if __name__ == "__main__":
    main()
