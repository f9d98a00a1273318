"""Writes, from host/hip/sonames/symbols.txt, the source and version script of each libamdhip64.so.N.

The emulator's library exports one table of all HIP's functions, with a null for each that it lacks.
In a libamdhip64.so.N each function is an ifunc, which picks that entry or else a stand-in that names what is
lacking. An ELF filter would be shorter, but glibc's unwinder cannot find a filtee that dlopen has loaded.
"""

import argparse
from collections import defaultdict
from pathlib import Path

# The names of each symbol version.
Versions = dict[str, list[str]]


def read_symbols(file: Path) -> dict[str, Versions]:
    """Those of each major version of HIP."""
    majors: dict[str, Versions] = defaultdict(lambda: defaultdict(list))
    for line in file.read_text(encoding="ascii").splitlines():
        if line.startswith("hip"):
            version, _, listed = line.partition(":")
        elif line.startswith(" "):
            for major in listed.split():
                majors[major][version] += line.split()
    return majors


def names_in(versions: Versions) -> list[str]:
    return [name for names in versions.values() for name in names]


def table_source(table: list[str]) -> str:
    declarations = [f'__attribute__((weak, visibility("hidden"))) int {name}(void);\n' for name in table]
    definition = f"int (*const gcnkitHipFunctions[])(void) = {{{', '.join(table)}}};\n"
    return "".join(declarations) + '__attribute__((visibility("default"))) ' + definition


def version_script(versions: Versions) -> str:
    nodes = [f"{version} {{ global: {'; '.join(names)};" for version, names in versions.items()]
    return " };\n".join(nodes) + " local: *; };\n"


def library_source(major: str, names: list[str], table: list[str]) -> str:
    text = f"""
typedef int Function(void);
extern Function* const gcnkitHipFunctions[];
int gcnkitHipLacks(const char* function);
void gcnkitHipServe(int major);
__attribute__((constructor)) static void serve(void) {{ gcnkitHipServe({major}); }}
static Function* pick(int index, Function* standIn) {{ return gcnkitHipFunctions[index] ?: standIn; }}
"""
    for name in names:
        text += f"""
static int lack_{name}(void) {{ return gcnkitHipLacks("{name}"); }}
static Function* pick_{name}(void) {{ return pick({table.index(name)}, lack_{name}); }}
__attribute__((ifunc("pick_{name}"))) Function {name};
"""
    return text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("symbols", type=Path)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    majors = read_symbols(options.symbols)
    table = sorted({name for versions in majors.values() for name in names_in(versions)})
    (options.folder / "table.c").write_text(table_source(table))
    for major, versions in majors.items():
        (options.folder / f"hip{major}.map").write_text(version_script(versions))
        (options.folder / f"hip{major}.c").write_text(library_source(major, names_in(versions), table))


if __name__ == "__main__":
    main()
