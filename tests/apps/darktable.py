"""darktable must develop a raw photograph to the same picture with OpenCL as without."""

from __future__ import annotations

import re
import struct
from array import array
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from ..runner.trial import Status, Test, Trial, require
from . import dng
from .compare import AS_GPU, require_close

# darktable's kernels and its CPU code treat this many pixels at the edges in different ways.
MARGIN = 10

# Each edit is a module, the version of its parameters, and those as the C struct has them.
Edit = tuple[str, int, list[float]]
EDITS: dict[str, list[Edit]] = {
    "default": [],
    "demosaic-ppg": [("demosaic", 4, [3, 0.1, 2, 0, 1, 0.2])],
    "demosaic-vng": [("demosaic", 4, [0, 0.0, 0, 2, 1, 0.2])],
    "tone": [
        ("exposure", 6, [0, 0.0, -0.5, 50.0, -4.0, 0]),
        ("colisa", 1, [0.2, 0.1, 0.1]),
        ("graduatednd", 1, [1.0, 0.0, 20.0, 50.0, 0.0, 0.0]),
        # With dithering, because without it the CPU's code uses another curve than the kernel.
        ("vignette", 4, [80.0, 50.0, -0.5, -0.5, 0.0, 0.0, 0, 1.0, 1.0, 2, 1]),
    ],
    "colour": [
        ("velvia", 2, [25.0, 1.0]),
        ("vibrance", 2, [25.0]),
        ("colorcontrast", 2, [1.2, 0.0, 0.9, 0.0, 1]),
        ("colorcorrection", 1, [5.0, -5.0, -5.0, 5.0, 1.0]),
        ("splittoning", 1, [0.0, 0.5, 0.2, 0.5, 0.5, 33.0]),
    ],
    "sharpen": [("sharpen", 1, [2.0, 0.5, 0.5])],
    "local-contrast": [("bilat", 3, [1, 0.5, 0.5, 0.25, 0.5])],
    "bilateral-grid": [("bilat", 3, [0, 20.0, 10.0, 0.25, 0.5])],
    "gaussian": [("lowpass", 4, [0, 3.0, 1.0, 0.0, 1.0, 0, 1])],
    "denoise": [("nlmeans", 2, [2.0, 50.0, 0.5, 1.0])],
    "diffuse": [("diffuse", 2, [2, 0.0, 8, 1.0, 0.0, *[1.0] * 4, 0.0, -0.2, 0.1, -0.2, 0.1, 0])],
    "lens-blur": [("blurs", 1, [0, 4, 5, 1.0, 1.0, 0.0, 0.0, 0.0, 0.0])],
    "haze": [("hazeremoval", 1, [0.2, 0.2])],
}

SIDECAR = """<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:darktable="http://darktable.sf.net/" darktable:xmp_version="5"
    darktable:auto_presets_applied="1" darktable:iop_order_version="2"
    darktable:history_end="{count}">
<darktable:history><rdf:Seq>{steps}</rdf:Seq></darktable:history>
</rdf:Description></rdf:RDF></x:xmpmeta>
"""
STEP = """<rdf:li darktable:num="{}" darktable:operation="{}" darktable:modversion="{}"
    darktable:params="{}" darktable:enabled="1" darktable:multi_name=""
    darktable:multi_priority="0"/>"""


def tests() -> Iterator[Test]:
    for name, edits in EDITS.items():
        yield Test("darktable", name, partial(check, edits), 900)


def sidecar(edits: list[Edit]) -> str:
    steps = []
    for number, (module, version, values) in enumerate(edits):
        layout = "".join("i" if isinstance(value, int) else "f" for value in values)
        steps.append(STEP.format(number, module, version, struct.pack(layout, *values).hex()))
    return SIDECAR.format(count=len(steps), steps="\n".join(steps))


def interior(picture: Path) -> list[float]:
    """The samples of a PFM file, less the margin."""
    _magic, size, _scale, data = picture.read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    samples = array("f", data)
    return [
        samples[3 * (y * width + x) + channel]
        for y in range(MARGIN, height - MARGIN)
        for x in range(MARGIN, width - MARGIN)
        for channel in range(3)
    ]


def check(edits: list[Edit], trial: Trial) -> Status:
    (trial.folder / "in.dng").write_bytes(dng.photograph())
    if edits:
        (trial.folder / "in.dng.xmp").write_text(sidecar(edits))

    def export(name: str, *options: str) -> tuple[str, Sequence[float]]:
        darktable = ["darktable-cli", "in.dng", f"{name}.pfm", "--core", "-d", "perf"]
        output = trial.succeed(
            [*darktable, "--configdir", name, "--cachedir", name, *options], AS_GPU
        )
        return output, interior(trial.folder / f"{name}.pfm")

    _, expected = export("cpu", "--disable-opencl")
    # Without this setting darktable times the device, and drops one that is slower than the CPU.
    output, actual = export("opencl", "-d", "opencl", "--conf", "opencl_checksum=OFF")
    # darktable falls back on the CPU whenever OpenCL fails.
    require("' on GPU" in output, "OpenCL was not used")
    # The default way of reconstructing highlights has no kernel.
    on_cpu = set(re.findall("`(.*)' on CPU", output)) - {"highlight reconstruction"}
    require(not on_cpu and "version mismatch" not in output, "a module did not use OpenCL")
    require_close(trial, actual, expected, tolerance=1 / 255, outlier_share=0.001)
    return Status.PASS
