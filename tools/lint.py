"""Checks the format, static analysis, types and layering of the sources."""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import layering
from configure import SOURCE, read_cache

FOLDERS = ["asm", "cmake", "host", "idioms", "macros", "tests", "tools"]
PRECOMPILED_HEADER_WORDS = 8  # -include-pch PCH -include HEADER, each after -Xclang


def write_lint_database(build: Path) -> Path:
    """The compile commands, with each unity source replaced by the sources that it includes."""
    entries = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = Path(entry["file"])
        sources = (
            re.findall(r'#include "(.*)"', file.read_text()) if file.parent.name == "Unity" else [str(file)]
        )
        flags = shlex.split(entry["command"])[:-1]
        if "-include-pch" in flags:  # which may not be built yet, and would hide a missing #include
            start = flags.index("-include-pch") - 1
            del flags[start : start + PRECOMPILED_HEADER_WORDS]
        entries += [
            {"directory": entry["directory"], "file": name, "arguments": [*flags, name]} for name in sources
        ]
    folder = build / "lint"
    folder.mkdir(exist_ok=True)
    (folder / "compile_commands.json").write_text(json.dumps(entries))
    return folder


def commands_for(files: list[Path], build: Path) -> list[list[str]]:
    def named(*suffixes: str) -> list[str]:
        return [os.path.relpath(file, SOURCE) for file in files if file.suffix in suffixes]

    llvm = Path(read_cache(build)["CMAKE_C_COMPILER"]).resolve().parent
    tidy = [str(llvm / "clang-tidy"), "--quiet", "-p", str(write_lint_database(build))]
    checks = [
        ([str(llvm / "clang-format"), "--dry-run", "--Werror"], named(".h", ".c", ".cpp")),
        (["black", "--check", "--diff", "--quiet"], named(".py")),
        (["flake8"], named(".py")),
        (
            ["mypy", "--strict", "--cache-dir", str(build / "lint/mypy")],
            [n for n in named(".py") if not is_test(n)],
        ),
        *((tidy, [name]) for name in named(".cpp") if has_its_headers(name, build)),
    ]
    return [command + names for command, names in checks if names]


def has_its_headers(name: str, build: Path) -> bool:
    """The tests of ROCm's large libraries are configured only where those are installed."""
    folder = "tests/rocm/libraries"
    return not name.startswith(folder) or (build / folder).exists()


def is_test(name: str) -> bool:
    return name.endswith("_test.py")


def passes(command: list[str]) -> bool:
    result = subprocess.run(command, cwd=SOURCE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if result.returncode != 0:
        print(f"{Path(command[0]).name} failed:\n{result.stdout.decode(errors='replace')}", flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, help="files or folders; every source by default")
    parser.add_argument("--build", type=Path, default=SOURCE / "build", help="a configured build folder")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()
    for path in [options.build / "compile_commands.json", *options.paths]:
        if not path.exists():
            parser.error(f"{path} does not exist")

    roots = options.paths or [SOURCE / folder for folder in FOLDERS]
    files = sorted(file.resolve() for root in roots for file in [root, *root.rglob("*")] if file.is_file())
    violations = layering.violations(SOURCE / "host")
    for message in violations:
        print(message)
    with ThreadPoolExecutor(options.jobs) as pool:
        results = [not violations, *pool.map(passes, commands_for(files, options.build.resolve()))]
    print(f"lint: {results.count(False)} of {len(results)} checks failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
