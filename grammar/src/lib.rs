//! The OpenCL C grammar and syntax tree of the oclc compiler.
