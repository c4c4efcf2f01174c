//! Source files, locations, names and diagnostics for the oclc compiler.
