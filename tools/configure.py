"""Installs what a goal needs and configures the build folder. The Makefile runs it through prepare.sh."""

import argparse
import re
import subprocess
import sys
from pathlib import Path

from toolchain import PREFERRED_LLVM, Llvm, Machine, SetUpError, version_to_install

SOURCE = Path(__file__).resolve().parent.parent


def install(packages: list[str]) -> None:
    subprocess.run(["sh", str(SOURCE / "tools/install.sh"), *packages], check=True)


def llvm_from_apt(machine: Machine) -> Llvm:
    install([])
    search = ["apt-cache", "search", "--names-only", "^llvm-[0-9]+-dev$"]
    return machine.debian_llvm(version_to_install(subprocess.check_output(search, text=True)))


def read_cache(build: Path) -> dict[str, str]:
    cache = build / "CMakeCache.txt"
    text = cache.read_text(errors="surrogateescape") if cache.exists() else ""
    return dict(re.findall(r"^(\w+):\w+=(.*)$", text, re.MULTILINE))


def cmake_arguments(machine: Machine, llvm: Llvm, chosen: bool, cache: dict[str, str]) -> list[str]:
    """Keeps the user's own cache entries, unless the compiler or the source folder has changed."""
    arguments = [
        f"-DLLVM_DIR={llvm.cmake_folder}",
        f"-DGCNKIT_CLANG={llvm.clang if chosen else machine.kernel_clang()}",
        f"-DGCNKIT_HIP_INCLUDE_DIR={machine.hip_headers()}",
        "-UGCNKIT_ROCM_LIBRARY",  # found again, beside the headers
    ]
    same_source = Path(cache.get("CMAKE_HOME_DIRECTORY", "/")).resolve() == SOURCE
    same_compiler = Path(cache.get("CMAKE_C_COMPILER", "/")).resolve() == llvm.clang.resolve()
    if same_source and same_compiler and cache.get("CMAKE_GENERATOR") == "Ninja":
        return arguments
    return ["--fresh", f"-DCMAKE_C_COMPILER={llvm.clang}", f"-DCMAKE_CXX_COMPILER={llvm.clang}++", *arguments]


def configure(goal: str, build: Path, llvm_choice: str, definitions: list[str], may_install: bool) -> None:
    if build.resolve() == SOURCE:
        raise SetUpError("BUILD must not be the source folder")
    machine = Machine()
    llvm = machine.build_llvm(llvm_choice) or (
        llvm_from_apt(machine) if may_install else machine.debian_llvm(PREFERRED_LLVM)
    )
    if missing := machine.missing_packages(goal, llvm):
        if not may_install:
            raise SetUpError(f"install these Debian packages, or their equivalents: {' '.join(missing)}")
        install(missing)
    arguments = cmake_arguments(machine, llvm, bool(llvm_choice), read_cache(build))
    arguments += [f"-D{definition}" for definition in definitions]
    print(
        f"gcnkit: configuring {build} with {llvm.prefix} and HIP from {machine.hip_headers()}",
        file=sys.stderr,
    )
    command = ["cmake", "-S", str(SOURCE), "-B", str(build), "-G", "Ninja", *arguments]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "goal",
        choices=["build", "bench", "lint", "test", "test-libraries", "fuzz", "test-package"],
    )
    parser.add_argument("--build", type=Path, default=SOURCE / "build")
    parser.add_argument("--llvm", default="", help="a Debian version, or an installation's folder")
    parser.add_argument("--werror", default="", help="ON or OFF")
    parser.add_argument("--define", action="append", default=[], help="NAME=VALUE, for CMake's cache")
    parser.add_argument("--no-install", action="store_true", help="only name the packages that are missing")
    options = parser.parse_args()
    if options.werror:
        options.define.append(f"GCNKIT_WERROR={options.werror}")
    try:
        configure(options.goal, options.build, options.llvm, options.define, not options.no_install)
    except SetUpError as error:
        print(f"gcnkit: {error}", file=sys.stderr)
        return 2
    except subprocess.CalledProcessError:
        return 2  # the command has said why
    return 0


if __name__ == "__main__":
    sys.exit(main())
