"""Runs outside programs as tests of an OpenCL platform, for `make conformance` and `make apps`."""
