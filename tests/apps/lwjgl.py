"""The Java sample, through LWJGL."""

from collections.abc import Iterator
from pathlib import Path

from ..runner.trial import Status, Test, Trial

SAMPLES = Path(__file__).resolve().parents[2] / "samples"


def tests() -> Iterator[Test]:
    yield Test("lwjgl", "saxpy", check, 120)


def check(trial: Trial) -> Status:
    java = ["java", "-cp", "/usr/share/java/lwjgl.jar"]
    trial.succeed([*java, SAMPLES / "host" / "Saxpy.java", SAMPLES / "kernels" / "saxpy.cl"])
    return Status.PASS
