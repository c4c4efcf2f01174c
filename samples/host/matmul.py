"""Multiplies two matrices with kernels/matmul.cl through PyOpenCL, and checks against NumPy."""

from pathlib import Path

import numpy as np
import pyopencl as cl

SOURCE = Path(__file__).parent.parent / "kernels" / "matmul.cl"
TILE = 16
M, N, K = 200, 150, 100


def whole_tiles(size: int) -> int:
    return (size + TILE - 1) // TILE * TILE


context = cl.create_some_context(interactive=False)
device = context.devices[0]
print(f"{device.platform.name}: {device.name}")
queue = cl.CommandQueue(context)
program = cl.Program(context, SOURCE.read_text()).build()

random = np.random.default_rng(1)
a = random.random((M, K), dtype=np.float32)
b = random.random((K, N), dtype=np.float32)
c = np.empty((M, N), dtype=np.float32)

from_host = cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR
a_buffer = cl.Buffer(context, from_host, hostbuf=a)
b_buffer = cl.Buffer(context, from_host, hostbuf=b)
c_buffer = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, c.nbytes)

global_size = (whole_tiles(N), whole_tiles(M))
sizes = (np.int32(M), np.int32(N), np.int32(K))
program.matmul(queue, global_size, (TILE, TILE), a_buffer, b_buffer, c_buffer, *sizes)
cl.enqueue_copy(queue, c, c_buffer)

np.testing.assert_allclose(c, a @ b, rtol=1e-5)
print(f"The {M} x {N} product matches NumPy's")
