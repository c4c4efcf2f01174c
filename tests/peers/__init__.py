"""Times programs from outside the project on every OpenCL platform."""
