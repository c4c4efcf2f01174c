//! The types that signatures are made of, and the words that stand for them.

use std::fmt;

use oclc_interface::ScalarType::{self, *};
use oclc_interface::{ImageAccess, ImageShape};
use oclc_ir::Space;

/// The type of a builtin's parameter or result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub base: Base,
    /// Present if this is a pointer to `base`.
    pub pointer: Option<Pointer>,
}

/// A type that is not a pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    Void,
    Bool,
    /// A scalar, if the width is one, or a vector.
    Number(ScalarType, u8),
    Event,
    Atomic(ScalarType),
    AtomicFlag,
    MemoryOrder,
    MemoryScope,
    /// An image with any of these access qualifiers.
    Image(ImageShape, &'static [ImageAccess]),
    Sampler,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pointer {
    /// The argument may point into any of these.
    pub spaces: &'static [Space],
    pub is_const: bool,
    pub is_volatile: bool,
}

impl Type {
    /// The number of lanes of the value or the pointee. What is not a vector has one.
    pub fn width(self) -> u8 {
        match self.base {
            Base::Number(_, width) => width,
            _ => 1,
        }
    }

    /// Reads a type of the table, such as `const SPACE TN *`.
    pub(crate) fn parse(text: &str, variables: Variables) -> Type {
        use ImageAccess::{ReadOnly, ReadWrite, WriteOnly};
        use Space::{Constant, Global, Local, Private};

        let mut pointer = Pointer { spaces: &[], is_const: false, is_volatile: false };
        let mut base = Base::Void;
        let mut accesses: &[ImageAccess] = &[ReadOnly, WriteOnly, ReadWrite];
        for word in text.split(' ') {
            match word {
                "read_only" => accesses = &[ReadOnly],
                "READ" => accesses = &[ReadOnly, ReadWrite],
                "WRITE" => accesses = &[WriteOnly, ReadWrite],
                _ if word.starts_with("image") => {
                    base = Base::Image(word.parse().expect("an image type"), accesses);
                }
                "constant" => pointer.spaces = &[Constant],
                "const" => pointer.is_const = true,
                "volatile" => pointer.is_volatile = true,
                "global" => pointer.spaces = &[Global],
                "local" => pointer.spaces = &[Local],
                "private" => pointer.spaces = &[Private],
                "SHARED" => pointer.spaces = &[Global, Local],
                "SPACE" if pointer.is_const => pointer.spaces = &[Global, Local, Private, Constant],
                "SPACE" | "GENERIC" => pointer.spaces = &[Global, Local, Private],
                "*" => return Type { base, pointer: Some(pointer) },
                _ => base = Base::parse(word, variables),
            }
        }
        Type { base, pointer: None }
    }
}

impl Base {
    fn parse(word: &str, variables: Variables) -> Base {
        match word {
            "void" | "VALUE" | "POINTER" => Base::Void,
            "bool" => Base::Bool,
            "size_t" => Base::Number(Ulong, 1),
            "event_t" => Base::Event,
            "sampler_t" => Base::Sampler,
            "atomic_T" => Base::Atomic(variables.element),
            "atomic_flag" => Base::AtomicFlag,
            "memory_order" => Base::MemoryOrder,
            "memory_scope" => Base::MemoryScope,
            "TEST" if variables.width == 1 => Base::Number(Int, 1),
            "TEST" => Base::parse("IN", variables),
            _ => variables.number(word).unwrap_or_else(|| {
                let stem = word.trim_end_matches(['N', '2', '4']);
                let scalar = stem.parse().unwrap_or_else(|_| panic!("'{word}' is not a type"));
                let width = match &word[stem.len()..] {
                    "N" => variables.width,
                    digits => digits.parse().unwrap_or(1),
                };
                Base::Number(scalar, width)
            }),
        }
    }
}

/// The values of `T`, `N` and `R`.
#[derive(Clone, Copy)]
pub(crate) struct Variables {
    pub element: ScalarType,
    pub width: u8,
    pub result: Option<ScalarType>,
}

impl Variables {
    /// The type that a word such as `T`, `UN` or `T4` stands for.
    pub fn number(self, word: &str) -> Option<Base> {
        let Variables { element, width, result } = self;
        let size_bytes = element.size_bytes();
        let (stem, suffix) = word.split_at_checked(if word.starts_with("RU") { 2 } else { 1 })?;
        let width = match suffix {
            "" => 1,
            "N" => width,
            "P" => width.next_power_of_two(),
            digits => digits.parse().ok().filter(|width| VECTOR_WIDTHS.contains(width))?,
        };
        let scalar = match stem {
            "T" => element,
            "I" => integer(SIGNED, size_bytes)?,
            "U" => integer(UNSIGNED, size_bytes)?,
            "W" if SIGNED.contains(&element) => integer(SIGNED, 2 * size_bytes)?,
            "W" => integer(UNSIGNED, 2 * size_bytes)?,
            "R" => result?,
            "RU" => integer(UNSIGNED, result?.size_bytes())?,
            _ => return None,
        };
        Some(Base::Number(scalar, width))
    }
}

pub(crate) const VECTOR_WIDTHS: [u8; 5] = [2, 3, 4, 8, 16];

const SIGNED: [ScalarType; 4] = [Char, Short, Int, Long];
const UNSIGNED: [ScalarType; 4] = [Uchar, Ushort, Uint, Ulong];

fn integer(family: [ScalarType; 4], size_bytes: u32) -> Option<ScalarType> {
    family.into_iter().find(|scalar| scalar.size_bytes() == size_bytes)
}

/// Whether a list such as `integers float` has the type.
pub(crate) fn list_has(list: &str, scalar: ScalarType) -> bool {
    let is_float = matches!(scalar, Half | Float | Double);
    list.split(' ').any(|word| match word {
        "floats" => is_float,
        "integers" => !is_float,
        "signed" => SIGNED.contains(&scalar),
        "unsigned" => UNSIGNED.contains(&scalar),
        // For rows that do not mention T, one type is enough.
        "any" => scalar == Int,
        _ => scalar == word.parse().unwrap_or_else(|_| panic!("'{word}' names no types")),
    })
}

impl fmt::Display for Base {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Base::Void => f.write_str("void"),
            Base::Bool => f.write_str("bool"),
            Base::Number(scalar, 1) => write!(f, "{scalar}"),
            Base::Number(scalar, width) => write!(f, "{scalar}{width}"),
            Base::Event => f.write_str("event_t"),
            Base::Atomic(scalar) => write!(f, "atomic_{scalar}"),
            Base::AtomicFlag => f.write_str("atomic_flag"),
            Base::MemoryOrder => f.write_str("memory_order"),
            Base::MemoryScope => f.write_str("memory_scope"),
            Base::Image(shape, [_, _, _]) => shape.fmt(f),
            Base::Image(shape, accesses) => {
                let accesses: Vec<String> = accesses.iter().map(ToString::to_string).collect();
                write!(f, "{} {shape}", accesses.join("|"))
            }
            Base::Sampler => f.write_str("sampler_t"),
        }
    }
}

/// A choice of address spaces shows as `global|local`.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Some(pointer) = self.pointer else { return self.base.fmt(f) };
        let is_const = if pointer.is_const { "const " } else { "" };
        let is_volatile = if pointer.is_volatile { "volatile " } else { "" };
        let spaces: Vec<String> = pointer.spaces.iter().map(Space::to_string).collect();
        write!(f, "{is_const}{is_volatile}{} {} *", spaces.join("|"), self.base)
    }
}
