"""The command line: chooses tests, runs those that lack a result, and reports."""

from __future__ import annotations

import argparse
import hashlib
import os
import signal
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from fnmatch import fnmatchcase
from pathlib import Path

from . import opencl, trial
from .known import KnownFailures
from .report import report
from .results import Result, Results
from .trial import Test

# For each value of --rerun: given this build's hash, whether a saved result is obtained again.
RERUN: dict[str, Callable[[Result, str], bool]] = {
    "stale": lambda saved, build: saved.build != build,
    "failed": lambda saved, build: saved.status.is_failure,
    "all": lambda saved, build: True,
    "none": lambda saved, build: False,
}


def argument_parser(name: str, description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"python3 -m tests.{name}", description=description)
    add = parser.add_argument
    add("patterns", nargs="*", metavar="SUITE[/TEST]", help="what to run; wildcards work")
    add("--exclude", action="append", default=[], metavar="SUITE[/TEST]", help="what to leave out")
    add("--icd", type=Path, default="target/release/liboclc_icd.so", help="the library to test")
    add("--driver", type=Path, help="the manifest (.json) of the Vulkan driver to use")
    add("--results", type=Path, default=f"target/{name}", help="the folder of results and logs")
    add(
        "--rerun",
        choices=RERUN,
        default="stale",
        help="which saved results to obtain again; by default those of another build",
    )
    add("--jobs", type=int, default=1, help="how many tests run at once")
    add("--time-scale", type=float, default=1, help="multiplies the time limits")
    add("--list", action="store_true", help="only print the names of the tests")
    add("--report", action="store_true", help="only print the table of the saved results")
    return parser


def main(
    options: argparse.Namespace, find_tests: Callable[[], Iterable[Test]], known_failures: Path
) -> None:
    """Exits with 0 if every result is as expected, 1 if not, and 2 if the run could not start."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        tests = select(list(find_tests()), options.patterns, options.exclude)
        if options.list:
            print("\n".join(test.path for test in tests))
        elif not check(tests, options, known_failures):
            sys.exit(1)
    except (OSError, ValueError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit("Interrupted. The same command resumes.")


def select(tests: list[Test], patterns: Sequence[str], excluded: Sequence[str]) -> list[Test]:
    def matches(test: Test, pattern: str) -> bool:
        return fnmatchcase(test.path if "/" in pattern else test.suite, pattern)

    for pattern in [*patterns, *excluded]:
        if not any(matches(test, pattern) for test in tests):
            raise ValueError(f"no test matches '{pattern}'; --list shows them")
    return [
        test
        for test in tests
        if any(matches(test, pattern) for pattern in patterns or ["*"])
        and not any(matches(test, pattern) for pattern in excluded)
    ]


def check(tests: list[Test], options: argparse.Namespace, known_failures: Path) -> bool:
    build = hashlib.sha256(options.icd.read_bytes()).hexdigest()
    if options.driver:
        manifest = str(options.driver.resolve(strict=True))
        os.environ.update(VK_DRIVER_FILES=manifest, VK_ICD_FILENAMES=manifest)

    with tempfile.TemporaryDirectory() as vendors:
        opencl.select_library(options.icd, Path(vendors))
        device = opencl.describe_device()
        print(device, flush=True)
        known = KnownFailures(known_failures, device)
        results = Results(options.results, device)

        def is_due(test: Test) -> bool:
            saved = results.load(test)
            return saved is None or RERUN[options.rerun](saved, build)

        if not options.report:
            run_all(list(filter(is_due, tests)), results, build, options)
    return report(tests, results, known)


def run_all(tests: list[Test], results: Results, build: str, options: argparse.Namespace) -> None:
    pool = ThreadPoolExecutor(options.jobs)
    try:
        futures = {
            pool.submit(trial.run, test, results.log_path(test), options.time_scale): test
            for test in tests
        }
        # Only this thread saves, so a test that an interruption cuts short leaves no result.
        for count, future in enumerate(as_completed(futures), 1):
            test, (status, seconds) = futures[future], future.result()
            results.save(test, Result(status, seconds, build, test.arguments))
            print(f"[{count}/{len(tests)}] {status.value} {test.path} {seconds:.1f} s", flush=True)
    finally:
        trial.interrupted.set()
        pool.shutdown(cancel_futures=True)
