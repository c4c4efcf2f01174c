//! Signatures and bodies of the OpenCL C builtin functions.
