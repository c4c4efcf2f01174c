"""Runs packaged applications on the OpenCL platform, and checks their results."""
