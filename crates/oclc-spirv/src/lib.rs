//! Legalises oclc IR for a Vulkan device and emits SPIR-V.
