"""The platforms to compare, and how to show a program only one of them."""

import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

# By name: a rate, so that more is better.
Rates = dict[str, float]


@dataclass(frozen=True)
class Platform:
    name: str
    environment: dict[str, str]

    def output_of(self, command: Sequence[str | Path]) -> str:
        return subprocess.check_output(
            command, env=self.environment, stdin=subprocess.DEVNULL, text=True
        )


def platform_of(icd_file: Path, scratch: Path) -> Platform:
    """The platform's caches start empty, and last as long as `scratch`."""
    home = scratch / icd_file.stem
    (home / "vendors").mkdir(parents=True)
    (home / "vendors" / icd_file.name).write_bytes(icd_file.read_bytes())
    environment = {name: str(home) for name in ("HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME")}
    # A folder with a final slash is the one form that every loader understands.
    environment["OCL_ICD_VENDORS"] = f"{home / 'vendors'}/"
    inherited = {name: value for name, value in os.environ.items() if name != "OCL_ICD_FILENAMES"}
    return Platform(icd_file.stem, inherited | environment)
