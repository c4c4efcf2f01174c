"""Runs packaged applications on the OpenCL platform, and checks their results."""

from collections.abc import Iterator
from pathlib import Path

from ..runner import session
from ..runner.trial import Test
from . import clblast, darktable, ffmpeg, gegl, hashcat, lwjgl, pyopencl_suite

parser = session.argument_parser("apps", __doc__)
parser.add_argument("--pyopencl", type=Path, help="the folder of PyOpenCL's tests")
options = parser.parse_args()


def find_tests() -> Iterator[Test]:
    for application in (lwjgl, ffmpeg, gegl, darktable, hashcat, clblast):
        yield from application.tests()
    if options.pyopencl:
        yield from pyopencl_suite.tests(options.pyopencl.resolve(strict=True))


session.main(options, find_tests, Path(__file__).with_name("known-failures.txt"))
