"""Runs piglit, the project's cases and the Khronos CTS on the OpenCL platform."""

import sysconfig
from collections.abc import Iterator
from pathlib import Path

from ..runner import session
from ..runner.trial import Test
from . import cts, piglit

HERE = Path(__file__).resolve().parent

parser = session.argument_parser("conformance", __doc__)
parser.add_argument("--cts", type=Path, help="the test_conformance folder of a built CTS")
parser.add_argument(
    "--piglit",
    type=Path,
    default=f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}/piglit",
    help="piglit's folder",
)
parser.add_argument("--without-piglit", action="store_true", help="for a machine that lacks it")
options = parser.parse_args()
if options.without_piglit and not options.cts:
    parser.error("--without-piglit leaves nothing to run unless --cts is given")


def find_tests() -> Iterator[Test]:
    if not options.without_piglit:
        yield from piglit.cases(options.piglit.resolve(), HERE.parent / "cases" / "run")
        yield from piglit.profile(options.piglit.resolve())
        yield from piglit.unlisted(options.piglit.resolve())
    if options.cts:
        yield from cts.tests(options.cts.resolve(strict=True), HERE / "cts-suites.txt")


session.main(options, find_tests, HERE / "known-failures.txt")
