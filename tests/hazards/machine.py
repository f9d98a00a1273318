"""Gives sequences of instructions to LLVM's hazard passes, which read only its machine IR."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

TARGETS = "gfx803 gfx900 gfx906 gfx908 gfx90a gfx942 gfx950 gfx1030 gfx1100 gfx1201".split()
VARIANTS = [
    (target, size) for target in TARGETS for size in ([32, 64] if target.startswith("gfx1") else [64])
]

# What turns the name of an encoded instruction into that of the pseudo-instruction which the passes know.
PSEUDO_NAMES = [
    (r"(MFMA.*)_gfx\w+_vcd$", r"\1_vgprcd_e64"),
    (r"(MFMA.*?|SMFMAC.*?|ACCVGPR_\w+?_B32)_(vi|gfx\w+)$", r"\1_e64"),
    (r"(V_CMPX\w+)_e32_gfx1\d$", r"\1_nosdst_e32"),
    (r"_(vi|gfx\d+a?)$", ""),
    (r"(V_WMMA.*)_twoaddr", r"\1_threeaddr"),
    (r"S_LOAD_B32", "S_LOAD_DWORD"),
    (r"DOT2ACC", "DOT2C"),
    (r"(V_ACCVGPR_(READ|WRITE))$", r"\1_B32_e64"),
    (r"(READLANE_B32|WRITELANE_B32|READFIRSTLANE_B32)_e\d+$", r"\1"),
    (r"(V_DOT\w+|V_PK_\w+)_e64$", r"\1"),
    (r"(V_(FMA_F\d+|DIV_\w+_F32|ADD_I16|CVT_\w+_FP[48]_F32|PERMLANE16_B32))$", r"\1_e64"),
    (r"V_ADDC_CO_U32|V_ADD_CO_CI_U32", "V_ADDC_U32"),
]
IMPLICIT_OPERANDS = [
    (r"^V_|^BUFFER|^FLAT|^GLOBAL|^DS_|^S_SENDMSG", "implicit $exec"),
    (r"^V_|^S_[SG]ETREG", "implicit $mode"),
    (r"^S_SETREG", "implicit-def $mode"),
    (r"^V_CMPX", "implicit-def $exec"),
    (r"^V_CMPX?_EQ_U32_e32", "implicit-def $vcc"),
    (r"^V_CNDMASK_B32_e32|^V_DIV_FMAS", "implicit $vcc"),
    (r"^DS_(?!.*gfx9)|_LDS_|^S_MOVREL|^S_SENDMSG", "implicit $m0"),
    (r"^FLAT", "implicit $flat_scr"),
]
RESULT_COUNTS = [
    (r"STORE|DS_WRITE|_LDS_|^V_CMP.*e32|^S_SETREG|^S_SENDMSG", 0),
    (r"SWAP|ADDC|DIV_SCALE", 2),
    ("", 1),
]


@dataclass(frozen=True)
class Machine:
    llvm: Path
    target: str
    wave_size: int

    @property
    def vcc(self) -> str:
        return "vcc" if self.wave_size == 64 else "vcc_lo"

    @property
    def is_rdna(self) -> bool:
        return self.target.startswith("gfx1")

    def run(self, tool: str, text: str, *options: str) -> subprocess.CompletedProcess[str]:
        features = f"-mattr=+wavefrontsize{self.wave_size},-xnack"
        triple = "-mtriple=amdgcn" if tool == "llc" else "-triple=amdgcn"
        command = [str(self.llvm / tool), triple, f"-mcpu={self.target}", features, *options]
        return subprocess.run(command, input=text, capture_output=True, text=True)

    def matrix_forms(self) -> list[str]:
        """Every matrix instruction of the target, found by disassembling each packed-math opcode."""
        sources = 256 | 256 << 9 | 256 << 18
        encodings = [(0xD3800000, sources), (0xD3808000, sources), (0xCC004000, sources | 3 << 27)]
        words = [(first | opcode << 16, second) for opcode in range(128) for first, second in encodings]
        text = "".join(f"[{' '.join(map(hex, (a | b << 32).to_bytes(8, 'little')))}]\n" for a, b in words)
        lines = re.findall(
            r"v_(?:mfma|smfmac|s?wmma)\w+x\w+ .*", self.run("llvm-mc", text, "-disassemble").stdout
        )

        def blank(register: re.Match[str]) -> str:
            return f"{{{register[1]}{int(register[2]) + 1 if register[2] else ''}}}"

        return sorted({re.sub(r"\b([va])(?:0|\[0:(\d+)\])", blank, line) for line in lines})

    def translate(self, lines: list[str]) -> dict[str, str]:
        """The machine IR of each line that the target can assemble."""
        result = self.run("llvm-mc", "\n".join(lines), "-show-inst")
        refused = {int(number) for number in re.findall(r"^<stdin>:(\d+):\d+: error", result.stderr, re.M)}
        accepted = [line for number, line in enumerate(lines, 1) if number not in refused]
        listings = result.stdout.split("<MCInst #")[1:]
        return {line: self.machine_ir(listing) for line, listing in zip(accepted, listings, strict=True)}

    def machine_ir(self, listing: str) -> str:
        name = listing.split()[1].rstrip(">")
        for pattern, replacement in PSEUDO_NAMES:
            name = re.sub(pattern, replacement, name)
        operands = [
            f"${value.lower().split('_gfx')[0]}" if kind == "Reg" else value
            for kind, value in re.findall(r"<MCOperand (Reg|Imm):([^>]+)>", listing)
        ]
        if name.startswith("DS_") and "ADDTID" not in name and self.target != "gfx803":
            name += "_gfx9"  # the form that does not read M0
        if name.endswith("_dpp") and self.is_rdna:
            operands.pop()  # fetch-inactive, which only the encoded form has
        operands += [text for pattern, text in IMPLICIT_OPERANDS if re.search(pattern, name)]
        count = next(count for pattern, count in RESULT_COUNTS if re.search(pattern, name))
        return f"{', '.join(operands[:count])}{' = ' if count else ''}{name} {', '.join(operands[count:])}"

    def pad(self, sequences: list[list[str]]) -> list[list[str]]:
        """Takes machine IR, and gives assembly with all that LLVM inserts."""
        functions = "".join(
            f"  define amdgpu_cs void @f{n}() {{ ret void }}\n" for n in range(len(sequences))
        )
        bodies = "".join(
            f"---\nname: f{n}\nbody: |\n  bb.0:\n"
            + "".join(f"    {line}\n" for line in [*lines, "S_ENDPGM 0"])
            for n, lines in enumerate(sequences)
        )
        options = [
            "-x=mir",
            "-start-before=post-RA-hazard-rec",
            "-amdgpu-enable-delay-alu=0",
            "-asm-verbose=0",
        ]
        result = self.run("llc", f"--- |\n{functions}{bodies}", *options)
        if result.returncode != 0:
            raise RuntimeError(f"llc failed for {self.target}:\n{result.stderr}")
        found = re.findall(r"^f\d+:\n(.*?)\ts_endpgm", result.stdout, re.M | re.S)
        return [[line.strip() for line in body.splitlines()] for body in found]
