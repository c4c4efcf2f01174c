"""CLBlast's correctness programs. Each compares a routine, in every precision, with a CPU BLAS."""

import re
from collections.abc import Iterator
from functools import partial

from ..runner.trial import Status, Test, Trial, require

ROUTINES = """
    amax asum axpy axpybatched col2im convgemm copy dot dotc dotu gbmv gemm gemmbatched
    gemmstridedbatched gemv ger gerc geru had hbmv hemm hemv her her2 her2k herk hpmv hpr hpr2
    im2col nrm2 omatcopy sbmv scal spmv spr spr2 swap symm symv syr syr2 syr2k syrk tbmv tpmv trmm
    trmv trsm trsv
"""


def tests() -> Iterator[Test]:
    for routine in ROUTINES.split():
        yield Test("clblast", routine, partial(check, routine), 1800)


def check(routine: str, trial: Trial) -> Status:
    output = trial.succeed([f"clblast_test_x{routine}"])
    # A kernel that does not build counts as skipped, and shows as a backslash among the marks.
    require(not re.search(r"\\\x1b\[0m(?! ->)", output), "a kernel did not build")
    require(bool(re.search(r" [1-9]\d* test\(s\) passed", output)), "nothing was tested")
    return Status.PASS
