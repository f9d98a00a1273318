"""Compiles builtins.c for every target and wave size. The result must pass the checker."""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from machine import VARIANTS

# RDNA 2's manual forbids v_permlane straight after v_cmpx, and clang 22 emits that.
EXPECTED_WARNINGS = {"gfx1030": {"hazard-permlane"}}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--clang", required=True)
    parser.add_argument("--levels", nargs="+", default=["2"], help="of optimisation")
    parser.add_argument("--keep", type=Path, help="a folder for the code objects")
    arguments = parser.parse_args()

    failed = False
    with tempfile.TemporaryDirectory() as scratch:
        for target, wave_size in VARIANTS:
            for level in arguments.levels:
                output = Path(arguments.keep or scratch, f"{target}-w{wave_size}-O{level}.hsaco")
                options = [f"-mcpu={target}", f"-O{level}", f"-DWAVE={wave_size}"]
                options += ["-mwavefrontsize64"] * (wave_size == 64)
                options += [
                    "--target=amdgcn-amd-amdhsa",
                    "-nogpulib",
                    "-fno-math-errno",
                    "-mcode-object-version=5",
                ]
                source = Path(__file__).with_name("builtins.c")
                subprocess.run([arguments.clang, *options, source, "-o", output], check=True)
                result = subprocess.run(
                    [arguments.build / "bin/gcnkit", "check", output], capture_output=True, text=True
                )
                print(f"{output.stem}: {result.stdout}", end="")
                rules = set(re.findall(r"\[(hazard-.*)\]", result.stderr))
                if result.returncode != 0 or rules - EXPECTED_WARNINGS.get(target, set()):
                    print(result.stderr)
                    failed = True
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
