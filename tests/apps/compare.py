"""What the checks of image programs share."""

from __future__ import annotations

from collections.abc import Sequence

from ..runner.trial import Trial, require

ON_POCL = {"OCL_ICD_VENDORS": "/etc/OpenCL/vendors/pocl.icd"}
# These programs use OpenCL only on a GPU. The log tells whether they did.
AS_GPU = {"OCLC_DEVICE_TYPE": "gpu", "OCLC_LOG": "1"}


def require_close(
    trial: Trial,
    actual: Sequence[float],
    expected: Sequence[float],
    tolerance: float,
    outlier_share: float = 0,
) -> None:
    """`outlier_share` is for programs in which a rounding error can tip a comparison."""
    require(len(set(expected)) > 1, "the reference is blank")
    require(len(actual) == len(expected), "the sizes differ")
    errors = [abs(a - e) for a, e in zip(actual, expected)]
    outliers = sum(not error <= tolerance for error in errors)
    trial.note(f"largest error {max(errors):.3g}; {outliers} of {len(errors)} above {tolerance}")
    require(outliers <= outlier_share * len(errors), "the results differ")
