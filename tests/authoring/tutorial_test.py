"""Follows docs/tutorial.md from top to bottom, with the real Makefile."""

import unittest

from commands import BUILD, SOURCE
from pages import PageTest

# In place of the whole build, it compiles the project's own tests against the harness that is already built.
NINJA = f"""
case "$*" in *gcnkit-kernels*) ;; *) exit ;; esac
[ build/bin/gcnkit-kernels -nt asm/*/*.cpp ] || c++ -std=c++20 -I '{SOURCE}/host' asm/*/*.cpp \\
  -L '{BUILD}/lib' -Wl,-rpath,'{BUILD}/lib',--allow-shlib-undefined -lgcnkit-harness \\
  -o build/bin/gcnkit-kernels
"""


class TutorialTest(PageTest):
    def test_every_step(self):
        self.tool("c++", 'exec "$CXX" -idirafter "$HIP_HEADERS" "$@"')
        self.tool("ninja", NINJA)
        self.write("tools/prepare.sh")
        (self.root / "Makefile").symlink_to(SOURCE / "Makefile")
        (self.root / "build/bin").mkdir(parents=True)
        (self.root / "build/bin/gcnkit").symlink_to(BUILD / "bin/gcnkit")
        self.follow("tutorial.md")


if __name__ == "__main__":
    unittest.main()
