//! Sample kernels with host references.
