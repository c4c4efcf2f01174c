"""Checks and times CLBlast's GEMM on the first platform, and prints its rates as JSON."""

import ctypes
import json
import statistics
import time

import numpy as np
import pyopencl as cl

ROW_MAJOR, NOT_TRANSPOSED = 101, 111
WARM_UP_SECONDS = 1.5
CASES = [("S", 1024), ("S", 4000), ("D", 2048)]


def measure(queue: cl.CommandQueue, precision: str, n: int) -> float:
    scalar = {"S": ctypes.c_float, "D": ctypes.c_double}[precision]
    matrices = np.random.default_rng(0).random((3, n, n)).astype(scalar)
    flags = cl.mem_flags.COPY_HOST_PTR
    buffers = [cl.Buffer(queue.context, flags, hostbuf=matrix) for matrix in matrices]
    size = ctypes.c_size_t
    a, b, c = ((ctypes.c_void_p(buffer.int_ptr), size(0), size(n)) for buffer in buffers)
    arguments = [ROW_MAJOR, NOT_TRANSPOSED, NOT_TRANSPOSED, size(n), size(n), size(n)]
    handle = ctypes.byref(ctypes.c_void_p(queue.int_ptr))
    gemm = ctypes.CDLL("libclblast.so.1")[f"CLBlast{precision}gemm"]

    def seconds() -> float:
        start = time.perf_counter()
        if status := gemm(*arguments, scalar(1), *a, *b, scalar(0), *c, handle, None):
            raise OSError(f"CLBlast answers {status}")
        queue.finish()
        return time.perf_counter() - start

    seconds()
    end = time.perf_counter() + WARM_UP_SECONDS
    while time.perf_counter() < end:
        seconds()
    median = statistics.median(seconds() for _ in range(11))
    cl.enqueue_copy(queue, matrices[2], buffers[2])
    np.testing.assert_allclose(matrices[2], matrices[0] @ matrices[1], rtol=1e-4)
    return 2 * n**3 / median / 1e9


first = cl.CommandQueue(cl.Context(cl.get_platforms()[0].get_devices()[:1]))
print(json.dumps({f"{kind}GEMM {n}": measure(first, kind, n) for kind, n in CASES}))
