"""A user's project, in a temporary folder, that uses an installed gcnkit."""

import shutil
from pathlib import Path

from commands import SOURCE
from pages import PageTest, blocks

FIND = "find_package(gcnkit REQUIRED)\n"
INSTALLED = "With an installed gcnkit"


class ProjectTest(PageTest):
    folder_name = "my project "  # Ninja before 1.12 cannot read an apostrophe in a dependency file

    def use(self, prefix: Path) -> None:
        self.environment["PATH"] = f"{prefix / 'bin'}:{self.environment['PATH']}"
        self.environment["CXX"] = "c++"

    def add_magic_div(self, get_gcnkit: str = FIND) -> None:
        """The manual's project, with gcnkit's own first kernel as well."""
        lists = dict(blocks("cmake.md", INSTALLED))["cmake"].replace(FIND, get_gcnkit)
        self.write("CMakeLists.txt", lists + "gcnkit_add_kernel(asm/magic_div/magic_div.s)\n")
        shutil.copytree(SOURCE / "asm/magic_div", self.root / "asm/magic_div")

    def expect_all_to_pass(self) -> None:
        output = self.shell("cmake -B build && cmake --build build && ctest --test-dir build --verbose")
        self.assertIn("0 tests failed out of 4", output)
        self.assertRegex(
            output, r"(?s)magic_div +gfx803 .*magic_div +gfx1201 +32 +gcnkit emulator[^\n]* passed"
        )
