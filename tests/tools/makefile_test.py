"""The Makefile and its shell scripts, on a machine where every program that they call for work is a mock."""

import shutil
import subprocess

from configure import SOURCE
from mocks import FolderTest


class MakefileTest(FolderTest):
    def setUp(self):
        super().setUp()
        shutil.copy(SOURCE / "Makefile", self.root)
        shutil.copytree(SOURCE / "tools", self.root / "tools")
        for name in ["python3", "ninja", "ctest", "apt-get"]:
            self.program(f"bin/{name}")
        for name in ["make", "sh", "awk", "cat", "cksum", "echo", "env", "grep", "nproc", "rm"]:
            (self.root / "bin" / name).symlink_to(shutil.which(name))
        self.program("bin/id", "echo 0")
        self.program("build/bin/gcnkit")
        self.write("build/build.ninja")

    def call(self, *command, status=0):
        environment = {"PATH": str(self.root / "bin"), "MOCK_LOG": self.root / "log"}
        result = subprocess.run(command, cwd=self.root, env=environment, capture_output=True, text=True)
        self.assertEqual(result.returncode, status, result.stderr)
        self.output = result.stdout + result.stderr
        return self.take_log()

    def configures(self, *arguments):
        return any("configure.py" in line for line in self.call("make", *arguments))

    def test_run_builds_its_two_programs_and_passes_settings_as_text(self):
        self.assertEqual(
            self.call("make", "run")[-1], "gcnkit|exec|--device|auto|--|build/bin/gcnkit-kernels"
        )
        self.assertEqual(
            self.call("make", "run", "KERNEL=a b;'c", "ARCH=gfx90a:xnack-", "DEVICE=emu"),
            [
                "ninja|-C|build|gcnkit|gcnkit-kernels",
                "gcnkit|exec|--device|emu|--arch|gfx90a:xnack-|--|build/bin/gcnkit-kernels|a b;'c",
            ],
        )

    def test_it_configures_again_only_when_a_setting_or_the_goal_changes(self):
        steps = [
            (["run"], True),
            (["build", "ARCH=all"], False),
            (["bench"], True),
            (["run"], False),
            (["bench", "LLVM=19"], True),
            (["run"], True),
        ]
        for arguments, expected in steps:
            self.assertEqual(self.configures(*arguments), expected, arguments)

    def test_a_failed_set_up_is_tried_again(self):
        self.program("bin/python3", '[ "$1" = -c ]')
        self.call("make", "run", status=2)
        self.program("bin/python3")
        self.assertTrue(self.configures("run"))

    def test_no_test_runs_without_the_device(self):
        self.assertIn("--verbose", self.call("make", "test", "DEVICE=gpu")[-1])
        self.program("build/bin/gcnkit", "exit 2")
        self.assertEqual(
            self.call("make", "test", "DEVICE=gpu", status=2)[-1], "gcnkit|exec|--device|gpu|--|true"
        )
        self.assertEqual(self.call("make", "test", "DEVICE=card", status=2), [])
        self.assertIn("DEVICE is auto, gpu or emu", self.output)

    def test_each_sanitizer_has_its_own_folder_and_threads_get_their_suites(self):
        self.program("build/thread/bin/gcnkit")
        log = self.call("make", "test", "SANITIZE=thread")
        self.assertIn("GCNKIT_SANITIZE=thread", "".join(log))
        self.assertIn("ninja|-C|build/thread|emu_test|hip_test|rocm_test", log)
        self.assertTrue(log[-1].endswith("|-R|^(emu|hip|rocm)$"), log[-1])
        self.assertEqual(self.call("make", "test", "SANITIZE=memory", status=2), [])

    def test_a_package_has_a_runtime_for_each_level_of_cpu(self):
        self.program("bin/cpack")
        self.program("bin/uname", "echo x86_64")
        (self.root / "bin/tr").symlink_to(shutil.which("tr"))
        log = self.call("make", "package")
        self.assertEqual(
            [line for line in log if line.startswith(("ninja", "cpack"))],
            [
                "ninja|-C|build/package/x86-64-v3|gcnkit_runtime",
                "ninja|-C|build/package/x86-64-v4|gcnkit_runtime",
                "ninja|-C|build/package/x86-64|gcnkit_product",
                f"cpack|--config|build/package/x86-64/CPackConfig.cmake|-B|{self.root}/build",
            ],
        )
        self.assertRegex(log[-3], r"MARCH=x86-64\|.*FASTER_CPUS=x86-64-v3;x86-64-v4\|")

    def test_help_is_the_default_goal(self):
        self.assertEqual(self.call("make"), [])
        self.assertRegex(self.output, r"make run .*\[DEVICE=auto\|gpu\|emu\]")

    def test_python_is_installed_when_missing(self):
        self.program("bin/python3", '[ "$1" != -c ]')
        self.assertTrue(
            any(
                line.endswith("|install|--no-install-recommends|python3") for line in self.call("make", "run")
            )
        )
        self.assertIn("installing: python3", self.output)

    def test_sudo_is_used_only_when_not_root(self):
        install = ["sh", "tools/install.sh", "cmake"]
        self.program("bin/id", "echo 1000")
        self.call(*install, status=2)
        self.assertRegex(self.output, "no sudo.*cmake")
        self.program("bin/sudo")
        self.assertRegex(self.call(*install)[-1], r"^sudo\|.*apt-get.*\|cmake$")
        self.program("bin/id", "echo 0")
        self.assertNotIn("sudo", "".join(self.call(*install)))

    def test_without_apt_it_names_what_to_install(self):
        (self.root / "bin/apt-get").unlink()
        self.call("sh", "tools/install.sh", "cmake", status=2)
        self.assertIn("equivalent of: cmake", self.output)
