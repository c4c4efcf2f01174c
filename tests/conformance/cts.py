"""The Khronos OpenCL CTS, with a process for each sub-test."""

from __future__ import annotations

import itertools
import json
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from ..runner.known import read_table
from ..runner.trial import Status, Test, Trial, require

LIMIT_SECONDS = 1800

INTEGERS = ["uchar", "char", "ushort", "short", "uint", "int", "ulong", "long"]
FLOATS = ["half", "float", "double"]
ROUNDINGS = ["", "_rte", "_rtp", "_rtn", "_rtz"]


def tests(cts: Path, table: Path) -> Iterator[Test]:
    for suite, wanted, command in read_table(table, 3):
        program, *arguments = command.split()
        # A machine may have only some of the programs. The others count as failures if chosen.
        if not (cts / program).exists():
            yield Test(suite, "missing-program", lambda trial: Status.FAIL, LIMIT_SECONDS)
            continue
        parts = conversions() if suite == "conversions" else sub_tests(cts / program)
        for name, selectors in parts.items():
            if re.fullmatch(wanted, name):
                yield cts_test(suite, name, cts / program, [*arguments, *selectors])


def sub_tests(program: Path) -> dict[str, list[str]]:
    """Maps the name of each sub-test to the arguments that select it."""
    names = subprocess.check_output([program, "--list"], text=True).split()
    return {name: [name] for name in names}


def conversions() -> dict[str, list[str]]:
    """This suite lists itself as one sub-test, which takes hours. Split it by pair of types."""
    parts = {}
    for result, source in itertools.product(INTEGERS + FLOATS, repeat=2):
        saturations = ["", "_sat"] if result in INTEGERS else [""]
        modes = itertools.product(saturations, ROUNDINGS)
        parts[f"{result}_{source}"] = [f"{result}{sat}{mode}_{source}" for sat, mode in modes]
    return parts


def cts_test(suite: str, name: str, program: Path, arguments: list[str]) -> Test:
    def check(trial: Trial) -> Status:
        summary = trial.folder / "results.json"
        environment = {"CL_CONFORMANCE_RESULTS_FILENAME": str(summary)}
        # The compiler suite looks for its headers in the current folder.
        trial.succeed([program, *arguments], environment, program.parent)
        require(summary.exists(), "the program gave no verdict")
        verdicts = set(json.loads(summary.read_text())["results"].values())
        return Status(verdicts.pop()) if len(verdicts) == 1 else Status.FAIL

    return Test(suite, name, check, LIMIT_SECONDS, " ".join(arguments))
