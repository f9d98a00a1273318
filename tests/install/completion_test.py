"""The man page and bash's completion, against what --help says."""

import re
import shlex
import unittest

from commands import BUILD, CommandTest


class CompletionTest(CommandTest):
    def complete(self, *words):
        script = f"""
            source '{BUILD}/share/bash-completion/completions/gcnkit'
            COMP_WORDS=(gcnkit {shlex.join(words)}) COMP_CWORD={len(words)}
            _gcnkit gcnkit "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"
            echo "${{COMPREPLY[@]}}"
        """
        return self.call("bash", "-c", script).split()

    def test_every_command_and_option_is_there(self):
        commands = re.findall(r"^  ([a-z]+) ", self.gcnkit("--help"), re.M)
        self.assertLess({"build", "exec", "new"}, set(commands))
        self.assertEqual(self.complete(""), [*commands, "--help", "--version"])
        page = re.sub(r"\\(&|f.)|\\", "", (BUILD / "share/man/man1/gcnkit.1").read_text())
        sections = dict(re.findall(r"^\.SS gcnkit (\w+)\n(.*?)(?=^\.S)", page, re.S | re.M))
        for command in commands:
            lists = re.findall(r"^  (-[-\w,]+)", self.gcnkit(command, "--help").split("\nExample")[0], re.M)
            options = set(",".join(lists).split(",")) - {"-h"}
            self.assertEqual(set(self.complete(command, "-")), options)
            for option in options - {"--help"}:
                self.assertIn(option, sections[command])

    def test_values(self):
        self.assertEqual(self.complete("exec", "--device", ""), ["emu", "gpu", "auto"])
        self.assertEqual(self.complete("check", "k.s", "--arch", "gfx1"), ["gfx1030", "gfx1100", "gfx1201"])
        self.assertEqual(self.complete("check", "--arch", "=", "a"), ["all"])
        self.assertEqual(self.complete("build", "--arch", "a"), [])
        self.assertIn("bash", self.complete("exec", "--", "bas"))
        self.assertEqual(self.complete("exec", "--", "program", "--"), [])

    def test_an_unknown_form_is_refused(self):
        self.refuses("man, bash or zsh, not 'csh'", "--generate", "csh")


if __name__ == "__main__":
    unittest.main()
