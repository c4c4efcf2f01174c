//! The structured SSA intermediate representation of the oclc compiler.
