"""gcnkit bind, tested by compiling and running what it writes."""

import os
import shutil
import unittest

from commands import SOURCE, CommandTest
from pages import blocks

FILES = SOURCE / "tests/authoring/launchers"
SAXPY = SOURCE / "asm/saxpy/saxpy.s"


class BindTest(CommandTest):
    def build(self, target, variant):
        name = f"{variant}.hsaco"
        self.gcnkit("build", FILES / "awkward.s", "--arch", target, f"--defsym=VARIANT={variant}", "-o", name)
        return name

    def rename(self, name, *pairs):
        """The macros take only plain names, so odd ones of the same length are put in the code object."""
        file = self.root / name
        data = file.read_bytes()
        for old, new in pairs:
            self.assertEqual((len(old), old in data), (len(new), True))
            data = data.replace(old, new)
        file.write_bytes(data)
        return name

    def test_the_launchers_compile_and_run(self):
        self.gcnkit("bind", SAXPY, "-o", "saxpy.h")
        self.assertIn(dict(blocks("launchers.md"))["cpp"], (self.root / "saxpy.h").read_text())
        targets = ["gfx90a", "gfx90a:xnack+", "gfx942:xnack-", "gfx1100"]
        self.gcnkit("bind", *(self.build(t, 1 + i) for i, t in enumerate(targets)), "-o", "awkward.h")
        odd = [(b"delete", b'a"\n\\\xe9b'), (b"class", b"*/;x\\"), (b"errno", b"x...."), (b"grid", b"%{}\n")]
        self.gcnkit("bind", self.rename(self.build("gfx906", 5), *odd), "-o", "2 odd-names.h")
        shutil.copy(FILES / "use_launchers.cpp.in", self.root / "main.cpp")
        self.write("second.cpp", '#include "saxpy.h"\n')
        flags = ["-std=c++17", "-Wall", "-Wextra", "-Werror", "-D__HIP_PLATFORM_AMD__"]
        headers = ["-idirafter", os.environ["HIP_HEADERS"]]
        self.call(os.environ["CXX"], *flags, *headers, "main.cpp", "second.cpp", "-lamdhip64", "-o", "main")

        def expect(launcher, arch, lines):
            output = self.gcnkit("exec", "--arch", arch, "--", "./main", launcher)
            self.assertEqual(
                [line[1:] for line in output.splitlines() if line.startswith((" ok", " hip"))], lines
            )

        expect("saxpy", "all", ["ok ok ok 112 224 330"] * 10)
        none = "hipErrorNoBinaryForGpu " * 3 + "0 0 0 0 0"
        devices = {
            "gfx90a:xnack-": "ok ok ok -3 -300 5 7 1",
            "gfx90a:xnack+": "ok ok ok -3 -300 5 7 2",
            "gfx942:xnack-": "ok ok ok -3 -300 5 7 3",
            "gfx942:xnack+": none,
            "gfx900": none,
            "gfx1100": "ok hipErrorInvalidConfiguration hipErrorNotFound -3 -300 5 7 0",
        }
        expect("awkward", ",".join(devices), list(devices.values()))
        expect("odd", "gfx906", ["ok 1 2"])

    def test_source_is_built_where_it_has_what_it_needs(self):
        idiom = SOURCE / "idioms/matrix_wmma.s"
        self.gcnkit("bind", idiom, "-o", "k.h")
        self.assertIn("// For gfx1100, gfx1201.", (self.root / "k.h").read_text())
        self.gcnkit("bind", idiom, "--arch", "gfx1201", "-o", "k.h")
        self.assertIn("// For gfx1201.", (self.root / "k.h").read_text())
        self.refuses("needs wmma, which gfx900 lacks", "bind", idiom, "--arch", "gfx900", "-o", "k.h")

    def test_bad_input_is_refused(self):
        one = self.build("gfx900", 1)
        other = self.rename(self.build("gfx906", 2), (b"\xa5short", b"\xa5shirt"))
        self.write("mine.h", "int mine;")
        self.write("bad.s", "v_nonsense\n")
        self.write("empty.s")
        (self.root / "cut.hsaco").write_bytes((self.root / one).read_bytes()[:100])
        for cause, arguments in [
            ("name a source file", []),
            ("absent.s", ["absent.s"]),
            ("building for gfx803", ["bad.s"]),
            ("empty.s", ["empty.s", "--arch", "gfx900"]),
            ("cut.hsaco", ["cut.hsaco"]),
            ("gfx999", [SAXPY, "--arch", "gfx999"]),
            ("--arch is for source", [one, "--arch", "gfx900"]),
            ("two code objects for gfx900", [one, one]),
            ("delete takes other arguments on gfx906 than on gfx900", [one, other]),
        ]:
            self.refuses(cause, "bind", *arguments, "-o", "k.h")
        for output in ["mine.h", one]:
            self.refuses("not written by gcnkit bind", "bind", one, "-o", output)


if __name__ == "__main__":
    unittest.main()
