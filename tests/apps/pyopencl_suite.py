"""PyOpenCL's own tests, with a process for each test function."""

import re
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from ..runner.trial import Status, Test, Trial


def tests(folder: Path) -> Iterator[Test]:
    for path in sorted(folder.glob("test_*.py")):
        for function in re.findall(r"^def (test_\w+)", path.read_text(), re.MULTILINE):
            name = f"{path.stem}.{function}".replace("test_", "")
            yield Test("pyopencl", name, partial(check, f"{path}::{function}"), 900)


def check(node: str, trial: Trial) -> Status:
    pytest = [sys.executable, "-m", "pytest", "-q", "-rs", "--tb=short", "-p", "no:cacheprovider"]
    output = trial.succeed([*pytest, node], {"XDG_CACHE_HOME": str(trial.folder)})
    return Status.PASS if re.search(r"\b\d+ passed", output) else Status.SKIP
