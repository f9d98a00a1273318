"""Builds some programs as one translation unit, for the GPU and for the host, and runs both."""

import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from signal import Signals
from tempfile import TemporaryDirectory
from typing import NamedTuple

from programs import translation_unit

HERE = Path(__file__).resolve().parent
LEVELS = range(4)

# Each operation rounds as it is written, and keeps denormals, which gfx803 would flush.
_BOTH = ["-w", "-I", str(HERE), "-ffreestanding", "-ffp-contract=off", "-fno-math-errno"]
_BOTH += ["-Xclang", "-ffloat16-excess-precision=none", "-fdenormal-fp-math=ieee"]
_GPU = ["--target=amdgcn-amd-amdhsa", "-nogpulib", "-munsafe-fp-atomics"]
_GPU += ["-Xclang", "-fdenormal-fp-math-f32=ieee"]
# HIP's default stack is too small for recursion at -O0, and HIP 5.2 has no call to raise it.
_GPU += ["-mllvm", "-amdgpu-assume-external-call-stack-size=8192"]
_HOST = ["-O0", "-shared", "-fPIC", "-fuse-ld=lld", "-lm"]
_SANITIZE = ["-fsanitize=undefined", "-fsanitize-trap=undefined"]
# The host's work-items are coroutines, and a sanitized runner always says this of them.
_ASAN_NOTICE = re.compile(r"==\d+==WARNING: ASan doesn't fully support makecontext.*\n")


class Variant(NamedTuple):
    device: int
    target: str
    wave: int
    level: int

    def __str__(self) -> str:
        return f"{self.target} wave{self.wave} -O{self.level}"


class Failure(NamedTuple):
    seed: int
    variant: Variant
    reason: str
    skipped: bool = False  # clang crashed, which says nothing about the emulator


@dataclass(frozen=True)
class Tools:
    build: Path
    gpu_flags: list[str]
    sanitize: bool

    @property
    def clang(self) -> str:
        cache = (self.build / "CMakeCache.txt").read_text()
        return os.environ.get("GCNKIT_CLANG") or re.findall(r"^CMAKE_C_COMPILER:\w+=(.*)", cache, re.M)[0]

    def runner(self, *arguments: object) -> "subprocess.CompletedProcess[str]":
        """Under `gcnkit exec`, with the choice of device and targets that the other HIP tests have."""
        device, arch = os.environ.get("DEVICE") or "auto", os.environ.get("GCNKIT_ARCH") or "all"
        launch = [self.build / "bin/gcnkit", "exec", "--device", device, "--arch", arch, "--"]
        return _run(*launch, self.build / "tests/differential_runner", *arguments)

    def variants(self) -> list[Variant]:
        result = self.runner()
        if result.returncode != 0:
            sys.exit(result.stderr.strip())
        return [
            Variant(int(device), target, int(wave), level)
            for level in LEVELS
            for device, target, wave in map(str.split, result.stdout.splitlines())
        ]

    def compile(self, seeds: list[int], variant: Variant, stem: Path) -> str:
        """Writes STEM.c, STEM.hsaco and STEM.so. Returns clang's complaint, if it has one."""
        source = stem.with_suffix(".c")
        source.write_text(translation_unit(seeds))
        wave = "-mwavefrontsize64" if variant.wave == 64 else "-mno-wavefrontsize64"
        # In version 5, clang 22 has a function on gfx803 read its apertures through a null pointer.
        version = f"-mcode-object-version={4 if variant.target == 'gfx803' else 5}"
        gpu = [*_GPU, f"-mcpu={variant.target}", wave, version, f"-O{variant.level}", *self.gpu_flags]
        for suffix, flags in (".hsaco", gpu), (".so", _HOST + _SANITIZE * self.sanitize):
            flags = [*_BOTH, *flags, "-fno-crash-diagnostics"]
            result = _run(self.clang, source, *flags, "-o", stem.with_suffix(suffix))
            if result.returncode != 0:
                return f"clang failed to make the {suffix}:\n{result.stderr}"
        return ""


def _run(*command: object) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, errors="replace")


def _first_mismatch(seed: int, mismatches: list[str]) -> str:
    """The one that comes first in the source, which the others may only follow from."""
    lines = translation_unit([seed]).splitlines()

    def line_of(mismatch: str) -> int:
        output = mismatch.split()[0]
        array, slot = re.split(r"[\[\]]", output)[:2]
        # An element of a vector or an array is stored under the first one's number.
        for first in range(int(slot), -1, -1):
            pattern = re.compile(rf"{re.escape(array)}(\[| \+ ){first}\b")
            for number, line in enumerate(lines, 1):
                if pattern.search(line):
                    return number
        return len(lines)

    first = min(mismatches, key=line_of)
    return f"{first}\nline {line_of(first)}: {lines[line_of(first) - 1].strip()[:400]}"


def _ending(status: int) -> str:
    return f"the runner was killed by {Signals(-status).name}" if status < 0 else f"exit status {status}"


def _execute(tools: Tools, seeds: list[int], variant: Variant, stem: Path) -> list[Failure]:
    result = tools.runner(variant.device, stem.with_suffix(".hsaco"), stem.with_suffix(".so"), *seeds)
    reports: dict[int, list[str]] = {seed: [] for seed in seeds}
    for line in result.stdout.splitlines():
        seed, _, report = line.partition(": ")
        reports[int(seed)].append(report)
    done = [seed for seed in seeds if "done" in reports[seed]]
    failures = [Failure(s, variant, _first_mismatch(s, reports[s][:-1])) for s in done if len(reports[s]) > 1]
    if result.returncode == 0 and not _ASAN_NOTICE.sub("", result.stderr) and done == seeds:
        return failures

    # A compiler's correct code must draw no diagnostic either, not even a warning.
    if len(seeds) == 1:
        return [Failure(seeds[0], variant, f"{result.stderr}{_ending(result.returncode)}")]
    cut = len(done) if 0 < len(done) < len(seeds) else 1 if not done else len(seeds) // 2
    return _execute(tools, seeds[:cut], variant, stem) + _execute(tools, seeds[cut:], variant, stem)


def test_batch(tools: Tools, seeds: list[int], variant: Variant) -> list[Failure]:
    with TemporaryDirectory(prefix="gcnkit-differential-") as folder:
        stem = Path(folder) / "programs"
        complaint = tools.compile(seeds, variant, stem)
        if not complaint:
            return _execute(tools, seeds, variant, stem)
    if crash := re.search(r"Running pass '[^']*' on function '@program(\d+).*", complaint):
        rest = [seed for seed in seeds if seed != int(crash[1])]
        skipped = Failure(int(crash[1]), variant, f"clang crashed: {crash[0]}", skipped=True)
        return [skipped, *(test_batch(tools, rest, variant) if rest else [])]
    if len(seeds) == 1:
        return [Failure(seeds[0], variant, complaint[:1000])]
    half = len(seeds) // 2
    return test_batch(tools, seeds[:half], variant) + test_batch(tools, seeds[half:], variant)
