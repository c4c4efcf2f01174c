"""Runs piglit, the project's cases and the Khronos CTS on the OpenCL platform."""
