"""The list of known failures, whose lines are `TEST | DEVICE | RESULT | CAUSE`."""

from __future__ import annotations

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from .trial import Status, Test


@dataclass(frozen=True)
class KnownFailure:
    pattern: str
    status: Status
    cause: str


def read_table(path: Path, columns: int) -> list[list[str]]:
    """Reads rows of cells between ` | `. Empty lines and those that start with `#` are ignored."""
    rows = []
    for number, line in enumerate(path.read_text().splitlines(), 1):
        if line.strip() and not line.startswith("#"):
            cells = [cell.strip() for cell in line.split(" | ", columns - 1)]
            if len(cells) != columns or not all(cells):
                raise ValueError(f"{path}:{number}: expected {columns} cells")
            rows.append(cells)
    return rows


class KnownFailures:
    """The entries that apply to one device."""

    def __init__(self, path: Path, device: str) -> None:
        self.entries = [
            KnownFailure(pattern, Status(status), cause)
            for pattern, devices, status, cause in read_table(path, 4)
            if re.search(devices, device)
        ]

    def surprise(self, test: Test, status: Status) -> str | None:
        """Says how a result differs from the list, if it does."""
        known = next((e for e in self.entries if fnmatchcase(test.path, e.pattern)), None)
        if known is None:
            return status.value if status.is_failure else None
        if status == known.status:
            return None
        return f"{status.value}, but listed as {known.status.value} ({known.cause})"
