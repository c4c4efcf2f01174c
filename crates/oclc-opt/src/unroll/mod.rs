//! Loop unrolling. Vulkan drivers do much less of it than OpenCL compilers do.

mod full;
mod partial;

pub use full::unroll_fully;
pub use partial::unroll_partly;
