//! Analyses and optimising passes of the oclc compiler.
