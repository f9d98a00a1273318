"""Runs the built gcnkit in a temporary folder."""

import os
import subprocess
from pathlib import Path

from mocks import FolderTest

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["BUILD_FOLDER"])


class CommandTest(FolderTest):
    def call(self, *command: str | Path, status: int = 0) -> str:
        ran = subprocess.run(command, cwd=self.root, capture_output=True, text=True)
        self.assertEqual(ran.returncode, status, f"{command}\n{ran.stdout}{ran.stderr}")
        return ran.stdout + ran.stderr

    def gcnkit(self, *arguments: str | Path, status: int = 0) -> str:
        return self.call(BUILD / "bin/gcnkit", *arguments, status=status)

    def refuses(self, cause: str, *arguments: str | Path) -> None:
        """It must name the cause, and change no file."""

        def files() -> dict[Path, bytes | None]:
            return {file: file.read_bytes() if file.is_file() else None for file in self.root.rglob("*")}

        before = files()
        self.assertIn(cause, self.gcnkit(*arguments, status=2))
        self.assertEqual(files(), before)
