"""The checks that run other people's programs on the OpenCL platform."""
