"""Tests gcnkit-cases itself: above all, that a wrong case fails. The argument is the programs' folder."""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAMS = Path(sys.argv.pop(1)).resolve()
SOURCE = Path(__file__).resolve().parents[2]
COPY = "> v_mov_b32 v1, v0\n"

# Each is a case that must fail, with the number of the line to blame and words of the message.
WRONG_RESULTS = [
    (COPY + "table v0 -> v1\n1 1\n2 3", 4, "v1 in lane 1 is 0x00000002 (2), expected 0x00000003 (3)"),
    (COPY + "in v0 = lane\nout v1 = (lane == 63 ? 0 : lane)", 3, "in lane 63"),
    (COPY + "table v0 -> v1\n" + "1 1\n" * 64 + "1 2", 67, "in lane 0"),
    (COPY + "in v0 = 0x3f800003\nout v1:f32 = 1~2", 3, "within 2 ULP"),
    (COPY + "in v0:f32 = 0\nout v1:f32 = -0", 3, "expected 0x80000000"),
    (COPY + "in v0:f32 = inf\nout v1:f32 = nan", 3, "any NaN"),
    (COPY + "in v0:f32 = snan\nout v1:f32 = qnan", 3, "expected 0x7fc00000"),
    (COPY + "in v0:f32 = inf\nout v1:f32~1 = 0x7f7fffff", 3, "(inf)"),
    (COPY + "in v0 = 1\nout v1 = same", 3, "is 0x00000001"),
    ("> s_nop 0\nout v1 = 0", 2, "expected 0x00000000"),
    ("> s_mov_b64 exec, -1\n" + COPY + "table v0 -> v1\n1 1", 4, "outside EXEC"),
    ("> s_mov_b32 s1, s0\ntable s0 -> s1\n1 1\n2 3", 4, "given s0 = 0x00000002"),
    ("> s_cmp_eq_u32 0, 1\nout scc = 1", 2, "scc is"),
    ("> s_mov_b64 vcc, 1\nout vcc = 1 1", 2, "vcc in lane 1 is 0"),
    ("> ds_write_b32 v0, v0\nin v0 = lane*4+4\nout lds[lane] = ?", 0, "byte lds+256 changed"),
    ("> global_store_dword v0, v0, $buffer\nin v0 = lane*4\nout v0 = same", 0, "byte buffer+0 changed"),
    ("let N = 1 ; 2\n> s_mov_b32 s0, $N\nout s0 = 1", 3, "[N=2]"),
    ("> s_nop 0\nrefused anything", 0, "the launch ran"),
    ("> flat_store_dword v[0:1], v0\nin v[0:1] = buffer-4\nrefused other words", 0, "the message is"),
]
WRONG_TEXT = [
    ("> s_nop 0\n> v_nonsense v0\nout v0 = 1", 2, "invalid instruction"),
    ("> $nops\n> v_add_nc_u32 v0, v0, v0\nout v0 = 1", 2, "not supported on this GPU"),
    ("on gfx9,gfx13\n" + COPY, 1, "'gfx13' is not a target"),
    ("> s_mov_b32 s0, $nothing\nout s0 = 1", 1, "$nothing is not defined"),
    (COPY + "in v0 = 1", 0, "checks nothing"),
    (COPY + "table v0 -> v1", 0, "no rows"),
    (COPY + "table v0 -> v1\n1 2 3", 3, "the row has 3 values"),
    (COPY + "otu v1 = 1", 2, "has no keyword"),
    (COPY + "out v1 = 1.5", 2, "needs a float type"),
    (COPY + "out v1:u8 = 256", 2, "does not fit"),
    (COPY + "out v1 = 1,2,3", 2, "cannot hold 3"),
    (COPY + "out v1 = 1/lane", 2, "division by zero"),
    (COPY + "out s0 = 1 2", 2, "2 values are given"),
    (COPY + "out s[79:80] = 1", 2, "belong to the wrapper"),
    (COPY + "mode round=sideways", 2, "nearest up down zero"),
]


class RunnerTest(unittest.TestCase):
    def run_cases(self, text, arch="gfx900", suffix=""):
        with tempfile.TemporaryDirectory(prefix='a "folder" ') as folder:
            file = Path(folder) / "x.cases"
            file.write_bytes(text.encode())
            command = [PROGRAMS / "gcnkit", "exec", "--device", "emu", "--arch", arch, "--"]
            command += [PROGRAMS / "gcnkit-cases", f"{file}{suffix}"]
            return subprocess.run(command, capture_output=True, text=True)

    def assert_passes(self, result):
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)

    def test_each_wrong_case_fails_at_its_line_and_the_right_one_still_runs(self):
        text, expected = f"case right\n{COPY}table v0 -> v1\n1 1\n", []
        for body, line, words in WRONG_RESULTS + WRONG_TEXT:
            expected.append((text.count("\n") + 1 + line, words))
            text += f"case wrong\n{body}\n"
        result = self.run_cases(text)
        messages = re.findall(r"x\.cases:(\d+): error: 'wrong'(.*(?:\n  .*)*)", result.stdout)
        for line, words in expected:
            self.assertIn(
                words, "".join(message for at, message in messages if int(at) == line), result.stdout
            )
        # The second to pass is the choice N=1.
        self.assertEqual(result.stdout.splitlines()[-1], f"2 passed, {len(expected)} failed")
        self.assertEqual(result.returncode, 1)

    def test_values_have_the_bits_that_ieee_754_and_c_give_them(self):
        values = {
            "f16": {
                "65504": 0x7BFF,
                "65520": 0x7C00,
                "0x1p-24": 1,
                "0x1p-25": 0,
                "0x1.8p-24": 2,
                "2049": 0x6800,
            },
            "bf16": {"1.01171875": 0x3F82, "-inf": 0xFF80, "-snan": 0xFFA0},
            "f32": {"0.1": 0x3DCCCCCD, "-0.0": 1 << 31, "1e39": 0x7F800000, "1/4.0": 0x3E800000},
            "f64": {"0.1": 0x3FB999999999999A, "5e-324": 1, "18446744073709551616": 0x43F << 52},
            "u32": {
                "1+2*3<<1": 14,
                "-7/2": 2**32 - 3,
                "~0b101&0xf": 10,
                "8-2-1": 5,
                "1|2==2&&!0": 1,
                "0xe+1": 15,
            },
        }
        text = "> s_nop 0\n"
        for name, rows in values.items():
            place = "s[0:1]" if name == "f64" else "s0"
            text += f"case {name}\ntable {place}:{name} -> {place}:u{name[-2:]}\n"
            text += "".join(f"{value} {bits}\n" for value, bits in rows.items())
        self.assert_passes(self.run_cases(text))

    def test_conditions_choose_targets(self):
        for condition, expected in [
            ("gfx9,gfx10 !mfma w64", ["gfx900 64", "gfx906 64", "gfx1030 64"]),
            ("gfx950..gfx10,..gfx8", ["gfx803 64", "gfx950 64", "gfx1030 32", "gfx1030 64"]),
        ]:
            result = self.run_cases(f"case a\non {condition}\n> s_mov_b32 s0, $lanes\nout s0 = lanes", "all")
            ran = re.findall(r"\((gfx\w+)\).* wave(\d+): 1 passed", result.stdout)
            self.assertEqual([" ".join(pair) for pair in ran], expected)

    def test_a_case_for_no_target_fails(self):
        result = self.run_cases(f"case a\non gfx8 w32\n{COPY}out v1 = 1")
        self.assertIn("x.cases:1: error: the case applies to no target", result.stdout)

    def test_one_case_of_a_file_with_a_bom_and_crlf(self):
        text = "\ufeffcase a\r\n> s_mov_b32 s0, 1\r\nout s0 = 1\r\ncase b\r\n> s_nop 0\r\nout s0 = 1\r\n"
        self.assert_passes(self.run_cases(text, suffix=":3"))
        self.assertEqual(self.run_cases(text, suffix=":4").returncode, 1)

    def test_the_examples_in_the_docs(self):
        page = (SOURCE / "docs/instruction-tests.md").read_text()
        self.assert_passes(self.run_cases("".join(re.findall(r"```cases\n(.*?)```", page, re.DOTALL)), "all"))


if __name__ == "__main__":
    unittest.main()
