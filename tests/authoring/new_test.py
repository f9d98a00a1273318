"""gcnkit new. tutorial_test.py runs what it makes."""

import unittest

from commands import CommandTest


class NewTest(CommandTest):
    def test_it_makes_a_kernel_that_the_checker_accepts(self):
        self.gcnkit("new", "Scale_2", "--in", "my kernels/gpu")
        folder = self.root / "my kernels/gpu/Scale_2"
        self.assertEqual(sorted(file.name for file in folder.iterdir()), ["Scale_2.s", "Scale_2_test.cpp"])
        self.assertIn("0 errors and 0 warnings", self.gcnkit("check", folder / "Scale_2.s", "--arch", "all"))

    def test_it_never_overwrites(self):
        self.write("asm/mine/mine.s", "my work")
        self.write("asm/file", "my work")
        (self.root / "asm/link").symlink_to("elsewhere")
        for name in ["mine", "file", "link"]:
            self.refuses("already exists", "new", name)
        self.refuses("cannot make", "new", "kernel", "--in", "asm/file")

    def test_bad_names_are_refused(self):
        for name in ["", "2x", "a-b", "a b", "../up", "a/b", "_a", "a_", "a__b", "é", "a\n", "-a", "a" * 65]:
            self.refuses("start with a letter", "new", "--", name)
        for name in ["offset", "wave_size", "kernarg"]:
            self.refuses("uses it", "new", name)


if __name__ == "__main__":
    unittest.main()
