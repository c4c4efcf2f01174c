//! File-driven tests of oclc.
