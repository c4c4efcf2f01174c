"""Times programs from outside the project on several OpenCL platforms."""

import argparse
import statistics
import tempfile
from pathlib import Path

from . import polybench, programs
from .platforms import Platform, Rates, platform_of

PROGRAMS = {"clpeak": programs.clpeak, "clblast": programs.clblast, "hashcat": programs.hashcat}


def print_table(title: str, platforms: list[Platform], columns: list[Rates]) -> None:
    baseline, *others = columns
    print(f"{title:40}" + "".join(f"{platform.name:>20}" for platform in platforms))
    for name, base in baseline.items():
        cells = (
            f"{rates[name]:12.4g} {rates[name] / base:6.2f}x" if name in rates else "failed"
            for rates in others
        )
        print(f"  {name:38}{base:20.4g}" + "".join(f"{cell:>20}" for cell in cells))
    for platform, rates in zip(platforms[1:], others, strict=True):
        if ratios := [rates[name] / base for name, base in baseline.items() if name in rates]:
            mean = statistics.geometric_mean(ratios)
            print(f"  {platform.name}: {mean:.2f}x, the geometric mean of {len(ratios)}", flush=True)


def compare_polybench(platforms: list[Platform], suite: Path, timer: Path) -> None:
    baseline = polybench.run_all(platforms[0], suite, timer)
    # oclc compiles at a launch, which a program's own timer counts unless the disk cache spares it.
    for run in ("first", "second"):
        outputs = [baseline, *(polybench.run_all(it, suite, timer) for it in platforms[1:])]
        for clock, pattern in [("kernels", polybench.KERNEL_TIME), ("own timer", polybench.OWN_TIME)]:
            columns = [polybench.rates(it, baseline, pattern) for it in outputs]
            print_table(f"PolyBench, {run} run, {clock}", platforms, columns)


parser = argparse.ArgumentParser(prog="python3 -m tests.peers", description=__doc__)
parser.add_argument("icd_files", nargs="+", type=Path, help="the first is the baseline")
parser.add_argument("--programs", nargs="*", choices=PROGRAMS, default=list(PROGRAMS))
parser.add_argument("--polybench", type=Path, help="the OpenCL folder of a built PolyBench/GPU")
parser.add_argument("--timer", type=Path, default="target/kernel_time.so")
options = parser.parse_args()

with tempfile.TemporaryDirectory() as scratch:
    chosen = [platform_of(file, Path(scratch)) for file in options.icd_files]
    if options.polybench:
        compare_polybench(chosen, options.polybench.resolve(), options.timer.resolve(strict=True))
    for program in options.programs:
        print_table(program, chosen, [PROGRAMS[program](platform) for platform in chosen])
