"""Polynomials of least weighted maximum error, by the Remez exchange on a grid."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby
from typing import Any, TypeAlias

from mpmath import mp  # type: ignore[import-untyped]

# mpmath has no type annotations.
Real: TypeAlias = Any
Function: TypeAlias = Callable[[Real], Real]

POINTS_PER_TERM = 24
MAX_EXCHANGES = 20


@dataclass(frozen=True)
class Sample:
    """A function's value at `x`, and what an error there is multiplied by."""

    x: Real
    value: Real
    weight: Real

    def error(self, coefficients: list[Real]) -> Real:
        """The weighted error of a polynomial whose constant term comes first."""
        return (mp.polyval(coefficients[::-1], self.x) - self.value) * self.weight


def sample(function: Function, weight: Function, low: Real, high: Real, terms: int) -> list[Sample]:
    """Samples at Chebyshev's nodes, which avoid the ends and the middle, where 0/0 may occur."""
    count = POINTS_PER_TERM * (terms + 1)
    nodes = [(1 - mp.cospi(mp.mpf(2 * i + 1) / (2 * count))) / 2 for i in range(count)]
    points = [low + (high - low) * node for node in nodes]
    return [Sample(x, function(x), abs(weight(x))) for x in points]


def fit(samples: list[Sample], terms: int) -> list[Real]:
    """The best polynomial with this many terms, constant term first."""
    reference = samples[POINTS_PER_TERM // 2 :: POINTS_PER_TERM]
    for _ in range(MAX_EXCHANGES):
        coefficients = equioscillating(reference)
        peaks = error_peaks(samples, coefficients, terms + 1)
        if peaks == reference:
            return coefficients
        reference = peaks
    raise ArithmeticError("the Remez exchange did not converge")


def equioscillating(reference: list[Sample]) -> list[Real]:
    """The polynomial whose errors at the samples have one size and alternate in sign."""
    terms = len(reference) - 1
    rows = [
        [point.x**power for power in range(terms)] + [(-1) ** index / point.weight]
        for index, point in enumerate(reference)
    ]
    solution = mp.lu_solve(mp.matrix(rows), mp.matrix([point.value for point in reference]))
    return [solution[power] for power in range(terms)]


def error_peaks(samples: list[Sample], coefficients: list[Real], count: int) -> list[Sample]:
    """The worst sample of each run of errors of one sign, less the smaller surplus ends."""
    errors = [(point.error(coefficients), point) for point in samples]
    runs = groupby(errors, key=lambda pair: pair[0] > 0)
    peaks = [max(run, key=lambda pair: abs(pair[0])) for _, run in runs]
    while len(peaks) > count:
        peaks.pop(0 if abs(peaks[0][0]) < abs(peaks[-1][0]) else -1)
    return [point for _, point in peaks]
