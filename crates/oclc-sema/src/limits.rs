//! Where the checker and the lowering stop with an error, so that no input exhausts time or memory.

/// Expressions, statements, initialisers and types within each other. `a + b + c` has two levels.
pub const NESTING: usize = 65_536;

/// Pointers, arrays, structs and unions around each other in one type.
pub const TYPE_DEPTH: usize = 256;

/// The nodes of the typed tree, and the values that initialisers stand for.
pub const NODES: usize = 8_000_000;

/// The functions of one name.
pub const OVERLOADS: usize = 4_096;

/// The bytes of a declared name, which goes into the module.
pub const NAME_BYTES: usize = 4_096;

/// The named labels of one function.
pub const LABELS: usize = 4_096;

pub const KERNEL_PARAMETERS: usize = 4_096;

/// What a kernel takes by value.
pub const KERNEL_ARGUMENT_BYTES: usize = 1 << 20;

/// The initial values of all constants and global variables, which are kept in memory.
pub const CONSTANT_BYTES: usize = 256 << 20;

/// The instructions of a program before it is optimised.
pub const INSTRUCTIONS: usize = 4_000_000;
