"""Writes library/math/coefficients.cl: the math library's constants, polynomials and tables.

Run `python3 generate.py` with mpmath installed.
"""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

from mpmath import mp  # type: ignore[import-untyped]
from remez import Function, Real, fit, sample

OUTPUT = Path(__file__).resolve().parent.parent / "library" / "math" / "coefficients.cl"
mp.prec = 256


@dataclass(frozen=True)
class Format:
    """A floating-point type of OpenCL C."""

    name: str
    suffix: str
    precision: int
    exponent_bits: int
    word: str

    def round(self, value: Real) -> Real:
        """The nearest number of this type."""
        return mp.fadd(value, 0, prec=self.precision)

    def literal(self, value: Real) -> str:
        """The nearest number of this type as a hexadecimal literal."""
        return re.sub(r"\.?0*p", "p", float(self.round(value)).hex()) + self.suffix


FLOAT = Format("float", "f", 24, 8, "uint")
DOUBLE = Format("double", "", 53, 11, "ulong")


@dataclass(frozen=True)
class Polynomial:
    """An approximation of `function`. `weight` turns its error into the caller's relative one."""

    name: str
    formula: str
    function: Function
    weight: Function
    interval: tuple[float, float]
    terms: dict[Format, int]

    def source(self, type_: Format) -> str:
        """A function that evaluates the polynomial by Horner's rule."""
        terms = self.terms[type_]
        low, high = self.interval
        samples = sample(self.function, self.weight, mp.mpf(low), mp.mpf(high), terms)
        coefficients = [type_.round(value) for value in fit(samples, terms)]
        error = max(abs(point.error(coefficients)) for point in samples)
        first, *rest = [type_.literal(value) for value in reversed(coefficients)]
        lines = [
            f"// {self.formula} on [{low:g}, {high:g}]. Error: 2^{float(mp.log(error, 2)):.1f}.",
            f"#pragma for {type_.name}",
            f"T __{self.name}_polynomial(T x) {{",
            f"    T p = {first};",
            *(f"    p = __ir_mad(p, x, {literal});" for literal in rest),
            "    return p;",
            "}",
        ]
        return "\n".join(lines)


def odd(name: str, function: Function, limit: float, terms: tuple[int, int]) -> Polynomial:
    """The polynomial P with function(r) = r + r^3 P(r^2) for |r| up to `limit`."""
    return Polynomial(
        name,
        f"({name}(r) - r) / r^3 for x = r^2",
        lambda x: (function(mp.sqrt(x)) / mp.sqrt(x) - 1) / x,
        lambda x: x * mp.sqrt(x) / function(mp.sqrt(x)),
        (0, limit * limit),
        both(*terms),
    )


def both(float_terms: int, double_terms: int) -> dict[Format, int]:
    """The numbers of terms for the two types."""
    return {FLOAT: float_terms, DOUBLE: double_terms}


def scaled_erfc(t: Real) -> Real:
    """erfc without its decay, over a variable that maps the positive numbers to (-1, 1)."""
    a = 3 * (1 + t) / (1 - t)
    return mp.erfc(a) * mp.exp(a * a) * (a + 3)


def stirling_factor(t: Real) -> Real:
    """What is left of gamma(1 / t) without its growth. It tends to sqrt(2 pi)."""
    a = 1 / t
    return mp.exp(mp.loggamma(a) + a - (a - 0.5) * mp.log(a))


def polynomials() -> list[Polynomial]:
    """Every polynomial of the library."""
    erf_tails = [
        Polynomial(
            "erf_tail",
            "log2(erfc(x + 2))",
            lambda x: mp.log(mp.erfc(x + 2), 2),
            lambda x: mp.erfc(x + 2) * mp.ln2,
            (-1, high),
            {type_: terms},
        )
        for type_, high, terms in [(FLOAT, 2, 7), (DOUBLE, 4, 19)]
    ]
    erfc_tails = [
        Polynomial(
            "erfc",
            "erfc(a) exp(a^2) (a + 3) for x = (a - 3) / (a + 3)",
            scaled_erfc,
            lambda x: 1 / scaled_erfc(x),
            (-1, high),
            {type_: terms},
        )
        for type_, high, terms in [(FLOAT, 0.55, 10), (DOUBLE, 0.81, 23)]
    ]
    return [
        Polynomial(
            "exp",
            "(exp(x) - 1 - x) / x^2",
            lambda x: (mp.expm1(x) - x) / x**2,
            lambda x: x**2 / mp.expm1(x),
            (-0.347, 0.347),
            both(5, 10),
        ),
        Polynomial(
            "log",
            "(log(1 + x) - x) / x^2",
            lambda x: (mp.log1p(x) - x) / x**2,
            lambda x: x**2 / mp.log1p(x),
            (-0.293, 0.415),
            {FLOAT: 8},
        ),
        Polynomial(
            "atanh",
            "(2 atanh(u / 2) - u - u^3 / 12) / u^5 for x = u^2",
            lambda x: (2 * mp.atanh(mp.sqrt(x) / 2) / mp.sqrt(x) - 1 - x / 12) / x**2,
            lambda x: x**2,
            (0, 0.118),
            both(3, 7),
        ),
        odd("sin", mp.sin, 0.8, (3, 6)),
        Polynomial(
            "cos",
            "(cos(r) - 1) / r^2 for x = r^2",
            lambda x: (mp.cos(mp.sqrt(x)) - 1) / x,
            lambda x: x / mp.cos(mp.sqrt(x)),
            (0, 0.64),
            both(4, 7),
        ),
        odd("asin", mp.asin, 0.5, (5, 12)),
        odd("atan", mp.atan, 1, (8, 20)),
        odd("tan", mp.tan, 0.79, (6, 14)),
        odd("sinh", mp.sinh, 1, (3, 7)),
        odd("tanh", mp.tanh, 0.625, (5, 11)),
        Polynomial(
            "erf",
            "erf(r) / r for x = r^2",
            lambda x: mp.erf(mp.sqrt(x)) / mp.sqrt(x),
            lambda x: mp.sqrt(x) / mp.erf(mp.sqrt(x)),
            (0, 1),
            both(7, 12),
        ),
        *erf_tails,
        *erfc_tails,
        Polynomial(
            "gamma",
            "(1 / gamma(1 + x) - 1) / x",
            lambda x: (mp.rgamma(1 + x) - 1) / x,
            lambda x: 1 / (1 + x),
            (-0.5, 0.5),
            both(8, 15),
        ),
        Polynomial(
            "stirling",
            "gamma(a) exp(a) / a^(a - 1/2) for x = 1 / a",
            stirling_factor,
            lambda x: 1 / stirling_factor(x),
            (0, 0.0625),
            both(4, 8),
        ),
        Polynomial(
            "lgamma",
            "lgamma(2 + x) / x",
            lambda x: mp.loggamma(2 + x) / x,
            lambda x: x / mp.loggamma(2 + x),
            (-0.5, 0.5),
            both(8, 18),
        ),
        Polynomial(
            "lgamma_tail",
            "a (lgamma(a) less Stirling's formula) for x = 1 / a^2",
            lambda x: mp.log(stirling_factor(mp.sqrt(x)) / mp.sqrt(2 * mp.pi)) / mp.sqrt(x),
            lambda x: mp.sqrt(x) / 8,
            (0, 1 / 64),
            both(2, 5),
        ),
    ]


def define(name: str, for_float: Real, for_double: Real) -> str:
    """A macro with a value for each type."""
    literals = [FLOAT.literal(for_float), DOUBLE.literal(for_double)]
    entries = [f"({text})" if text.startswith("-") else text for text in literals]
    return f"#define {name} BY_SIZE({', '.join(entries)})"


def parts(names: list[str], value: Real) -> list[str]:
    """Macros whose sum is `value`, each the rounding of what the earlier ones leave."""
    lines = []
    rests = {FLOAT: value, DOUBLE: value}
    for name in names:
        lines.append(define(name, rests[FLOAT], rests[DOUBLE]))
        rests = {type_: rest - type_.round(rest) for type_, rest in rests.items()}
    return lines


def short_parts(name: str, value: Real) -> list[str]:
    """Two positive macros whose sum is `value`. The first times any exponent is exact."""
    heads = [
        mp.fadd(value, 0, prec=type_.precision - type_.exponent_bits, rounding="d")
        for type_ in (FLOAT, DOUBLE)
    ]
    return [
        define(f"{name}_HEAD", heads[0], heads[1]),
        define(f"{name}_TAIL", value - heads[0], value - heads[1]),
    ]


def constants() -> str:
    """Every constant of the library that is not a short binary fraction."""
    lines = [
        *parts(["LN2"], +mp.ln2),
        *parts(["LN10"], +mp.ln10),
        *parts(["LOG2_E"], 1 / mp.ln2),
        *parts(["LOG2_10"], mp.log(10, 2)),
        *parts(["LOG10_E"], 1 / mp.ln10),
        *parts(["SQRT_HALF"], mp.sqrt(0.5)),
        *parts(["ONE_OVER_PI"], 1 / mp.pi),
        *parts(["LOG_SQRT_TWO_PI"], mp.log(2 * mp.pi) / 2),
        "",
        "// A constant's rounding, followed by the roundings of what is left.",
        *parts(["HALF_PI", "HALF_PI_LOW", "HALF_PI_LOWEST"], mp.pi / 2),
        *parts(["TWELFTH", "TWELFTH_LOW"], mp.mpf(1) / 12),
        "",
        "// A head is so short that its product with an exponent is exact. Tails are positive.",
        *short_parts("LN2", +mp.ln2),
        *short_parts("LOG10_2", mp.log10(2)),
    ]
    return "\n".join(lines)


def two_over_pi(type_: Format) -> str:
    """The bits of 2 / pi that the reduction of the largest argument reaches."""
    word_bits = type_.precision + type_.exponent_bits
    largest_exponent = 2 ** (type_.exponent_bits - 1) - type_.precision
    count = (word_bits - 2 + largest_exponent) // word_bits + 4
    with mp.workprec(word_bits * (count + 1)):
        bits = int(mp.ldexp(2 / mp.pi, word_bits * (count - 1)))
    words = [(bits >> word_bits * index) % 2**word_bits for index in reversed(range(count))]
    text = ", ".join(f"0x{word:0{word_bits // 4}x}" for word in words)
    lines = [
        "// 2 / pi in fixed point. The first word is the integer part.",
        f"#pragma for {type_.name}",
        f"constant {type_.word} __two_over_pi[] = {{",
        textwrap.indent(textwrap.fill(text, 96), "    "),
        "};",
    ]
    return "\n".join(lines)


def main() -> None:
    """Writes the file."""
    sections = [
        "// Written by coefficients/generate.py. Change that script, not this file.",
        constants(),
        two_over_pi(FLOAT),
        two_over_pi(DOUBLE),
        *(polynomial.source(type_) for polynomial in polynomials() for type_ in polynomial.terms),
    ]
    OUTPUT.write_text("\n\n".join(sections) + "\n")


if __name__ == "__main__":
    main()
