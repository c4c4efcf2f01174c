"""piglit's `cl` profile, and the project's own cases through piglit's `cl-program-tester`."""

from __future__ import annotations

import ast
import gzip
import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from ..runner.trial import Status, Test, Trial

LIMIT_SECONDS = 300


def profile(piglit: Path) -> Iterator[Test]:
    with gzip.open(piglit / "tests" / "cl.xml.gz") as listing:
        options = ElementTree.parse(listing).iterfind("Test/option")
    for option in options:
        value = ast.literal_eval(option.attrib["value"])
        if option.attrib["name"] == "command":
            yield piglit_test(piglit, "piglit-api", value[0], value)
        elif option.attrib["name"] == "filename":
            suite = "piglit-generated" if value.startswith("generated") else "piglit-program"
            name = re.sub(r"^\w+/cl/(program/)?", "", value)
            yield piglit_test(piglit, suite, name, ["cl-program-tester", str(piglit / value)])


def unlisted(piglit: Path) -> Iterator[Test]:
    """The API tests that the package has and the profile leaves out."""
    for name in ["cl-api-enqueue-map-buffer", "cl-custom-use-sub-buffer-in-kernel"]:
        yield piglit_test(piglit, "piglit-unlisted", name, [name])


def cases(piglit: Path, folder: Path) -> Iterator[Test]:
    for path in sorted(folder.glob("*.cl")):
        yield piglit_test(piglit, "cases", path.name, ["cl-program-tester", str(path)])


def piglit_test(piglit: Path, suite: str, name: str, command: list[str]) -> Test:
    def check(trial: Trial) -> Status:
        program, *arguments = command
        environment = {"PIGLIT_SOURCE_DIR": str(piglit)}
        output = trial.succeed([piglit / "bin" / program, *arguments], environment)
        verdicts = re.findall(r'^PIGLIT: \{"result": "(\w+)"', output, re.MULTILINE)
        return Status(verdicts[0]) if verdicts in (["pass"], ["skip"]) else Status.FAIL

    return Test(suite, name, check, LIMIT_SECONDS)
