"""GEGL's operations must give the same picture with OpenCL as without."""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from ..runner.trial import Status, Test, Trial, require
from .compare import AS_GPU, ON_POCL, require_close

ON_CPU = {"GEGL_USE_OPENCL": "no"}
SECOND_INPUT = "aux=[ gegl:load path=in.png gegl:translate x=9 y=5 gegl:opacity value=0.5 ]"

OPERATIONS = [
    "alien-map",
    "bilateral-filter",
    "box-blur",
    "brightness-contrast contrast=1.3 brightness=0.1",
    "cell-noise",
    "checkerboard",
    "color-exchange red-threshold=0.4 green-threshold=0.4 blue-threshold=0.4 to-color=blue",
    "color-temperature intended-temperature=4000",
    "diffraction-patterns",
    "edge-laplace",
    "exposure exposure=0.7",
    "gblur-1d filter=fir",
    "hue-chroma hue=40",
    "invert-linear",
    "levels in-low=0.1 out-high=0.8",
    "mono-mixer",
    "noise-hsv",
    "noise-hurl",
    f"opacity value=0.7 {SECOND_INPUT}",
    f"over {SECOND_INPUT}",
    "pixelize",
    "posterize",
    "red-eye-removal",
    "simplex-noise",
    "stretch-contrast",
    "texturize-canvas",
    "threshold value=0.75",
    "value-invert",
    "video-degradation",
    "vignette",
    f"weighted-blend {SECOND_INPUT}",
]
# The kernels of these differ from the CPU's code on any platform, so PoCL is the reference.
UNLIKE_CPU = [
    "gaussian-blur-selective",
    # At this angle no sample falls exactly on a pixel, where the kernel's interpolation jumps.
    "motion-blur-circular angle=1",
    "motion-blur-linear",
    "noise-reduction",
    "oilify",
    "snn-mean",
]


def tests() -> Iterator[Test]:
    on_pocl = {**ON_POCL, "GEGL_USE_OPENCL": "cpu"}
    for operations, reference in [(OPERATIONS, ON_CPU), (UNLIKE_CPU, on_pocl)]:
        for operation in operations:
            yield Test("gegl", operation.split()[0], partial(check, operation, reference), 300)


def check(operation: str, reference: Mapping[str, str], trial: Trial) -> Status:
    crop = ["gegl:crop", "width=160", "height=120"]
    picture = ["gegl:plasma", "seed=1", "gegl:opacity", "value=0.9"]
    trial.succeed(["gegl", "-o", "in.png", "--", *picture, *crop], ON_CPU)
    gegl = ["gegl", "in.png", "-o", "out.npy", "--", *f"gegl:{operation}".split(), *crop]

    def pixels() -> Sequence[float]:
        _header, data = (trial.folder / "out.npy").read_bytes().split(b"\n", 1)
        return array("f", data)

    trial.succeed(gegl, reference)
    expected = pixels()
    # After an OpenCL error GEGL warns, and carries on without it.
    output = trial.succeed(gegl, {**AS_GPU, "GEGL_USE_OPENCL": "yes"})
    require(": pipeline " in output, "no kernel was launched")
    require("Error in" not in output and "error:" not in output, "an OpenCL call failed")
    require_close(trial, pixels(), expected, tolerance=1e-4, outlier_share=0.001)
    return Status.PASS
