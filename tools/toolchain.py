"""Finds the LLVM, HIP and other packages that gcnkit is built with."""

import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

OLDEST_LLVM = 19
PREFERRED_LLVM = 22

# Each Debian package, and a file of it below a prefix. LLVM's static libraries need zlib and zstd.
BUILD_LIBRARIES = {
    "libcli11-dev": "include/CLI/CLI.hpp",
    "libfmt-dev": "include/fmt/core.h",
    "libgmock-dev": "include/gmock/gmock.h",
    "libgtest-dev": "include/gtest/gtest.h",
    "librapidcheck-dev": "include/rapidcheck.h",
    "libzstd-dev": "include/zstd.h",
    "zlib1g-dev": "include/zlib.h",
}
BENCH_LIBRARIES = {
    "libbenchmark-dev": "include/benchmark/benchmark.h",
    "libopenblas-dev": "include/**/openblas_config.h",
}
# ROCm's own compiler and libraries, which test the emulator with code that we did not write.
ROCM_FOR_TESTS = {"hipcc": "bin/hipcc", "librocrand-dev": "include/rocrand/rocrand.h"}
LIBRARIES_OF_GOAL = {
    "bench": BENCH_LIBRARIES,
    "lint": BENCH_LIBRARIES | ROCM_FOR_TESTS,  # the benchmarks and tests are linted too
    "test": ROCM_FOR_TESTS,
    "test-libraries": ROCM_FOR_TESTS
    | {"librocprim-dev": "include/rocprim/rocprim.hpp", "librocsparse-dev": "include/rocsparse/rocsparse.h"},
}
# The tutorial, and the tests of what other projects build, use the system's own compiler.
BUILD_PROGRAMS = {"cmake": "cmake", "g++": "c++", "ninja-build": "ninja"}
PROGRAMS_OF_GOAL = {
    "lint": {"black": "black", "flake8": "flake8", "mypy": "mypy"},
    "test-package": {
        "ccache": "ccache",
        "git": "git",
        "man-db": "man",
        "qemu-user": "qemu-x86_64",
        "zsh": "zsh",
    },
}


class SetUpError(Exception):
    """Something that only the user can mend."""


@dataclass(frozen=True)
class Llvm:
    prefix: Path
    version: int

    @property
    def clang(self) -> Path:
        return self.prefix / "bin/clang"

    @property
    def cmake_folder(self) -> Path:
        return self.prefix / "lib/cmake/llvm"

    def missing_packages(self, lint: bool = False) -> list[str]:
        files = {"clang": "bin/clang++", "lld": "bin/ld.lld", "llvm": "lib/libLLVMAMDGPUDisassembler.a"}
        if lint:
            files |= {"clang-format": "bin/clang-format", "clang-tidy": "bin/clang-tidy"}
        return [
            f"{name}-{self.version}" + ("-dev" if name == "llvm" else "")
            for name, file in files.items()
            if not (self.prefix / file).exists()
        ]

    def assembles(self) -> bool:
        return self.clang.exists() and (self.prefix / "bin/ld.lld").exists()


def llvm_at(prefix: Path) -> Llvm:
    """The version is 0 where there is no clang."""
    folders = [folder.name.partition(".")[0] for folder in prefix.glob("lib/clang/*")]
    return Llvm(prefix, max((int(name) for name in folders if name.isdigit()), default=0))


def version_to_install(apt_listing: str) -> int:
    """The preferred version if apt has it, or else the nearest below, or else the nearest above."""
    offered = {int(found) for found in re.findall(r"^llvm-(\d+)-dev\b", apt_listing, re.MULTILINE)}
    usable = [version for version in offered if version >= OLDEST_LLVM]
    if not usable:
        raise SetUpError(
            f"apt offers no LLVM {OLDEST_LLVM} or newer. Install one, and set LLVM to its folder"
        )
    return min(usable, key=lambda version: (version > PREFERRED_LLVM, abs(version - PREFERRED_LLVM)))


@dataclass(frozen=True)
class Machine:
    root: Path = Path("/")

    @property
    def rocm(self) -> Path:
        return Path(os.environ.get("ROCM_PATH") or self.root / "opt/rocm").absolute()

    def prefixes(self) -> list[Path]:
        chosen = [Path(folder) for folder in os.environ.get("CMAKE_PREFIX_PATH", "").split(":") if folder]
        return [*chosen, self.root / "usr/local", self.root / "usr"]

    def debian_llvm(self, version: int) -> Llvm:
        return Llvm(self.root / f"usr/lib/llvm-{version}", version)

    def llvms(self) -> list[Llvm]:
        """Newest first."""
        folders = [
            *self.root.glob("usr/lib/llvm-*"),
            self.rocm / "lib/llvm",
            self.rocm / "llvm",
            *self.prefixes(),
        ]
        found = [llvm for llvm in map(llvm_at, folders) if llvm.version >= OLDEST_LLVM]
        return sorted(found, key=lambda llvm: -llvm.version)

    def build_llvm(self, choice: str) -> Llvm | None:
        """The chosen version or folder, or else the newest that is complete."""
        if not choice:
            return next((llvm for llvm in self.llvms() if not llvm.missing_packages()), None)
        llvm = self.debian_llvm(int(choice)) if choice.isdigit() else llvm_at(Path(choice).absolute())
        if llvm.version < OLDEST_LLVM:
            raise SetUpError(f"LLVM={choice} is not clang {OLDEST_LLVM} or newer")
        return llvm

    def kernel_clang(self) -> Path:
        """The newest knows the most targets. It needs no development libraries, which ROCm seldom has."""
        return next(llvm.clang for llvm in self.llvms() if llvm.assembles())

    def hip_headers(self) -> Path | None:
        folders = [prefix / "include" for prefix in [self.rocm, *self.prefixes()]]
        found = next((folder for folder in folders if (folder / "hip/hip_runtime_api.h").exists()), None)
        if os.environ.get("ROCM_PATH") and found != folders[0]:
            raise SetUpError(f"ROCM_PATH is {self.rocm}, which has no include/hip/hip_runtime_api.h")
        return found

    def missing_packages(self, goal: str, llvm: Llvm) -> list[str]:
        lint = goal == "lint"
        missing = llvm.missing_packages(lint)
        if missing and llvm != self.debian_llvm(llvm.version):
            raise SetUpError(
                f"{llvm.prefix} lacks what Debian calls {', '.join(missing)}. Set LLVM={PREFERRED_LLVM}"
            )
        programs = BUILD_PROGRAMS | PROGRAMS_OF_GOAL.get(goal, {})
        missing += [package for package, program in programs.items() if not shutil.which(program)]
        for package, pattern in (BUILD_LIBRARIES | LIBRARIES_OF_GOAL.get(goal, {})).items():
            if not any(any(prefix.glob(pattern)) for prefix in [*self.prefixes(), self.rocm]):
                missing.append(package)
        if goal == "test" and not (llvm.prefix / "bin/clang-offload-bundler").exists():
            missing.append(f"clang-tools-{llvm.version}")
        sanitized = goal == "fuzz" or os.environ.get("SANITIZE")
        if sanitized and not any(llvm.prefix.glob("lib/clang/*/lib/*/libclang_rt.asan*")):
            missing.append(f"libclang-rt-{llvm.version}-dev")
        return missing if self.hip_headers() else [*missing, "libamdhip64-dev"]
