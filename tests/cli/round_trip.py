"""Disassembles code objects, builds the source again, and compares what is loaded.

usage: round_trip.py GCNKIT [--sample] FILE...

A FILE is a code object, a library of uncompressed bundles, a source, or a folder of sources. A source is
built for every target that takes it, or with --sample for one of them.
"""

import re
import struct
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

BUNDLE = b"__CLANG_OFFLOAD_BUNDLE__"
TARGETS = "gfx803 gfx900 gfx906 gfx908 gfx90a gfx942 gfx950 gfx1030 gfx1100 gfx1201".split()
VARIANTS = TARGETS + [target + " --wave64" for target in TARGETS[-3:]]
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
        return subprocess.run(
            [gcnkit, *words], cwd=folder, check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    (folder / "original").write_bytes(original)
    source = run("disasm", "original")
    (folder / "source.s").write_text(source)
    run("build", "source.s", "-o", "rebuilt", *source.partition("\n")[0].split()[3:])
    before, after = loaded_sections(original), loaded_sections((folder / "rebuilt").read_bytes())
    if run("disasm", "rebuilt") != source:
        return "wrong: its symbols, references or contents differ", source
    moved = [name for name in sorted({*before, *after}) if before.get(name) != after.get(name)]
    return (
        "the same but for distances between sections, in " + " ".join(moved) if moved else "identical",
        source,
    )


def originals(gcnkit: str, words: list[str], folder: Path) -> Iterator[tuple[str, bytes]]:
    paths = [Path(word) for word in words if word != "--sample"]
    files = [file for path in paths for file in (sorted(path.rglob("*.s")) if path.is_dir() else [path])]
    for index, file in enumerate(files):
        if file.suffix != ".s":
            yield from (
                (f"{file}, object {n}", elf) for n, elf in enumerate(code_objects(file.read_bytes()), 1)
            )
            continue
        start = index % len(VARIANTS)
        for variant in VARIANTS[start:] + VARIANTS[:start]:
            command = [gcnkit, "build", str(file), "-o", str(folder / "built"), "--arch", *variant.split()]
            if subprocess.run(command, stderr=subprocess.DEVNULL).returncode == 0:
                yield f"{file} for {variant}", (folder / "built").read_bytes()
                if "--sample" in words:
                    break


def main(gcnkit: str, arguments: list[str]) -> int:
    verdicts: Counter[str] = Counter()
    lines = words = 0
    with tempfile.TemporaryDirectory() as folder:
        for name, original in originals(gcnkit, arguments, Path(folder)):
            try:
                verdict, source = round_trip(gcnkit, original, Path(folder))
            except subprocess.CalledProcessError as error:
                verdict, source = f"wrong: {error.cmd[1]} fails", ""
            verdicts[verdict] += 1
            lines += len(re.findall(r"^  [a-z]", source.partition(".amdgpu_metadata")[0], re.M))
            words += len(re.findall(r"^  \.long .*; [a-z]", source, re.M))
            if verdict != "identical":
                print(f"{name}: {verdict}", flush=True)
    for verdict, count in verdicts.items():
        print(count, verdict)
    print(f"{lines} instructions as text, and {words} as words")
    return 0 if list(verdicts) == ["identical"] else 1


if __name__ == "__main__":
    sys.exit(main(str(Path(sys.argv[1]).resolve()), sys.argv[2:]) if len(sys.argv) > 2 else __doc__)
