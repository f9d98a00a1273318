import os
from unittest import mock

from configure import SOURCE, cmake_arguments
from mocks import FolderTest
from toolchain import BUILD_LIBRARIES, Machine, SetUpError, version_to_install


class ToolchainTest(FolderTest):
    def setUp(self):
        super().setUp()
        environment = mock.patch.dict(os.environ, {"PATH": str(self.root / "bin")}, clear=True)
        environment.start()
        self.addCleanup(environment.stop)
        self.machine = Machine(self.root)

    def add_llvm(self, prefix, version, libraries=True):
        for name in ["bin/clang", "bin/clang++", "bin/ld.lld", f"lib/clang/{version}/include/stddef.h"]:
            self.write(f"{prefix}/{name}")
        if libraries:
            self.write(f"{prefix}/lib/libLLVMAMDGPUDisassembler.a")

    def test_a_bare_machine_needs_everything(self):
        self.assertIsNone(self.machine.build_llvm(""))
        missing = self.machine.missing_packages("build", self.machine.debian_llvm(22))
        expected = {"clang-22", "lld-22", "llvm-22-dev", "cmake", "g++", "ninja-build", "libamdhip64-dev"}
        self.assertEqual(set(missing), expected | set(BUILD_LIBRARIES))

    def test_each_goal_asks_only_for_what_it_lacks(self):
        self.add_llvm("usr/lib/llvm-19", 19)
        for file in [*BUILD_LIBRARIES.values(), "include/hip/hip_runtime_api.h"]:
            self.write(f"usr/{file}")
        self.write("usr/include/x86_64-linux-gnu/openblas_config.h")
        for name in ["cmake", "c++", "ninja", "black", "mypy"]:
            self.program(f"bin/{name}")
        llvm = self.machine.build_llvm("")
        self.assertEqual(self.machine.missing_packages("build", llvm), [])
        self.assertEqual(self.machine.missing_packages("bench", llvm), ["libbenchmark-dev"])
        self.assertEqual(
            self.machine.missing_packages("lint", llvm),
            ["clang-format-19", "clang-tidy-19", "flake8", "libbenchmark-dev", "hipcc", "librocrand-dev"],
        )
        self.write("opt/rocm/bin/hipcc")
        self.assertEqual(self.machine.missing_packages("test", llvm), ["librocrand-dev", "clang-tools-19"])
        self.assertIn("librocsparse-dev", self.machine.missing_packages("test-libraries", llvm))

    def test_the_newest_complete_llvm_builds_and_the_newest_clang_assembles(self):
        self.add_llvm("usr/lib/llvm-14", "14.0.6")
        self.assertIsNone(self.machine.build_llvm(""))
        self.add_llvm("usr/lib/llvm-19", 19)
        self.add_llvm("usr/lib/llvm-20", 20)
        self.add_llvm("opt/rocm/lib/llvm", 22, libraries=False)
        self.assertEqual(self.machine.build_llvm("").version, 20)
        self.assertEqual(self.machine.build_llvm("19").version, 19)
        self.assertEqual(self.machine.kernel_clang(), self.root / "opt/rocm/lib/llvm/bin/clang")

    def test_rocm_alone_serves(self):
        self.add_llvm("rocm 7/llvm", 20)
        self.write("rocm 7/include/hip/hip_runtime_api.h")
        self.write("usr/include/hip/hip_runtime_api.h")
        os.environ["ROCM_PATH"] = str(self.root / "rocm 7")
        arguments = cmake_arguments(self.machine, self.machine.build_llvm(""), False, {})
        self.assertIn(f"-DCMAKE_CXX_COMPILER={self.root}/rocm 7/llvm/bin/clang++", arguments)
        self.assertIn(f"-DGCNKIT_CLANG={self.root}/rocm 7/llvm/bin/clang", arguments)
        self.assertIn(f"-DGCNKIT_HIP_INCLUDE_DIR={self.root}/rocm 7/include", arguments)

    def test_wrong_settings_are_refused(self):
        for choice in ["14", str(self.root / "nowhere")]:
            self.assertRaisesRegex(SetUpError, "not clang 19 or newer", self.machine.build_llvm, choice)
        self.add_llvm("mine", 20, libraries=False)
        llvm = self.machine.build_llvm(str(self.root / "mine"))
        self.assertRaisesRegex(SetUpError, "llvm-20-dev", self.machine.missing_packages, "build", llvm)
        os.environ["ROCM_PATH"] = str(self.root / "nowhere")
        self.assertRaisesRegex(SetUpError, "ROCM_PATH", self.machine.hip_headers)

    def test_the_cache_is_kept_until_the_compiler_or_the_source_changes(self):
        self.add_llvm("usr/lib/llvm-22", 22)
        llvm = self.machine.build_llvm("")
        cache = {"CMAKE_HOME_DIRECTORY": SOURCE, "CMAKE_C_COMPILER": llvm.clang, "CMAKE_GENERATOR": "Ninja"}
        self.assertNotIn("--fresh", cmake_arguments(self.machine, llvm, False, cache))
        for key in cache:
            self.assertIn("--fresh", cmake_arguments(self.machine, llvm, False, cache | {key: "/other"}))

    def test_the_version_taken_from_apt(self):
        def listing(*versions):
            return "".join(f"llvm-{version}-dev - libraries and headers\n" for version in versions)

        self.assertEqual(version_to_install(listing(14, 19, 22, 23)), 22)
        self.assertEqual(version_to_install(listing(18, 19, 20, 23)), 20)
        self.assertEqual(version_to_install(listing(18, 24, 23)), 23)
        self.assertRaises(SetUpError, version_to_install, listing(14, 18))
