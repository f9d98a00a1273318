"""Follows the steps that a page of the manual shows."""

import os
import re
import subprocess

from commands import SOURCE, CommandTest


def blocks(page: str, section: str = "") -> list[tuple[str, str]]:
    """The language and text of each block of code, on the page or under one of its headings."""
    text = (SOURCE / "docs" / page).read_text()
    if section:
        text = text.split(f"\n## {section}\n")[1].split("\n## ")[0]
    return re.findall(r"^```(\w*)\n(.*?)^```", text, re.S | re.M)


class PageTest(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        inherited = {"MAKEFLAGS", "MAKELEVEL", "ARCH", "BUILD", "KERNEL", "GCNKIT_ARCH"}
        self.environment = {name: value for name, value in os.environ.items() if name not in inherited}
        self.environment.update(DEVICE="emu", PATH=f"{self.root / 'tools'}:{os.environ['PATH']}")

    def tool(self, name: str, script: str) -> None:
        self.write(f"tools/{name}", f"#!/bin/sh -e\n{script}\n").chmod(0o755)

    def shell(self, command: str, fails: bool = False) -> str:
        ran = subprocess.run(
            ["sh", "-ec", f"exec 2>&1; {command}"],
            cwd=self.root,
            env=self.environment,
            text=True,
            capture_output=True,
        )
        self.assertEqual(ran.returncode != 0, fails, f"{command}\n{ran.stdout}")
        return ran.stdout

    def console(self, block: str) -> None:
        """Each command must print the lines under it, where ... is any text. It fails only if they say so."""
        for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", block, re.M):
            output = self.shell(command, fails="error:" in shown)
            position = 0
            for part in re.split(r"\n|\.\.\.", shown):
                self.assertIn(part.strip(), output[position:], command)
                position = output.index(part.strip(), position) + len(part.strip())

    def edit(self, block: str) -> None:
        header, *hunks = block.split("@@\n")
        file = self.root / header.split()[1]
        for hunk in hunks:
            lines = hunk.splitlines(True)
            old, new = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
            self.assertIn(old, file.read_text())
            file.write_text(file.read_text().replace(old, new))

    def follow(self, page: str, section: str = "") -> None:
        """A block that is no step is a file, named in its first line. One that exists must be as shown."""
        for kind, block in blocks(page, section):
            if kind == "console":
                self.console(block)
            elif kind == "diff":
                self.edit(block)
            else:
                comment, text = block.split("\n", 1)
                file = self.root / comment.split()[1]
                if file.exists():
                    self.assertEqual(text, file.read_text())
                self.write(comment.split()[1], text)
