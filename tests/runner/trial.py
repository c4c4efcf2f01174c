"""A test, and one run of it under a time limit."""

from __future__ import annotations

import os
import shlex
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import TextIO

POLL_SECONDS = 0.2

# Once set, every trial kills its program and ends.
interrupted = threading.Event()


class Status(str, Enum):
    PASS = "pass"
    SKIP = "skip"
    FAIL = "fail"
    CRASH = "crash"
    TIMEOUT = "timeout"

    @property
    def is_failure(self) -> bool:
        return self not in (Status.PASS, Status.SKIP)


@dataclass(frozen=True)
class Test:
    suite: str
    name: str
    check: Callable[[Trial], Status]
    limit_seconds: float
    # A saved result counts only if it was obtained with the same arguments.
    arguments: str = ""

    @property
    def path(self) -> str:
        return f"{self.suite}/{self.name}"


class Ended(Exception):
    """Ends a test early."""

    def __init__(self, status: Status, reason: str) -> None:
        super().__init__(reason)
        self.status = status


def require(condition: bool, complaint: str) -> None:
    if not condition:
        raise Ended(Status.FAIL, complaint)


@dataclass(frozen=True)
class Trial:
    """What a running test has: an empty folder, a log and a deadline."""

    folder: Path
    log: TextIO
    deadline: float

    def succeed(
        self,
        command: Sequence[str | Path],
        environment: Mapping[str, str] | None = None,
        folder: Path | None = None,
        exit_statuses: Sequence[int] = (0,),
    ) -> str:
        """Runs a program, and logs and returns its output. Any other exit status ends the test."""
        words = [str(word) for word in command]
        self.note(f"$ {shlex.join(words)}")
        start = self.log.tell()
        with subprocess.Popen(
            words,
            cwd=folder or self.folder,
            env={**os.environ, **(environment or {})},
            stdin=subprocess.DEVNULL,
            stdout=self.log,
            stderr=subprocess.STDOUT,
        ) as process:
            self._wait(process)
        self.log.seek(start)
        output = self.log.read()
        if process.returncode < 0:
            raise Ended(Status.CRASH, f"killed by signal {-process.returncode}")
        require(process.returncode in exit_statuses, f"exit status {process.returncode}")
        return output

    def note(self, text: str) -> None:
        print(text, file=self.log, flush=True)

    def _wait(self, process: subprocess.Popen[bytes]) -> None:
        while time.monotonic() < self.deadline and not interrupted.is_set():
            try:
                process.wait(POLL_SECONDS)
                return
            except subprocess.TimeoutExpired:
                continue
        process.kill()
        raise Ended(Status.TIMEOUT, "out of time")


def run(test: Test, log_path: Path, time_scale: float) -> tuple[Status, float]:
    """Returns the test's status and the seconds that it took."""
    log_path.parent.mkdir(parents=True, exist_ok=True)
    start = time.monotonic()
    with tempfile.TemporaryDirectory() as folder, log_path.open("w+", errors="replace") as log:
        trial = Trial(Path(folder), log, start + test.limit_seconds * time_scale)
        try:
            status = test.check(trial)
        except Ended as ended:
            trial.note(f"{ended.status.value}: {ended}")
            status = ended.status
    return status, time.monotonic() - start
