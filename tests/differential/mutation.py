"""Deletes and weakens waits and nops, in clang's output and in our kernels, and counts what is caught.

A mutant that passes the static checks is also run, for the run-time checks to see. Only an error counts as
caught: one that draws a warning has survived.
"""

import argparse
import os
import random
import re
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Callable, NamedTuple

from batch import HERE, Tools, Variant

_ROOT = HERE.parents[1]
_OUTCOMES = ["error", "run-time", "warning", "silent"]


class Mutant(NamedTuple):
    origin: str
    place: str
    instruction: str
    change: str
    outcome: str
    context: str

    @property
    def caught(self) -> bool:
        return self.outcome in ("error", "run-time")

    @property
    def kind(self) -> str:
        if "nop" in self.instruction:
            return "nops"
        return "ALU waits" if re.match("s_wait_alu|s_waitcnt_depctr", self.instruction) else "counter waits"


def _mutate(
    tools: Tools, file: Path, share: float, origin: str, name: str, fails: Callable[[Path], bool]
) -> list[Mutant]:
    command = [str(tools.build / "tests/mutate"), str(file), str(share), str(file.parent)]
    mutants = []
    for line in subprocess.check_output(command, text=True).splitlines():
        number, kernel, address, instruction, change, report, context = line.split("\t")
        outcome = report.partition(" ")[0] or "silent"
        if outcome != "error" and fails(file.parent / f"{number}.hsaco"):
            outcome = "run-time"
        mutants.append(Mutant(origin, f"{kernel}, {name}, {address}", instruction, change, outcome, context))
    return mutants


def _mutate_program(tools: Tools, share: float, seed: int, variant: Variant) -> list[Mutant]:
    with TemporaryDirectory(prefix="gcnkit-mutation-") as folder:
        stem = Path(folder) / "program"
        if tools.compile([seed], variant, stem):
            print(f"skipped seed {seed}, {variant}: clang failed")
            return []

        def fails(file: Path) -> bool:
            return "error: " in tools.runner(variant.device, file, stem.with_suffix(".so"), seed).stderr

        if fails(stem.with_suffix(".hsaco")):
            sys.exit(f"seed {seed}, {variant}, has an error before it is mutated")
        origin = "clang -O0" if variant.level == 0 else "clang -O1 to -O3"
        return _mutate(tools, stem.with_suffix(".hsaco"), share, origin, str(variant), fails)


def _mutate_kernel(tools: Tools, share: float, kernel: str, variant: Variant) -> list[Mutant]:
    """The harness keeps its code objects beside the program, so a link to it gets a cache of its own."""
    with TemporaryDirectory(prefix="mutation-", dir=tools.build / "tests") as folder:
        program = Path(folder) / "gcnkit-kernels"
        os.link(tools.build / "bin" / program.name, program)
        command = [str(tools.build / "bin/gcnkit"), "exec", "--arch", variant.target, "--"]
        command += [str(program), kernel, "--wave", str(variant.wave)]
        if (first := subprocess.run(command, capture_output=True, text=True)).returncode != 0:
            sys.exit(first.stdout + first.stderr)
        built = list(Path(folder).glob(".gcnkit-cache/*/*.hsaco"))
        if not built:  # the target lacks what the kernel needs
            return []
        cached = min(built)
        original = Path(shutil.copy(cached, folder))

        def fails(file: Path) -> bool:
            shutil.copy(file, cached)
            return "error: " in subprocess.run(command, capture_output=True, text=True).stderr

        return _mutate(tools, original, share, "asm/", f"{variant.target} wave{variant.wave}", fails)


def _print_row(label: str, mutants: list[Mutant]) -> float:
    counts = Counter(mutant.outcome for mutant in mutants)
    caught = 100 * sum(mutant.caught for mutant in mutants) / len(mutants)
    print(f"{label:<34}{len(mutants):>8}", *(f"{counts[name]:>9}" for name in _OUTCOMES), f"{caught:>6.1f}%")
    return caught


def _parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="of the first program")
    parser.add_argument("--count", type=int, default=26, help="how many random programs")
    parser.add_argument("--builds", type=int, default=10, help="how many builds of our kernels, at most")
    parser.add_argument("--share", type=float, default=0.15, help="of their waits and nops")
    parser.add_argument("--survivors", type=int, default=0, help="list so many, chosen at random")
    parser.add_argument("--at-least", type=float, default=90, help="fail if a smaller percentage is caught")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--build", type=Path, default=_ROOT / "build", help="gcnkit's build folder")
    return parser.parse_args()


def main() -> int:
    options = _parse_options()
    os.environ["DEVICE"] = "emu"  # a mutant may hang a card
    tools = Tools(options.build.resolve(), [], False)
    chance = random.Random(options.seed)
    variants = tools.variants()
    kernels = sorted(source.stem for source in _ROOT.glob("asm/*/*.s"))
    builds = [(kernel, variant) for kernel in kernels for variant in variants if variant.level == 0]
    chance.shuffle(variants)
    chance.shuffle(builds)
    jobs = [partial(_mutate_kernel, tools, options.share, *build) for build in builds[: options.builds]]
    for seed in range(options.seed, options.seed + options.count):
        jobs.append(partial(_mutate_program, tools, options.share, seed, variants[seed % len(variants)]))
    with ThreadPoolExecutor(options.jobs) as pool:
        mutants = [mutant for future in [pool.submit(job) for job in jobs] for mutant in future.result()]
    if not mutants:
        sys.exit("no mutant was made")

    survivors = [mutant for mutant in mutants if not mutant.caught]
    for mutant in chance.sample(survivors, min(options.survivors, len(survivors))):
        print(f"{mutant.place}: {mutant.instruction} -> {mutant.change} ({mutant.outcome})")
        print(f"  {mutant.context}")
    print(f"{'':<34}{'mutants':>8}", *(f"{name:>9}" for name in _OUTCOMES), f"{'caught':>7}")
    for origin, kind in sorted({(mutant.origin, mutant.kind) for mutant in mutants}):
        _print_row(f"{origin}: {kind}", [one for one in mutants if (one.origin, one.kind) == (origin, kind)])
    for label in "clang", "asm/":
        if group := [mutant for mutant in mutants if mutant.origin.startswith(label)]:
            _print_row(label, group)
    return 0 if _print_row("all", mutants) >= options.at_least else 1


if __name__ == "__main__":
    sys.exit(main())
