"""Installs this build, moves it, and uses it from projects of their own."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from commands import BUILD, SOURCE
from pages import blocks
from project import FIND, INSTALLED, ProjectTest

START = "cmake_minimum_required(VERSION 3.25)\nproject(mine {})\nenable_testing()\n" + FIND
KERNEL = """; needs: packed_math
.include "gcnkit.inc"
.include "value.inc"
.kernel mark
  .arg out, uint*
  .vgpr value, zero
.body
  v_mov_b32 v[value], VALUE + MORE + wave_size
  v_mov_b32 v[zero], 0
  global_store dword, value, zero, out
.end_kernel
"""
TEST = """
KERNEL_TEST(mark, Stores) {
  const gcnkit::PrintCapture printed;
  const gcnkit::Buffer<unsigned> out(1);
  launch("mark", gcnkit::cover(1, 1), out);
  EXPECT_EQ(out.read()[0], 1264U) << "from GoogleTest";
  EXPECT_TRUE(target().has(gcnkit::Feature::PackedMath));
}
"""
PROGRAM = """#include <cstdio>
#include "mark.h"
int main() {
  void* out = nullptr;
  if (hipHostMalloc(&out, 4, 0) || kernels_mark::launch_mark({1, 1}, static_cast<unsigned*>(out))) return 1;
  std::printf("got %u", *static_cast<unsigned*>(out));
}
"""


class InstallTest(ProjectTest):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        first = Path(folder.name).resolve() / "first"
        # A component has a manifest of its own, so that of the user's `make install` is kept.
        command = ["cmake", "--install", BUILD, "--prefix", first, "--component", "Unspecified"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        cls.prefix = first.rename(first.with_name("moved here"))

    def setUp(self):
        super().setUp()
        self.use(self.prefix)

    def test_it_stands_alone_and_shadows_nothing(self):
        report = self.shell("gcnkit doctor")
        for row in ["macros", "emulator"]:
            self.assertRegex(report, f"{row} +{self.prefix}/")
        self.assertEqual(
            {file.parent for file in self.prefix.rglob("libamdhip64*")}, {self.prefix / "lib/gcnkit"}
        )
        for file in self.prefix.rglob("*"):
            self.assertTrue(file.resolve().is_relative_to(self.prefix), file)
        for file in [self.prefix / "bin/gcnkit", *self.prefix.rglob("*.so*")]:
            self.assertNotRegex(self.shell(f"readelf --dynamic '{file}'"), r"PATH.*[:\[]/")
        symbols = self.shell(f"nm --dynamic --defined-only '{self.prefix}/lib/libgcnkit-harness.so'")
        self.assertNotRegex(symbols, " _ZNK?4llvm| LLVM")

    def test_the_manual(self):
        self.follow("cmake.md", INSTALLED)
        for command in re.findall(r"- run: (?!apt-get)(.*)", dict(blocks("ci.md"))["yaml"]):
            self.shell(command)
        self.assertIn('name="scale.run"', (self.root / "build/ci.xml").read_text())

        job = dict(blocks("ci.md"))["sh"]
        task = "SLURM_ARRAY_TASK_COUNT=4 SLURM_ARRAY_TASK_ID={} sh cards.sh"
        self.write("cards.sh", job.replace("DEVICE=gpu", "DEVICE=emu"))
        shards = [re.findall(r"scale +(gfx\w+).* passed", self.shell(task.format(at))) for at in range(4)]
        self.assertEqual(shards, [["gfx90a"], ["gfx942"], ["gfx1100"], []])
        if not os.path.exists("/dev/kfd"):
            self.write("cards.sh", job)
            self.assertIn("no usable AMD card", self.shell(task.format(0), fails=True))

        kernel = self.root / "asm/scale/scale.s"
        kernel.write_text(kernel.read_text().replace("wait_loads", ""))
        self.assertIn("2 tests failed out of 2", self.shell("ctest --test-dir build", fails=True))

    def test_every_argument_and_a_changed_include(self):
        headers = (self.prefix / "include/gcnkit").glob("*/*.h")
        includes = "".join(f'#include "{file.parent.name}/{file.name}"\n' for file in headers)
        self.write("mark.s", KERNEL)
        self.write("cases.cpp", f"#include <gtest/gtest.h>\n{includes}{TEST}")
        self.write("main.cpp", PROGRAM)
        self.write("my includes/value.inc", '.include "deeper.inc"\n')
        self.write("my includes/deeper.inc", ".set VALUE, 1000\n")
        self.write(
            "CMakeLists.txt",
            START.format("CXX")
            + "set(GCNKIT_TARGETS gfx803 gfx1100)\n"
            + 'gcnkit_add_kernel(mark.s INCLUDE_DIRECTORIES "my includes" DEFINITIONS MORE=200 WAVE64\n'
            + "  TESTS cases.cpp LAUNCHER)\n"
            + "add_executable(main main.cpp)\ntarget_link_libraries(main mark_launcher)\n",
        )
        run = "cmake --build build && gcnkit exec --arch gfx1100 -- build/main"
        self.assertIn("got 1264", self.shell(f"cmake -B build -G Ninja && {run} && ctest --test-dir build"))
        self.assertEqual([file.name for file in self.root.glob("build/*.hsaco")], ["mark.gfx1100.hsaco"])
        self.assertIn("no work to do", self.shell("cmake --build build"))
        self.write("my includes/deeper.inc", ".set VALUE, 2000\n")
        self.assertIn("got 2264", self.shell(run))
        self.assertIn("from GoogleTest", self.shell("ctest --test-dir build --output-on-failure", fails=True))

    def test_make_follows_each_kind_of_include(self):
        self.write("k.S", '#include "c.h"\n.include "a.inc"\n.incbin "data"\ns_nop COUNT\n')
        included = {"c.h": "#define COUNT 1\n", "a.inc": "s_nop 0\n", "data": "1234"}
        for name, text in included.items():
            self.write(name, text)
        self.write(
            "CMakeLists.txt", START.format("NONE") + "gcnkit_add_kernel(k.S NAME other TARGETS gfx900)\n"
        )
        self.shell("cmake -B build -G 'Unix Makefiles' && cmake --build build")
        for name, text in included.items():
            self.assertNotIn("Assembling", self.shell("cmake --build build"))
            self.write(name, text)
            self.assertIn("Assembling other for gfx900", self.shell("cmake --build build"), name)

    def test_a_wrong_call_names_its_fault(self):
        shutil.copy(SOURCE / "idioms/matrix_wmma.s", self.root / "k.s")
        self.write("k_test.cpp")
        for arguments, cause in [
            ("absent.s", "absent.s: No such file"),
            ("k.s TARGETS gfx999", "unknown target 'gfx999'"),
            ("k.s TARGETS gfx900", "needs wmma"),
            ("k.s TARGETS", "needs a value after: TARGETS"),
            ("k.s other.s", "does not know: other.s"),
            ("k.s", "add CXX"),
        ]:
            self.write("CMakeLists.txt", START.format("NONE") + f"gcnkit_add_kernel({arguments})\n")
            self.assertIn(cause, " ".join(self.shell("cmake -B build", fails=True).split()))


if __name__ == "__main__":
    unittest.main()
