"""Makes a small raw photograph: a Bayer mosaic of a test scene, in a DNG file."""

from __future__ import annotations

import math
import random
import struct

WIDTH, HEIGHT = 320, 240
WHITE = 4095

# TIFF's codes for the types of its fields. A rational is two numbers.
BYTE, ASCII, SHORT, LONG, RATIONAL, SIGNED_RATIONAL = 1, 2, 3, 4, 5, 10
LAYOUTS = {BYTE: "B", ASCII: "B", SHORT: "H", LONG: "I", RATIONAL: "II", SIGNED_RATIONAL: "ii"}
HEADER_BYTES = 8


def mosaic() -> bytes:
    """Waves of colour over a checkerboard, with noise, and some highlights that clip."""
    noise = random.Random(1)
    samples = []
    for y in range(HEIGHT):
        for x in range(WIDTH):
            colour = x % 2 + y % 2
            wave = 0.6 + 0.25 * math.sin(x / 23 + 2 * colour) * math.cos(y / 31 - colour)
            square = 0.5 + 0.5 * ((x // 40 + y // 40) % 2)
            light = wave * square * (0.1 + 1.3 * x / WIDTH) * noise.uniform(0.97, 1.03)
            samples.append(min(WHITE, round(WHITE * light)))
    return struct.pack(f"<{len(samples)}H", *samples)


def photograph() -> bytes:
    pixels = mosaic()
    xyz_to_srgb = [3240, -1537, -499, -969, 1876, 42, 56, -204, 1057]
    fields = [
        (254, LONG, [0]),  # NewSubfileType: the main image
        (256, LONG, [WIDTH]),
        (257, LONG, [HEIGHT]),
        (258, SHORT, [16]),  # BitsPerSample
        (259, SHORT, [1]),  # Compression: none
        (262, SHORT, [32803]),  # PhotometricInterpretation: a colour filter array
        (271, ASCII, list(b"Test\0")),  # Make
        (272, ASCII, list(b"Scene\0")),  # Model
        (273, LONG, [HEADER_BYTES]),  # StripOffsets
        (277, SHORT, [1]),  # SamplesPerPixel
        (278, LONG, [HEIGHT]),  # RowsPerStrip
        (279, LONG, [len(pixels)]),  # StripByteCounts
        (33421, SHORT, [2, 2]),  # CFARepeatPatternDim
        (33422, BYTE, [0, 1, 1, 2]),  # CFAPattern: RGGB
        (50706, BYTE, [1, 4, 0, 0]),  # DNGVersion
        (50717, LONG, [WHITE]),  # WhiteLevel
        (50721, SIGNED_RATIONAL, [n for m in xyz_to_srgb for n in (m, 1000)]),  # ColorMatrix1
        (50728, RATIONAL, [9, 10, 1, 1, 8, 10]),  # AsShotNeutral
        (50778, SHORT, [21]),  # CalibrationIlluminant1: D65
    ]
    body, entries = pixels, b""
    for tag, kind, numbers in fields:
        count = len(numbers) // len(LAYOUTS[kind])
        value = struct.pack("<" + LAYOUTS[kind] * count, *numbers)
        if len(value) > 4:
            padded = value + bytes(len(value) % 2)
            body, value = body + padded, struct.pack("<I", HEADER_BYTES + len(body))
        entries += struct.pack("<HHI4s", tag, kind, count, value)
    header = struct.pack("<2sHI", b"II", 42, HEADER_BYTES + len(body))
    return header + body + struct.pack("<H", len(fields)) + entries + bytes(4)
