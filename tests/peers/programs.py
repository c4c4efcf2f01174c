"""Packaged programs that measure their own speed."""

import json
import re
import sys
from pathlib import Path

from .platforms import Platform, Rates

CLPEAK_TESTS = ["--global-bandwidth", "--compute-sp", "--compute-dp", "--compute-integer"]
HASH_MODES = {
    "md5": 0,
    "sha1": 100,
    "ntlm": 1000,
    "sha256": 1400,
    "sha512": 1700,
    "bcrypt": 3200,
    "wpa": 22000,
}


def clpeak(platform: Platform) -> Rates:
    """GB/s and billions of operations a second."""
    rates = {}
    for section in platform.output_of(["clpeak", *CLPEAK_TESTS]).split("\n\n"):
        kind = "bandwidth" if "bandwidth" in section else "compute"
        for name, rate in re.findall(r"((?:float|double|int)\d*) +: ([\d.]+)", section):
            rates[f"{kind} {name}"] = float(rate)
    return rates


def hashcat(platform: Platform) -> Rates:
    """Millions of hashes a second, after the self-test."""
    command = ["hashcat", "--benchmark", "--machine-readable", "--quiet"]
    command += ["--backend-ignore-cuda", "--backend-ignore-hip"]
    rates = {}
    for name, mode in HASH_MODES.items():
        last_field = platform.output_of([*command, f"--hash-type={mode}"]).rpartition(":")[2]
        rates[name] = float(last_field) / 1e6
    return rates


def clblast(platform: Platform) -> Rates:
    """Billions of operations a second."""
    rates: Rates = json.loads(
        platform.output_of([sys.executable, Path(__file__).with_name("gemm.py")])
    )
    return rates
