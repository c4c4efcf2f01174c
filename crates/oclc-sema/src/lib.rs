//! Type checking of OpenCL C and its lowering to the oclc IR.
