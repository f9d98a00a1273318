"""The runtime as Python's ctypes meets it, under the name of each version. It is given gcnkit's build folder.

The offsets and numbers are those of the headers of HIP 5.2 and HIP 6.2. HIP 7 keeps the layouts of HIP 6.
"""

import os
import re
import subprocess
import sys
import tempfile
import textwrap
import unittest
from pathlib import Path

BUILD, CLANG, NM, ROCM_LIBRARY = sys.argv[1:5]
HERE = Path(__file__).resolve().parent
FOLDER = f"{BUILD}/lib/gcnkit"
MAJORS = (5, 6, 7)
PRELUDE = """
import struct
from ctypes import *

def ok(code):
    assert code == 0, code

def allocate(function, *flags):
    pointer = c_void_p()
    ok(function(byref(pointer), c_size_t(256), *flags))
    return pointer
"""


def run(library, script, arch="gfx90a:xnack-"):
    """What a script prints and what the runtime says, with the library as `hip`."""
    source = f"{PRELUDE}\nhip = CDLL({str(library)!r})\n{textwrap.dedent(script)}"
    command = [f"{BUILD}/bin/gcnkit", "exec", "--arch", arch, "--", sys.executable, "-c", source]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout.strip(), result.stderr


def exports(library):
    listing = subprocess.check_output([NM, "-D", "--defined-only", library], text=True)
    return set(re.findall(r" [TWi] (\S+@@\S+)", listing))


class VersionsTest(unittest.TestCase):
    def expect(self, script, by_major):
        for major, expected in zip(MAJORS, by_major):
            with self.subTest(major):
                self.assertEqual(run(f"libamdhip64.so.{major}", script)[0], expected)

    def test_each_has_its_own_number(self):
        self.expect("v = c_int(); ok(hip.hipRuntimeGetVersion(byref(v))); print(v.value // 10**7)", "567")

    def test_each_layout_of_the_properties_is_filled_to_its_end_and_no_further(self):
        script = """
            def show(function, size, arch, *offsets):
                p = create_string_buffer(b"?" * 2000)
                ok(function(p, 0))
                assert p.raw[size - 1 : size + 1] == b"\\0?"
                print(string_at(addressof(p) + arch), *(struct.unpack_from("i", p, at)[0] for at in offsets))
        """
        # sharedMemPerBlock, warpSize, maxThreadsPerBlock, major, multiProcessorCount, managedMemory
        old = (
            script + "\n            show(hip.hipGetDeviceProperties, 792, 396, 264, 276, 280, 328, 336, 772)"
        )
        new = (
            script
            + "\n            show(hip.hipGetDevicePropertiesR0600, 1472, 1160, 296, 308, 320, 360, 388, 652)"
        )
        expected = "b'gfx90a:xnack-' 65536 64 1024 9 110 1"
        self.expect(old, [expected] * 3)
        self.assertEqual([run(f"libamdhip64.so.{major}", new)[0] for major in (6, 7)], [expected] * 2)

    def test_memory_types_have_each_versions_values(self):
        script = """
            own = c_int()
            for p in allocate(hip.hipHostMalloc, 0), allocate(hip.hipMalloc), byref(own), None:
                attributes = (c_int * 8)(-1)
                print(hip.hipPointerGetAttributes(attributes, p), attributes[0], end=", ")
        """
        self.expect(script, ["0 0, 0 1, 1 -1, 1 -1,", "0 1, 0 2, 0 0, 1 -1,", "0 1, 0 2, 0 0, 0 0,"])

    def test_from_7_an_error_outlasts_a_success(self):
        self.expect(
            "hip.hipSetDevice(9); ok(hip.hipSetDevice(0)); print(hip.hipGetLastError())", ["0", "0", "101"]
        )

    def test_functions_are_found_by_name_and_version(self):
        script = """
            def find(name, version):
                found, status = c_void_p(), c_int(-1)
                hip.hipGetProcAddress(name, byref(found), version, c_uint64(0), byref(status))
                return found.value, status.value
            address = lambda function: (cast(function, c_void_p).value, 0)
            assert find(b"hipGetDeviceProperties", 600) == address(hip.hipGetDevicePropertiesR0600)
            assert find(b"hipGetDeviceProperties", 500) == address(hip.hipGetDeviceProperties)
            assert find(b"hipGraphCreate", 600) == address(hip.hipGraphCreate)
            print(find(b"hipNoSuchThing", 600))
        """
        self.assertEqual(run("libamdhip64.so.7", script)[0], "(None, 1)")

    def test_a_call_that_is_lacking_names_itself_once(self):
        for major in MAJORS:
            script = "print(hip.hipGraphCreate(None, 0), hip.hipGraphCreate(None, 0), hip.hipGetLastError())"
            printed, said = run(f"libamdhip64.so.{major}", script)
            self.assertEqual(printed, "801 801 801")
            self.assertEqual(said.count("lacks hipGraphCreate"), 1)

    def test_all_that_the_installed_rocm_exports_is_there_at_its_version(self):
        major = re.search(r"\.so\.(\d+)", os.path.realpath(ROCM_LIBRARY))[1]
        rocms = exports(ROCM_LIBRARY)
        self.assertIn("hipModuleLoad@@hip_4.2", rocms)
        self.assertEqual(rocms - exports(f"{FOLDER}/libamdhip64.so.{major}"), set())

    def test_no_function_crashes_on_zeros(self):
        for major in MAJORS:
            names = [name.partition("@")[0] for name in sorted(exports(f"{FOLDER}/libamdhip64.so.{major}"))]
            # The registration calls are the compiler's, and hipCreateChannelDesc returns a struct.
            names = [name for name in names if not re.match("__hipRegister|hipCreateChannelDesc", name)]
            self.assertGreater(len(names), 400)
            run(f"libamdhip64.so.{major}", f"for name in {names}: hip[name](*[None] * 20)")

    def test_the_emulator_keeps_its_llvm_to_itself(self):
        listing = subprocess.check_output(
            [NM, "-Dj", "--defined-only", f"{FOLDER}/libgcnkit-hip.so"], text=True
        )
        self.assertEqual([name for name in listing.split() if not name.startswith("gcnkit")], [])

    def test_any_path_to_rocms_library_leads_to_the_emulator(self):
        script = "name = create_string_buffer(99); ok(hip.hipDeviceGetName(name, 99, 0)); print(name.value)"
        for library in [ROCM_LIBRARY, "libamdhip64.so", "/nowhere/libamdhip64.so.6.4.1"]:
            self.assertIn("gcnkit emulator", run(library, script)[0])

    def test_the_example_in_the_manual(self):
        example = re.search("```python(.*?)```", (HERE / "../../docs/runtime.md").read_text(), re.DOTALL)[1]
        self.assertEqual(run("libc.so.6", example, "gfx90a")[0], example.rpartition(": ")[2].strip())

    def test_a_library_may_have_as_much_static_tls_as_jemalloc(self):
        with tempfile.TemporaryDirectory() as folder:
            source = "__thread char cache[3000]; char* get(void) { return cache; }"
            build = [
                CLANG,
                "-xc",
                "-",
                "-shared",
                "-fPIC",
                "-ftls-model=initial-exec",
                "-o",
                f"{folder}/tls.so",
            ]
            subprocess.run(build, input=source, text=True, check=True)
            self.assertEqual(run(f"{folder}/tls.so", "print('loaded')")[0], "loaded")

    def test_mixing_versions_is_warned_of(self):
        self.assertIn("both HIP 5 and HIP 6", run("libamdhip64.so.5", "CDLL('libamdhip64.so.6')")[1])


class BundlesTest(unittest.TestCase):
    SCRIPT = """
        def name_of(load, *source):
            module, function, out = c_void_p(), c_void_p(), allocate(hip.hipHostMalloc, 0)
            if code := load(byref(module), *source):
                return code
            ok(hip.hipModuleGetFunction(byref(function), module, b"name"))
            ok(hip.hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, None, pointer(pointer(out)), None))
            ok(hip.hipDeviceSynchronize())
            ok(hip.hipModuleUnload(module))
            return string_at(out).decode()

        count = c_int()
        ok(hip.hipGetDeviceCount(byref(count)))
        for device in range(count.value):
            ok(hip.hipSetDevice(device))
            name = name_of(hip.hipModuleLoad, FILE.encode())
            assert name == name_of(hip.hipModuleLoadData, open(FILE, "rb").read())
            print(name)
    """

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.file = f"{folder.name}/bundle"

    def build(self, targets, *options):
        command = [CLANG, "-x", "hip", "--cuda-device-only", "-nogpuinc", "-nogpulib", "-O2", *options]
        subprocess.run(
            [*command, f"--offload-arch={targets}", HERE / "bundled.hip", "-o", self.file], check=True
        )

    def chosen(self, devices):
        printed, said = run("libamdhip64.so.6", f"        FILE = {self.file!r}{self.SCRIPT}", devices)
        return printed.split(), said

    def test_settings_choose_among_compressed_code(self):
        self.build("gfx90a:xnack+,gfx90a:xnack-,gfx906:sramecc+,gfx1101", "--offload-compress")
        names, said = self.chosen("gfx90a:xnack+,gfx90a:xnack-,gfx90a,gfx906,gfx906:sramecc-")
        self.assertEqual(names, ["gfx90a:xnack+", "gfx90a:xnack-", "gfx90a:xnack-", "gfx906:sramecc+", "209"])
        self.assertRegex(said, "bundle: built for .*gfx1101.*, but the device is gfx906:sramecc-")
        self.assertRegex(
            said, "fix: build it with --offload-arch=gfx906:sramecc-, or run it with --arch gfx9"
        )

    def test_generic_code_serves_its_family_unless_a_target_has_its_own(self):
        self.build(
            "gfx9-generic,gfx900,gfx10-3-generic,gfx11-generic,gfx12-generic", "-mcode-object-version=6"
        )
        names = [
            name.replace("_", "-") for name in self.chosen("gfx900,gfx906,gfx908,gfx1030,gfx1100,gfx1201")[0]
        ]
        self.assertEqual(names, "gfx900 gfx9-generic 209 gfx10-3-generic gfx11-generic gfx12-generic".split())

    def test_generic_code_outside_a_bundle(self):
        self.build("gfx9-generic", "-mcode-object-version=6", "--no-gpu-bundle-output")
        names, said = self.chosen("gfx906,gfx90a")
        self.assertEqual([name.replace("_", "-") for name in names], ["gfx9-generic", "209"])
        self.assertIn("built for gfx9-generic, but the device is gfx90a", said)

    def test_a_target_that_we_lack_is_named(self):
        self.build("gfx1101", "--no-gpu-bundle-output")
        names, said = self.chosen("gfx1100")
        self.assertEqual(names, ["209"])
        self.assertIn("built for gfx1101, which gcnkit lacks; build it for one of gfx803", said)

    def test_a_bundle_that_is_cut_at_the_end_of_memory_is_refused(self):
        script = """
            import mmap
            whole = open(FILE, "rb").read()
            pages = mmap.mmap(-1, 1 << 20)
            end = addressof(c_char.from_buffer(pages)) + (1 << 19)
            ok(CDLL(None).mprotect(c_void_p(end), 1 << 19, 0))
            codes = set()
            for length in [*range(1, 200), *range(200, len(whole), 97)]:
                memmove(end - length, whole, length)
                codes.add(hip.hipModuleLoadData(byref(c_void_p()), c_void_p(end - length)))
            print(codes)
        """
        for options in [[], ["--offload-compress"]]:
            self.build("gfx90a", *options)
            self.assertEqual(run("libamdhip64.so.6", f"            FILE = {self.file!r}{script}")[0], "{200}")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[5:])
