"""Saved results. Each test has files of its own, so several runs can share a folder."""

from __future__ import annotations

import json
import os
import re
from dataclasses import asdict, dataclass
from pathlib import Path

from .trial import Status, Test


@dataclass(frozen=True)
class Result:
    status: Status
    seconds: float
    # A hash of the library that was tested.
    build: str
    arguments: str


class Results:
    """The results of one device."""

    def __init__(self, root: Path, device: str) -> None:
        self.folder = root / re.sub(r"[^\w.]+", "-", device).strip("-")

    def log_path(self, test: Test) -> Path:
        return self.folder / f"{test.path}.log"

    def load(self, test: Test) -> Result | None:
        path = self._result_path(test)
        if not path.exists():
            return None
        fields = json.loads(path.read_text())
        result = Result(**{**fields, "status": Status(fields["status"])})
        return result if result.arguments == test.arguments else None

    def save(self, test: Test, result: Result) -> None:
        path = self._result_path(test)
        unfinished = path.with_suffix(f".{os.getpid()}")
        unfinished.write_text(json.dumps(asdict(result)))
        unfinished.replace(path)

    def _result_path(self, test: Test) -> Path:
        return self.folder / f"{test.path}.json"
