"""Where gcnkit departs from LLVM 22 on purpose. docs/hazards.md gives the reasons."""

import re

REST = r"[^|]*\| "  # of a line
LINE = rf"\w{REST}"

# Each is a target and a pattern over the sequence, whose lines are joined by ` | `. `>>` stands before the
# instruction that gcnkit reports, or in place of the wait that it does not miss.
STRICTER: dict[str, tuple[str, str]] = {
    "store data with a scalar offset": ("gfx942|gfx950", r"buffer_store_dwordx4 [^|]*, s\d+ offen \| >> v_"),
    "LLVM stops looking at 19 wait states": ("gfx950", r"s_nop 15 \| s_nop 2 \| >> v_s?mfma"),
    "a load to LDS is a memory instruction too": (
        "gfx908",
        rf"v_accvgpr_{REST}({LINE})?>> buffer_load[^|]* lds",
    ),
}
LAXER: dict[str, tuple[str, str]] = {
    "EXEC before a memory instruction": ("gfx[89].*", r"v_cmpx.*>> s_nop \d \| (buffer|flat|global)_"),
    "a load before DPP": ("gfx[89].*", rf"(ds_read|buffer_load){REST}({LINE})?>> s_nop \d \| \w+_dpp"),
    "packed math taken for op_sel": ("gfx942|gfx950", rf"v_(pk_|dot){REST}>> s_nop 0"),
    "a load to LDS taken for a VALU": ("gfx942|gfx950", r">> s_nop 0 \| buffer_load[^|]* lds"),
    "two writes of one AGPR": (
        "gfx908",
        rf"v_accvgpr_write{REST}({LINE}){{0,2}}>> s_nop \d \| v_accvgpr_write",
    ),
    "one MFMA is taken for another": ("gfx908", rf"v_mfma.*v_mfma{REST}({LINE})*>> s_nop"),
    "already reported at a load to LDS": ("gfx908", rf"v_accvgpr_{REST}buffer_load[^|]* lds \| >> s_nop 0"),
    "the old value as a source": (
        "gfx1100",
        r"exec, .*>> s_waitcnt_depctr depctr_va_vdst\(0\) \| v_(permlane|\w+_dpp)",
    ),
    "something else waits before the read": (
        "gfx1100",
        r">> s_waitcnt_depctr (?!depctr_va_vdst).*\| (s_|buffer_)",
    ),
}


def explain(reasons: dict[str, tuple[str, str]], target: str, sequence: str) -> str | None:
    for reason, (targets, pattern) in reasons.items():
        if re.fullmatch(targets, target) and re.search(pattern, sequence):
            return reason
    return None
