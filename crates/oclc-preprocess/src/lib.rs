//! The lexer and C99 preprocessor of the oclc compiler.
