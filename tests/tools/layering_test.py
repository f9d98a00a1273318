from layering import violations
from mocks import FolderTest


class LayeringTest(FolderTest):
    def check(self, files):
        for name in ["target/t.h", "check/c.h", "emu/e.h"]:
            self.write(f"host/{name}")
        for name, text in files.items():
            self.write(f"host/{name}", text)
        return violations(self.root / "host")

    def test_includes_from_above_and_from_outside_pass(self):
        text = (
            '#include "target/t.h"\n#include "c.h"\n#include <hip/hip_runtime_api.h>\n// #include "emu/e.h"'
        )
        self.assertEqual(self.check({"check/c.cpp": text}), [])

    def test_an_include_from_below_fails_however_it_is_spelt(self):
        for include in ['#include "emu/e.h"', "#include <emu/e.h>", '  # include "../emu/e.h"']:
            self.assertEqual(
                self.check({"check/c.cpp": f"\n{include}\n"}),
                ["host/check/c.cpp:2: error: check/ may not include from emu/"],
            )

    def test_the_harness_cannot_reach_the_emulator_through_another_header(self):
        self.assertEqual(
            self.check({"hip/h.h": '#include "emu/e.h"', "harness/a.h": '#include "hip/h.h"'}),
            ["host/harness/a.h:1: error: harness/ may see nothing of emu/"],
        )

    def test_a_folder_that_is_no_layer_fails(self):
        self.assertRegex(self.check({"util/u.h": ""})[0], "util is not one of the layers")
