"""The table of results, and the verdict."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence

from .known import KnownFailures
from .results import Results
from .trial import Test

COLUMNS = ["Tests", "Pass", "Skip", "Known failures", "Unexpected", "Not run", "Seconds"]


def report(tests: Sequence[Test], results: Results, known: KnownFailures) -> bool:
    """Prints the table. Returns whether every test has the result that the list expects."""
    suites: dict[str, Counter[str]] = defaultdict(Counter)
    builds = set()
    for test in tests:
        counts = suites[test.suite]
        counts["Tests"] += 1
        result = results.load(test)
        if result is None:
            counts["Not run"] += 1
            continue
        builds.add(result.build)
        counts["Milliseconds"] += round(result.seconds * 1000)
        if surprise := known.surprise(test, result.status):
            print(f"unexpected: {test.path}: {surprise}")
            counts["Unexpected"] += 1
        elif result.status.is_failure:
            counts["Known failures"] += 1
        else:
            counts[result.status.value.capitalize()] += 1

    total = sum(suites.values(), Counter[str]())
    print_table({**suites, "Total": total})
    print(f"Logs: {results.folder}")
    if len(builds) > 1:
        print(f"These results come from {len(builds)} builds of the library.")
    return total["Unexpected"] == 0 and total["Not run"] == 0


def print_table(suites: dict[str, Counter[str]]) -> None:
    """Prints Markdown, as the documentation has it."""
    rows = [["Suite", *COLUMNS], ["---", *("---:" for _ in COLUMNS)]]
    for suite, counts in suites.items():
        cells = {**counts, "Seconds": round(counts["Milliseconds"] / 1000)}
        rows.append([suite, *(str(cells.get(column, 0)) for column in COLUMNS)])
    widths = [max(map(len, column)) for column in zip(*rows)]
    print()
    for name, *numbers in rows:
        padded = (number.rjust(width) for number, width in zip(numbers, widths[1:]))
        print("|", " | ".join([name.ljust(widths[0]), *padded]), "|")
    print()
