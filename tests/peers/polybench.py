"""PolyBench/GPU, from a folder in which its OpenCL programs have been built."""

import os
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from .platforms import Platform, Rates

KERNEL_TIME = r"Kernel time in seconds: (\S+)"
OWN_TIME = r"GPU Time in seconds:\s+(\S+)"
MISMATCHES = r"Non-Matching.*: (\d+)"


def run_all(platform: Platform, suite: Path, timer: Path) -> dict[str, str]:
    """Returns each program's output. `timer` is the library made from `kernel_time.c`."""
    started = {}
    for program in programs(suite):
        process = subprocess.Popen(
            [program],
            cwd=program.parent,
            env=platform.environment | {"LD_PRELOAD": str(timer)},
            stdout=subprocess.PIPE,
            text=True,
        )
        assert process.stdout
        # Once it has left the device, a program can check its results while the next one runs.
        started[program.parent.name] = process, read_past_device_time(process.stdout)
    outputs = {}
    for name, (process, start) in started.items():
        assert process.stdout
        outputs[name] = start + process.stdout.read()
        process.wait()
    return outputs


def programs(suite: Path) -> list[Path]:
    return sorted(path for path in suite.glob("*/*") if path.is_file() and os.access(path, os.X_OK))


def read_past_device_time(lines: Iterator[str]) -> str:
    text = ""
    while not re.search(OWN_TIME, text) and (line := next(lines, "")):
        text += line
    return text


def rates(outputs: dict[str, str], baseline: dict[str, str], time_pattern: str) -> Rates:
    """Runs a second. A program with more mismatches than on the baseline gets no figure."""
    found = {}
    for name, output in outputs.items():
        seconds, wrong = re.search(time_pattern, output), re.search(MISMATCHES, output)
        allowed = re.search(MISMATCHES, baseline[name])
        if seconds and wrong and allowed and int(wrong[1]) <= int(allowed[1]):
            found[name] = 1 / float(seconds[1])
    return found
