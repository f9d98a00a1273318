"""`make test-package`: builds the last commit in a clone, deletes the clone, and uses what it made."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from commands import SOURCE
from pages import blocks
from project import ProjectTest

CACHED = {"CMAKE_C_COMPILER_LAUNCHER": "ccache", "CMAKE_CXX_COMPILER_LAUNCHER": "ccache"}

# Types a line and a tab into an interactive zsh, and prints what that shows.
ZSH = """
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell "fpath+=($1); autoload compinit; compinit -u -D"
zpty -w shell "$2"$'\\t\\C-aecho GOT:'
zpty -w shell exit
zpty -r shell
"""


class PackageTest(ProjectTest):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        work = Path(folder.name).resolve()
        clone = work / "clone"
        environment = os.environ | CACHED | {"CCACHE_BASEDIR": str(work), "BUILD": "build", "MAKEFLAGS": ""}

        def call(*command):
            subprocess.run(command, env=environment, check=True)

        call("git", "clone", "--quiet", SOURCE, clone)
        call("make", "-C", clone, "package", "install", f"PREFIX={work}/installed")
        (deb,) = clone.glob("build/*.deb")
        (tarball,) = clone.glob("build/*.tar.gz")
        call("dpkg-deb", "--extract", deb, work / "deb")
        call("tar", "-xf", tarball, "-C", work)
        cls.control = subprocess.check_output(["dpkg-deb", "--field", deb], text=True)
        shutil.rmtree(clone)
        cls.installed, cls.deb = work / "installed", work / "deb/usr"
        cls.tarball = (work / tarball.name.removesuffix(".tar.gz")).rename(work / "moved here")

    def run_a_project(self, prefix):
        self.use(prefix)
        self.add_magic_div()
        self.assertIn("gcnkit_add_kernel(asm/scale/scale.s)", self.shell("gcnkit new scale"))
        self.expect_all_to_pass()

    def test_make_install(self):
        self.run_a_project(self.installed)

    def test_the_deb(self):
        self.run_a_project(self.deb)
        self.assertRegex(self.control, r"Depends: .*clang-\d+, lld-\d+.*libc6")
        self.assertNotRegex(self.control, "(Depends|Provides): .*(amdhip|fmt)")
        for file in [self.deb / "bin/gcnkit", *self.deb.rglob("*.so*")]:
            for needed in re.findall(r"NEEDED.*\[(.*)\.so", self.shell(f"readelf --dynamic {file}")):
                self.assertRegex(needed, r"^(ld-linux.*|lib(c|m|gcc_s|stdc\+\+|z|zstd|amdhip64|gcnkit-.*))$")
        self.assertEqual(list(self.deb.glob("lib/libamdhip64*")), [])
        page = self.shell(f"MANPATH={self.deb}/share/man man --warnings gcnkit")
        self.assertIn("gcnkit exec", page)
        self.assertNotIn("troff:", page)
        for typed, completed in [
            ("gcnkit doc", "doctor"),
            ("gcnkit check --arch gfx12", "gfx1201"),
            ("gcnkit exec --device g", "gpu"),
            ("gcnkit exec -- gcnkit ne", "new"),
        ]:
            shown = self.call("zsh", "-c", ZSH, "zsh", self.deb / "share/zsh/vendor-completions", typed)
            self.assertRegex(shown, rf"\nGOT:{typed.rpartition(' ')[0]} {completed}\s")

    def test_the_tarball_on_each_level_of_cpu(self):
        self.run_a_project(self.tarball)
        flags = Path("/proc/cpuinfo").read_text().split()
        if "avx512vl" in flags:
            self.assertIn("glibc-hwcaps/x86-64-v4/", self.shell("gcnkit doctor"))
        for cpu, folder in [("qemu64", "lib/gcnkit"), ("Haswell", "glibc-hwcaps/x86-64-v3")]:
            # qemu does not follow a program into its children, so each has a qemu of its own.
            qemu = f"qemu-x86_64 -cpu {cpu}"
            gcnkit = f"{qemu} '{self.tarball}/bin/gcnkit'"
            self.assertIn(f"{folder}/libamdhip64", self.shell(f"{gcnkit} doctor"))
            self.write("guest", f'#!/bin/sh\nexec {qemu} "$@"\n').chmod(0o755)
            output = self.shell(f"{gcnkit} exec --arch gfx803,gfx1201 -- ./guest build/magic_div_test")
            self.assertRegex(output, r"magic_div +gfx1201 +64 .* passed")
        if "avx2" in flags:
            native = f"qemu-x86_64 -cpu qemu64 {self.installed}/bin/gcnkit exec -- true"
            self.assertIn("which this one lacks", self.shell(native, fails=True))


class FetchContentTest(ProjectTest):
    def test_a_project_built_with_another_compiler(self):
        commit = subprocess.check_output(["git", "-C", SOURCE, "rev-parse", "HEAD"], text=True).strip()
        fetch = dict(blocks("cmake.md", "With FetchContent"))["cmake"]
        self.add_magic_div(fetch.replace("COMMIT", commit).replace("URL", f'"{SOURCE.as_uri()}"'))
        self.use(self.root / "build/_deps/gcnkit-build")
        # clang refuses this flag, so it must not reach gcnkit's own build.
        self.environment.update(
            CACHED, CCACHE_BASEDIR=str(self.root), CXX="g++", CXXFLAGS="-fno-ipa-icf-variables"
        )
        self.assertIn("scale.s: No such file", " ".join(self.shell("cmake -B build", fails=True).split()))
        self.shell("gcnkit new scale")
        self.expect_all_to_pass()


if __name__ == "__main__":
    unittest.main()
