"""Writes, from host/hip/sonames/symbols.txt, the source and version script of each libamdhip64.so.N.

Every function of such a library only says that it is not supported. The library names the emulator's as its
auxiliary filter, so the dynamic loader takes from there each function that the emulator has.
"""

import argparse
from collections import defaultdict
from pathlib import Path

# The names of each symbol version.
Versions = dict[str, list[str]]

# What gcnkit's own libraries and tools may call.
PRIVATE = {"gcnkit": ["gcnkit*"]}


def read_symbols(file: Path) -> dict[str, Versions]:
    """Those of each major version of HIP, and under "all" those of any."""
    majors: dict[str, Versions] = defaultdict(lambda: defaultdict(list))
    for line in file.read_text(encoding="ascii").splitlines():
        if line.startswith("hip"):
            version, _, listed = line.partition(":")
        elif line.startswith(" "):
            for major in [*listed.split(), "all"]:
                majors[major][version] += line.split()
    return majors


def version_script(versions: Versions) -> str:
    nodes = [f"{version} {{ global: {'; '.join(names)};" for version, names in versions.items()]
    return " };\n".join(nodes) + " local: *; };\n"


def source(major: str, versions: Versions) -> str:
    lines = [
        "int gcnkitHipLacks(const char* function);",
        "void gcnkitHipServe(int major);",
        f"__attribute__((constructor)) static void serve(void) {{ gcnkitHipServe({major}); }}",
    ]
    for names in versions.values():
        lines += [f'int {name}(void) {{ return gcnkitHipLacks("{name}"); }}' for name in names]
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("symbols", type=Path)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    majors = read_symbols(options.symbols)
    (options.folder / "emulator.map").write_text(version_script(majors.pop("all") | PRIVATE))
    for major, versions in majors.items():
        (options.folder / f"hip{major}.map").write_text(version_script(versions))
        (options.folder / f"hip{major}.c").write_text(source(major, versions))


if __name__ == "__main__":
    main()
