"""The matrix's three forms, from a program whose rows pass, fail and are left out. Takes the build folder."""

import json
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(sys.argv.pop(1)).resolve()


def run(*arguments, arch="gfx803,gfx900,gfx1100", program="tests/faulty_matrix"):
    command = [BUILD / "bin/gcnkit", "exec", "--arch", arch, "--", BUILD / program, *arguments]
    return subprocess.run(command, capture_output=True, text=True)


class MatrixTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        with tempfile.TemporaryDirectory() as folder:
            cls.ran = run("--markdown", f"{folder}/m.md", f"--json={folder}/m.json")
            cls.markdown = Path(folder, "m.md").read_text()
            cells = json.loads(Path(folder, "m.json").read_text())
        cls.cells = {(cell["name"], cell["target"], cell["wave_size"]): cell for cell in cells}

    def expect(self, name, target, result, reason):
        cell = self.cells[name, target, 64]
        self.assertEqual(cell["result"], result)
        self.assertIn(reason, cell["reason"])

    def test_a_pass_has_counts(self):
        cell = self.cells["counted", "gfx900", 64]
        self.assertEqual((cell["result"], cell["instructions"], cell["vgprs"]), ("passed", 4, 9))
        self.assertEqual({k: v["instructions"] for k, v in cell["kernels"].items()}, {"one": 1, "three": 3})
        self.assertIn("emulator", cell["device"])

    def test_a_declared_need_is_the_reason(self):
        self.expect("counted", "gfx803", "not on this target", "needs carryless_add")
        self.expect("counted", "gfx1100", "not on this target", "needs sdwa")

    def test_failures_say_why(self):
        self.expect("undeclared", "gfx803", "failed", "undeclared.s:6")
        self.assertEqual(self.cells["undeclared", "gfx900", 64]["result"], "passed")
        self.expect("misspelt", "gfx803", "failed", "misspelt.s:1: error: 'sdva' is not a feature")
        self.expect("wrong", "gfx900", "failed", "expected 7")

    def test_a_source_with_no_test_fails(self):
        self.expect("waterfall", "gfx900", "failed", "no KERNEL_TEST")
        self.expect("saxpy", "gfx900", "failed", "no KERNEL_TEST")

    def test_the_tables_say_the_same(self):
        for text in [self.ran.stdout, self.markdown.replace("|", " ")]:
            self.assertRegex(text, r"name +gfx803 +gfx900 +gfx1100 +gfx1100_wave64")
            note = re.search(r"counted +n/a (\[\d+\]) +pass 4/9/\d+ +n/a", text)[1]
            self.assertIn(f"{note} not on this target: needs carryless_add\n", text)
            self.assertRegex(text, r"undeclared +FAIL \[\d+\] +pass")
            self.assertRegex(text, r"On the gcnkit emulator: 4 passed, \d+ failed, 3 not on their target")

    def test_the_status(self):
        for arguments, status in [
            (["counted"], 0),
            (["--gtest_filter=counted.*"], 0),
            (["wrong"], 1),
            (["undeclared"], 2),
            (["absent"], 2),
            (["counted", "--json"], 2),
            (["counted", "--json", "counted.s"], 2),
            (["counted", "--json", "/absent/m.json"], 2),
        ]:
            self.assertEqual(run(*arguments).returncode, status, arguments)

    def test_the_manual_shows_a_real_idiom_and_its_cells(self):
        page = (SOURCE / "docs/idioms.md").read_text()
        block = dict(re.findall(r"^```(\w+)\n(.*?)^```", page, re.S | re.M))
        self.assertEqual(block["asm"], (SOURCE / "idioms/packed_saturate.s").read_text())
        self.assertIn(block["cpp"], (SOURCE / "idioms/integer_test.cpp").read_text())
        names = ["packed_saturate", "sdwa_bytes"]
        texts = [block["text"], run(*names, program="idioms/gcnkit-matrix").stdout]
        # The counts move whenever the macros improve.
        self.assertEqual(*(re.sub(r"\d+/\d+/\d+", "", text).split() for text in texts))
        for name in re.findall(r"`(\w+)`", page.split("## The idioms")[1]):
            self.assertTrue((SOURCE / f"idioms/{name}.s").exists(), name)


if __name__ == "__main__":
    unittest.main()
