"""Random C programs, built by clang for each GPU target, must agree bit for bit with the same C on the host.

The seeds are dealt out in turn to the variants: each target, wave size and optimisation level.
"""

import argparse
import os
import shlex
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path

from batch import HERE, LEVELS, Failure, Tools, Variant, test_batch

_BATCH_SIZE = 64
_MOST_REPORTS = 20


def _parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="of the first program")
    parser.add_argument("--count", type=int, default=312, help="how many programs")
    parser.add_argument("--target", help="only this one")
    parser.add_argument("--wave", type=int, choices=[32, 64], help="only this size")
    parser.add_argument("--level", type=int, choices=LEVELS, help="only this optimisation level")
    parser.add_argument("--gpu-flag", action="append", default=[], help="for clang, as --gpu-flag=-Os")
    parser.add_argument("--sanitize", action="store_true", help="trap undefined behaviour on the host")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--build", type=Path, default=HERE.parents[1] / "build", help="gcnkit's build folder")
    options = parser.parse_args()
    if options.seed < 0 or options.count < 1 or options.jobs < 1:
        parser.error("--seed cannot be negative, and --count and --jobs must be positive")
    if not (options.build / "tests/differential_runner").exists():
        parser.error(f"{options.build} has no tests/differential_runner; run `make build`")
    return options


def _find_variants(tools: Tools, options: argparse.Namespace) -> list[Variant]:
    variants = tools.variants()
    for name in "target", "wave", "level":
        if (wanted := getattr(options, name)) is not None:
            variants = [variant for variant in variants if getattr(variant, name) == wanted]
            if not variants:
                sys.exit(f"no device has {name} {wanted}")
    return variants


def _report(tools: Tools, failure: Failure) -> None:
    seed, variant, reason, _ = failure
    stem = (
        tools.build / f"tests/differential/failures/{seed}-{variant.target}-{variant.wave}-O{variant.level}"
    )
    stem.parent.mkdir(parents=True, exist_ok=True)
    tools.compile([seed], variant, stem)
    command = ["python3", str(HERE / "run.py"), f"--build={tools.build}", f"--seed={seed}", "--count=1"]
    command += [f"--target={variant.target}", f"--wave={variant.wave}", f"--level={variant.level}"]
    command += [f"--gpu-flag={flag}" for flag in tools.gpu_flags] + ["--sanitize"] * tools.sanitize
    details = f"{reason}\nsource: {stem}.c, with its builds beside it\nrepeat: {shlex.join(command)}"
    print(f"FAILED seed {seed}, {variant}\n{textwrap.indent(details, '  ')}", flush=True)


def main() -> int:
    options = _parse_options()
    tools = Tools(options.build.resolve(), options.gpu_flag, options.sanitize)
    variants = _find_variants(tools, options)
    seeds = range(options.seed, options.seed + options.count)
    batches = []
    for turn, variant in enumerate(variants):
        dealt = [seed for seed in seeds if seed % len(variants) == turn]
        batches += [(dealt[at : at + _BATCH_SIZE], variant) for at in range(0, len(dealt), _BATCH_SIZE)]

    failed = skipped = 0
    with ThreadPoolExecutor(options.jobs) as pool:
        for failure in chain.from_iterable(pool.map(lambda batch: test_batch(tools, *batch), batches)):
            skipped += failure.skipped
            failed += not failure.skipped
            if failure.skipped or failed > _MOST_REPORTS:
                verdict = "SKIPPED" if failure.skipped else "FAILED"
                print(
                    f"{verdict} seed {failure.seed}, {failure.variant}: {failure.reason.splitlines()[0]}",
                    flush=True,
                )
            else:
                _report(tools, failure)
    used = {variant for _, variant in batches}
    targets = ", ".join(dict.fromkeys(variant.target for variant in variants if variant in used))
    print(f"seeds {seeds[0]} to {seeds[-1]}, over {len(used)} variants of {targets}")
    passed = len(seeds) - failed - skipped
    print(f"differential: {passed} passed, {failed} failed, {skipped} skipped")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main())
