"""FFmpeg's OpenCL filters must give the frames that they give on PoCL."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial

from ..runner.trial import Status, Test, Trial
from .compare import ON_POCL, require_close

SIZE = "160x120"


def upload(source: str = "testsrc2", pixels: str = "yuv420p", before: str = "null") -> str:
    return f"{source}=size={SIZE}:rate=10:duration=0.6,format={pixels},{before},hwupload"


VIDEO = upload()
TWO_VIDEOS = f"{VIDEO}[a];{upload('smptebars')}[b];[a][b]"
SHAKEN = "crop=144:104:4*mod(n\\,3):3*mod(n\\,2)"
# Sampling at the very edge is undefined with the sampler that remap uses.
X_MAP = upload(pixels="gray16", before="geq=lum=W-2-X*0.9")
Y_MAP = upload(pixels="gray16", before="geq=lum=1+(X+Y)/3")

# Each filter's graph, and the pixel format that it ends in.
GRAPHS = {
    "avgblur": (f"{VIDEO},avgblur_opencl=3", "yuv420p"),
    "boxblur": (f"{VIDEO},boxblur_opencl=3:2", "yuv420p"),
    "colorkey": (f"{upload(pixels='rgba')},colorkey_opencl=red:0.3:0.2", "rgba"),
    "convolution": (f"{VIDEO},convolution_opencl=0 -1 0 -1 5 -1 0 -1 0", "yuv420p"),
    "deshake": (f"{upload(before=SHAKEN)},deshake_opencl", "yuv420p"),
    "dilation": (f"{VIDEO},dilation_opencl", "yuv420p"),
    "erosion": (f"{VIDEO},erosion_opencl", "yuv420p"),
    "nlmeans": (f"{VIDEO},nlmeans_opencl=s=10:p=3:r=5", "yuv420p"),
    "overlay": (f"{TWO_VIDEOS}overlay_opencl=40:30", "yuv420p"),
    "pad": (f"{VIDEO},pad_opencl=200:160:20:10:violet", "yuv420p"),
    "prewitt": (f"{VIDEO},prewitt_opencl", "yuv420p"),
    "program": (f"{VIDEO},program_opencl=user.cl:zoom", "yuv420p"),
    "remap": (f"{upload(pixels='rgba')}[a];{X_MAP}[x];{Y_MAP}[y];[a][x][y]remap_opencl", "rgba"),
    "roberts": (f"{VIDEO},roberts_opencl", "yuv420p"),
    "sobel": (f"{VIDEO},sobel_opencl", "yuv420p"),
    "source": (f"openclsrc=user.cl:waves:size={SIZE}:format=rgba", "rgba"),
    "transpose": (f"{VIDEO},transpose_opencl=clock", "yuv420p"),
    "unsharp": (f"{VIDEO},unsharp_opencl=7:7:1.5", "yuv420p"),
    "xfade": (f"{TWO_VIDEOS}xfade_opencl=fade:duration=0.4:offset=0.1", "yuv420p"),
}

# PoCL lacks the two-channel images that tonemap needs, so the CPU's zscale is its reference. The
# scene is too dim to be compressed, which leaves the conversions that the two have in common.
DIM_HDR = (
    f"nullsrc=size={SIZE},format=yuv420p10,geq=lum=150+X+Y/2:cb=500+Y/3:cr=525-X/4,"
    "setparams=range=tv:color_primaries=bt2020:color_trc=smpte2084:colorspace=bt2020nc"
)
TONEMAP = "tonemap_opencl=none:desat=0:t=bt709:p=bt709:m=bt709:format=nv12"
TONEMAP_ON_DEVICE = f"{DIM_HDR},format=p010,hwupload,{TONEMAP},hwdownload,format=nv12"
TONEMAP_ON_CPU = f"{DIM_HDR},zscale=npl=100:t=bt709:p=bt709:m=bt709,format=yuv420p,format=nv12"

USER_KERNELS = """
kernel void zoom(write_only image2d_t out, uint frame, read_only image2d_t in) {
    const sampler_t linear =
        CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
    int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    float2 place = convert_float2(pixel) / convert_float2(get_image_dim(out));
    write_imagef(out, pixel, read_imagef(in, linear, place / (1.1f + frame)));
}

kernel void waves(write_only image2d_t out, uint frame) {
    int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    float4 phase = (float4)(pixel.x, pixel.y, pixel.x + pixel.y, frame) / 9;
    write_imagef(out, pixel, 0.5f + 0.5f * sin(phase));
}
"""


def tests() -> Iterator[Test]:
    for name, (on_device, pixels) in GRAPHS.items():
        graph = f"{on_device},hwdownload,format={pixels}"
        yield Test("ffmpeg", name, partial(check, graph, graph, 1), 300)
    yield Test("ffmpeg", "tonemap", partial(check, TONEMAP_ON_DEVICE, TONEMAP_ON_CPU, 3), 300)


def check(graph: str, reference: str, tolerance: int, trial: Trial) -> Status:
    (trial.folder / "user.cl").write_text(USER_KERNELS)
    require_close(trial, frames(trial, graph, {}), frames(trial, reference, ON_POCL), tolerance)
    return Status.PASS


def frames(trial: Trial, graph: str, environment: Mapping[str, str]) -> bytes:
    ffmpeg = ["ffmpeg", "-v", "warning", "-y", "-init_hw_device", "opencl=cl:0.0"]
    ffmpeg += ["-filter_hw_device", "cl", "-filter_complex", graph]
    trial.succeed([*ffmpeg, "-frames:v", "6", "-f", "rawvideo", "frames"], environment)
    return (trial.folder / "frames").read_bytes()
