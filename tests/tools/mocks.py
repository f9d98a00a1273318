"""A temporary folder to fill with mock files and programs."""

import tempfile
import unittest
from pathlib import Path


class FolderTest(unittest.TestCase):
    folder_name = "it's a folder "

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix=self.folder_name)
        self.addCleanup(folder.cleanup)
        self.root = Path(folder.name).resolve()

    def write(self, name: str, text: str = "") -> Path:
        file = self.root / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        return file

    def program(self, name: str, body: str = "") -> None:
        """The program adds its name and arguments to the log, and then runs the body."""
        log = 'line=${0##*/}; for word; do line="$line|$word"; done; echo "$line" >>"$MOCK_LOG"'
        self.write(name, f"#!/bin/sh\n{log}\n{body}\n").chmod(0o755)

    def take_log(self) -> list[str]:
        log = self.root / "log"
        lines = log.read_text().splitlines() if log.exists() else []
        log.unlink(missing_ok=True)
        return lines
