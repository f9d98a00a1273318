"""Checks that a folder of host/ includes only from the folders above it."""

import re
from pathlib import Path

LAYERS = ["target", "support", "object", "isa", "check", "emu", "hip", "harness", "snippet", "cli"]
# These must work on a real card, where there is no emulator.
HIDDEN = {"harness": "emu", "snippet": "emu"}
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def includes_of(file: Path, host: Path) -> list[tuple[int, Path]]:
    """The line and file of each include that names something in host/."""
    found = []
    for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
        if match := INCLUDE.match(line):
            candidates = [(folder / match[1]).resolve() for folder in (file.parent, host)]
            found += [(number, path) for path in candidates if path.is_file() and host in path.parents][:1]
    return found


def reachable(file: Path, host: Path) -> set[Path]:
    seen, pending = {file}, [file]
    while pending:
        new = {included for _, included in includes_of(pending.pop(), host)} - seen
        seen |= new
        pending += new
    return seen


def violations(host: Path) -> list[str]:
    host = host.resolve()

    def layer_of(file: Path) -> str:
        return file.relative_to(host).parts[0]

    messages = []
    for file in sorted(path for path in host.rglob("*") if path.suffix in (".h", ".cpp", ".inc", ".def")):
        layer, name = layer_of(file), file.relative_to(host.parent)
        if layer not in LAYERS:
            messages.append(f"{name}:1: error: {layer} is not one of the layers: {', '.join(LAYERS)}")
            continue
        for line, included in includes_of(file, host):
            if layer_of(included) not in LAYERS[: LAYERS.index(layer) + 1]:
                messages.append(f"{name}:{line}: error: {layer}/ may not include from {layer_of(included)}/")
            elif layer in HIDDEN and HIDDEN[layer] in map(layer_of, reachable(included, host)):
                messages.append(f"{name}:{line}: error: {layer}/ may see nothing of {HIDDEN[layer]}/")
    return messages
