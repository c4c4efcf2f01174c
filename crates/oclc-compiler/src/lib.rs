//! Compiles OpenCL C to Vulkan compute shaders.
