"""Disassembles code objects, builds the source again, and compares what is loaded.

usage: round_trip.py GCNKIT FILE...   where a FILE is a code object, or a library of uncompressed bundles
"""

import re
import struct
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

BUNDLE = b"__CLANG_OFFLOAD_BUNDLE__"
PROGBITS, NOTE, NOBITS, ALLOC = 1, 7, 8, 2


def code_objects(file: bytes) -> list[bytes]:
    objects = []
    for match in re.finditer(BUNDLE, file):
        at = match.end() + 8
        for _ in range(struct.unpack_from("<Q", file, match.end())[0]):
            offset, size, length = struct.unpack_from("<3Q", file, at)
            at += 24 + length
            if size:
                objects.append(file[match.start() + offset :][:size])
    return objects or [file]


def loaded_sections(elf: bytes) -> dict[str, bytes]:
    """Code, data, descriptors and metadata, by the name of their section."""
    (table,) = struct.unpack_from("<Q", elf, 0x28)
    count, names = struct.unpack_from("<2H", elf, 0x3C)
    headers = [struct.unpack_from("<2I4Q", elf, table + 64 * index) for index in range(count)]
    sections = {"target and version": elf[7:9] + elf[0x30:0x34]}
    for name, kind, flags, _, offset, size in headers:
        start = headers[names][4] + name
        text = elf[start : elf.index(0, start)].decode().removeprefix(".bytes_of")
        if flags & ALLOC and kind in (PROGBITS, NOTE, NOBITS) and size and text != ".relro_padding":
            sections[text] = bytes(size) if kind == NOBITS else elf[offset : offset + size]
    return sections


def round_trip(gcnkit: str, original: bytes, folder: Path) -> tuple[str, str]:
    """The verdict, and the source."""

    def run(*words: str) -> str:
        return subprocess.run([gcnkit, *words], cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout

    (folder / "original").write_bytes(original)
    source = run("disasm", "original")
    (folder / "source.s").write_text(source)
    run("build", "source.s", "-o", "rebuilt", *source.partition("\n")[0].split()[3:])
    before, after = loaded_sections(original), loaded_sections((folder / "rebuilt").read_bytes())
    if run("disasm", "rebuilt") != source:
        return "wrong: its symbols, references or contents differ", source
    moved = [name for name in sorted({*before, *after}) if before.get(name) != after.get(name)]
    return "the same but for distances between sections, in " + " ".join(moved) if moved else "identical", source


def main(gcnkit: str, files: list[str]) -> int:
    verdicts: Counter[str] = Counter()
    lines = words = 0
    with tempfile.TemporaryDirectory() as folder:
        for file in files:
            for number, original in enumerate(code_objects(Path(file).read_bytes()), 1):
                try:
                    verdict, source = round_trip(str(Path(gcnkit).resolve()), original, Path(folder))
                except subprocess.CalledProcessError as error:
                    verdict, source = f"wrong: {error.cmd[1]} fails", ""
                verdicts[verdict] += 1
                lines += len(re.findall(r"^  [a-z]", source.partition(".amdgpu_metadata")[0], re.M))
                words += len(re.findall(r"^  \.long .*; [a-z]", source, re.M))
                if verdict != "identical":
                    print(f"{file}, code object {number}: {verdict}", flush=True)
    for verdict, count in verdicts.items():
        print(count, verdict)
    print(f"{lines} instructions as text, and {words} as words")
    return 1 if any(verdict.startswith("wrong") for verdict in verdicts) else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2:]) if len(sys.argv) > 2 else __doc__)
