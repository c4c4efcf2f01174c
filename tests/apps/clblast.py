"""CLBlast's correctness programs. Each compares one routine with a CPU BLAS."""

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
    coloured = trial.succeed([f"clblast_test_x{routine}"], exit_statuses=(0, 1))
    output = re.sub(r"\x1b\[\d+m", "", coloured)
    # Half precision comes last and is not judged, because some of its references are wrong.
    judged = re.split(r"Starting tests for the 'i?H", output)[0]
    # A kernel that does not build counts as skipped, and shows as a backslash among the marks.
    require(not re.search(r"\\(?! ->)", judged), "a kernel did not build")
    totals = re.findall(r"(\d+) test\(s\) passed\s.*\s+(\d+) test\(s\) failed", judged)
    require(0 < len(totals) == judged.count("Starting tests"), "the program did not finish")
    require(all(passed != "0" and failed == "0" for passed, failed in totals), "wrong results")
    return Status.PASS
