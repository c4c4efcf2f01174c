"""Points the ICD loader at one library, and asks which device programs will then get."""

import ctypes
import os
from pathlib import Path

CL_PLATFORM_NAME = 0x0902
CL_DEVICE_NAME = 0x102B
CL_DEVICE_TYPE_DEFAULT = 1


def select_library(library: Path, vendors: Path) -> None:
    """Makes `library` the only ICD of this process and its children. `vendors` is a new folder."""
    (vendors / "only.icd").write_text(f"{library.resolve()}\n")
    # A folder with a final slash is the one form that every loader understands.
    os.environ["OCL_ICD_VENDORS"] = f"{vendors}/"


def describe_device() -> str:
    """Returns "PLATFORM: DEVICE" for the default device."""
    loader = ctypes.CDLL("libOpenCL.so.1")
    platform, device = ctypes.c_void_p(), ctypes.c_void_p()
    default = ctypes.c_uint64(CL_DEVICE_TYPE_DEFAULT)
    if loader.clGetPlatformIDs(1, ctypes.byref(platform), None) != 0:
        raise OSError("the library offers no OpenCL platform")
    if loader.clGetDeviceIDs(platform, default, 1, ctypes.byref(device), None) != 0:
        raise OSError("the OpenCL platform has no device")

    size = ctypes.c_size_t(1024)
    platform_name, device_name = (ctypes.create_string_buffer(size.value) for _ in range(2))
    loader.clGetPlatformInfo(platform, CL_PLATFORM_NAME, size, platform_name, None)
    loader.clGetDeviceInfo(device, CL_DEVICE_NAME, size, device_name, None)
    return f"{platform_name.value.decode()}: {device_name.value.decode()}"
