"""Compares the hazard rules with LLVM's, on seeded random sequences.

LLVM pads each one. gcnkit must find no error in the result, and must notice when any one wait is weakened.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from differences import LAXER, STRICTER, explain
from machine import TARGETS, VARIANTS, Machine

PADDING = re.compile(r"s_nop|s_waitcnt_depctr|s_wait_alu|v_nop|v_mov_b32_e32")
MATRIX = re.compile(r"v_(mfma|smfmac|s?wmma)")
FORMS = [
    line
    for line in Path(__file__).with_name("forms.txt").read_text().splitlines()
    if not line.startswith("#")
]

# (severity, line within the sequence, message)
Report = tuple[str, int, str]


def instantiate(form: str, machine: Machine, rng: random.Random) -> str:
    """Few registers are used, so that most sequences have a dependency."""

    def choose(blank: re.Match[str]) -> str:
        file, count = ("s", machine.wave_size // 32) if blank[1] == "m" else (blank[1], int(blank[2] or 1))
        first = rng.choice([0, 0, 1, 2] if count == 1 else [0, 2] if file == "s" else [0, 0, 2, 64])
        return f"{file}{first}" if count == 1 else f"{file}[{first}:{first + count - 1}]"

    return re.sub(r"\{([vasm])(\d*)\}", choose, form.replace("{vcc}", machine.vcc))


def draw_sequences(machine: Machine, count: int, rng: random.Random) -> tuple[list[list[str]], set[str]]:
    """In machine IR. Each form leads some, and matrix forms often follow each other."""
    forms = FORMS + machine.matrix_forms()
    lines = {form: [instantiate(form, machine, rng) for _ in range(12)] for form in forms}
    translated = machine.translate(sorted({line for some in lines.values() for line in some}))
    choices = {
        form: [translated[line] for line in some if line in translated] for form, some in lines.items()
    }
    usable = [form for form in forms if choices[form]]
    matrix = [form for form in usable if MATRIX.match(form)]
    others = [form for form in usable if form not in matrix]
    sequences = []
    for number in range(max(count, len(usable))):
        first = usable[number % len(usable)]
        share = 0.4 if first in matrix else 0.1 if matrix else 0
        length = rng.choice([2, 3, 4, 7] if machine.is_rdna else [1, 1, 2, 3])
        rest = [rng.choice(matrix if rng.random() < share else others) for _ in range(length)]
        rest[0] = first if rng.random() < 0.15 else rest[0]
        sequences.append([rng.choice(choices[form]) for form in [first, *rest]])
    return sequences, set(usable)


def weakened(sequence: list[str], place: int) -> list[str]:
    nop = re.fullmatch(r"s_nop ([1-9]\d*)", sequence[place])
    return [*sequence[:place], f"s_nop {int(nop[1]) - 1}" if nop else "", *sequence[place + 1 :]]


def check(gcnkit: Path, machine: Machine, sequences: list[list[str]]) -> dict[int, set[Report]]:
    """Each sequence is one path of a single kernel, which is marked as the compiled code that it is."""
    lines = ['.ident "clang version 22"', ".text", ".globl k", ".p2align 8", ".type k,@function", "k:"]
    owners = {}
    for number, sequence in enumerate(sequences):
        lines.append(f"s_cbranch_scc1 .L{number}")
        owners.update({len(lines) + 1 + place: (number, place) for place in range(len(sequence))})
        lines += [*sequence, "s_endpgm", f".L{number}:"]
    unified = machine.target in TARGETS[4:7]
    lines += ["s_endpgm", ".rodata", ".p2align 6", ".amdhsa_kernel k", ".amdhsa_next_free_sgpr 32"]
    lines += [
        ".amdhsa_next_free_vgpr 256",
        ".amdhsa_accum_offset 128" if unified else "",
        ".end_amdhsa_kernel",
    ]
    lines += [".amdgpu_metadata", "amdhsa.version: [1, 2]", "amdhsa.kernels:"]
    lines += [
        "- {.name: k, .symbol: k.kd, .kernarg_segment_size: 0, .kernarg_segment_align: 8, .sgpr_count: 32, "
        ".group_segment_fixed_size: 0, .private_segment_fixed_size: 0, .max_flat_workgroup_size: 64, "
        f".vgpr_count: 256, .wavefront_size: {machine.wave_size}}}",
        ".end_amdgpu_metadata\n",
    ]
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "sequences.s")
        source.write_text("\n".join(lines))
        command = [str(gcnkit), "check", str(source), "--arch", machine.target, "--json", "--pedantic"]
        result = subprocess.run(
            command + ["--wave64"] * (machine.wave_size == 64), capture_output=True, text=True
        )
    if result.returncode not in (0, 1):
        raise RuntimeError(result.stderr[:2000])
    reports = defaultdict(set)
    for report in (json.loads(line) for line in result.stdout.splitlines() if '"hazard-' in line):
        number, place = owners[report["place"]["lines"][0]["line"]]
        reports[number].add((report["severity"], place, report["message"]))
    return reports


def marked(sequence: list[str], place: int) -> str:
    return " | ".join(f">> {line}" if index == place else line for index, line in enumerate(sequence))


def compare(gcnkit: Path, machine: Machine, sequences: list[list[str]], tally: Counter[str]) -> list[str]:
    """Returns the differences that have no stated reason."""
    # On RDNA 3, LLVM waits after a write without looking for a read, so each sequence ends by reading.
    readers = [f"v_not_b32 v200, {sgpr}" for sgpr in "s0 s1 s2 s3 vcc_lo vcc_hi".split()]
    padded = [lines + readers * (machine.target == "gfx1100") for lines in machine.pad(sequences)]
    waits = [
        (n, place)
        for n, lines in enumerate(padded)
        for place, line in enumerate(lines)
        if PADDING.match(line)
    ]
    reports = check(gcnkit, machine, padded + [weakened(padded[number], place) for number, place in waits])
    unexplained = []

    def record(kind: str, reasons: dict[str, tuple[str, str]], text: str) -> None:
        reason = explain(reasons, machine.target, text)
        tally[f"{kind}: {reason}"] += 1
        if reason is None:
            unexplained.append(f"{machine.target} wave{machine.wave_size} is {kind}: {text}")

    for number, sequence in enumerate(padded):
        tally["sequences"] += 1
        for severity, place, _ in reports[number]:
            if severity == "error":
                record("stricter", STRICTER, marked(sequence, place))
    for mutant, (number, place) in enumerate(waits, len(padded)):
        new = reports[mutant] - reports[number]
        if new:
            tally[f"weakened waits that give {'an error' if min(new)[0] == 'error' else 'a warning'}"] += 1
        else:
            record("laxer", LAXER, marked(padded[number], place))
    return unexplained


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--llvm", type=Path, required=True, help="the folder with llc and llvm-mc")
    parser.add_argument("--arch", nargs="+", default=TARGETS)
    parser.add_argument("--count", type=int, default=300, help="sequences for each target and wave size")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()

    tally: Counter[str] = Counter()
    problems = []
    unused = set(FORMS) if arguments.arch == TARGETS else set()
    for target, wave_size in VARIANTS:
        if target not in arguments.arch:
            continue
        machine = Machine(arguments.llvm, target, wave_size)
        sequences, used = draw_sequences(machine, arguments.count, random.Random(arguments.seed))
        unused -= used
        tally["matrix forms"] += sum(bool(MATRIX.match(form)) for form in used)
        problems += compare(arguments.build / "bin/gcnkit", machine, sequences, tally)
    problems += [f"no target assembles {form}" for form in unused]
    print(*problems, *(f"{count:7} {what}" for what, count in sorted(tally.items())), sep="\n")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
