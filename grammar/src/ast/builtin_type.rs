//! The types that OpenCL C names without a declaration.

/// An arithmetic type that vectors are made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScalarType {
    /// `char` and `signed char`.
    Char,
    UChar,
    Short,
    UShort,
    Int,
    UInt,
    /// `long`, and also `long long`.
    Long,
    ULong,
    Half,
    Float,
    Double,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageKind {
    Image1d,
    Image1dArray,
    Image1dBuffer,
    Image2d,
    Image2dArray,
    Image2dDepth,
    Image2dArrayDepth,
    Image3d,
}

/// A type that keywords or a predeclared typedef name stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BuiltinType {
    Void,
    Bool,
    Scalar(ScalarType),
    /// The length is 2, 3, 4, 8 or 16.
    Vector(ScalarType, u8),
    SizeT,
    PtrdiffT,
    IntptrT,
    UintptrT,
    Event,
    Sampler,
    Image(ImageKind),
    /// `atomic_int` and its kin. `atomic_size_t` and the like are `Long` or `ULong`.
    Atomic(ScalarType),
    AtomicFlag,
    /// `cl_mem_fence_flags`, a `uint`.
    MemFenceFlags,
    /// `memory_order`, an enumeration. Its constants are predefined macros.
    MemoryOrder,
    /// `memory_scope`, an enumeration. Its constants are predefined macros.
    MemoryScope,
}

const SCALARS: [(&str, ScalarType); 11] = [
    ("char", ScalarType::Char),
    ("uchar", ScalarType::UChar),
    ("short", ScalarType::Short),
    ("ushort", ScalarType::UShort),
    ("int", ScalarType::Int),
    ("uint", ScalarType::UInt),
    ("long", ScalarType::Long),
    ("ulong", ScalarType::ULong),
    ("half", ScalarType::Half),
    ("float", ScalarType::Float),
    ("double", ScalarType::Double),
];

const VECTOR_LENGTHS: [(&str, u8); 5] = [("2", 2), ("3", 3), ("4", 4), ("8", 8), ("16", 16)];

const OTHERS: [(&str, BuiltinType); 31] = [
    ("void", BuiltinType::Void),
    ("bool", BuiltinType::Bool),
    ("size_t", BuiltinType::SizeT),
    ("ptrdiff_t", BuiltinType::PtrdiffT),
    ("intptr_t", BuiltinType::IntptrT),
    ("uintptr_t", BuiltinType::UintptrT),
    ("event_t", BuiltinType::Event),
    ("sampler_t", BuiltinType::Sampler),
    ("image1d_t", BuiltinType::Image(ImageKind::Image1d)),
    ("image1d_array_t", BuiltinType::Image(ImageKind::Image1dArray)),
    ("image1d_buffer_t", BuiltinType::Image(ImageKind::Image1dBuffer)),
    ("image2d_t", BuiltinType::Image(ImageKind::Image2d)),
    ("image2d_array_t", BuiltinType::Image(ImageKind::Image2dArray)),
    ("image2d_depth_t", BuiltinType::Image(ImageKind::Image2dDepth)),
    ("image2d_array_depth_t", BuiltinType::Image(ImageKind::Image2dArrayDepth)),
    ("image3d_t", BuiltinType::Image(ImageKind::Image3d)),
    ("atomic_int", BuiltinType::Atomic(ScalarType::Int)),
    ("atomic_uint", BuiltinType::Atomic(ScalarType::UInt)),
    ("atomic_long", BuiltinType::Atomic(ScalarType::Long)),
    ("atomic_ulong", BuiltinType::Atomic(ScalarType::ULong)),
    ("atomic_half", BuiltinType::Atomic(ScalarType::Half)),
    ("atomic_float", BuiltinType::Atomic(ScalarType::Float)),
    ("atomic_double", BuiltinType::Atomic(ScalarType::Double)),
    ("atomic_intptr_t", BuiltinType::Atomic(ScalarType::Long)),
    ("atomic_uintptr_t", BuiltinType::Atomic(ScalarType::ULong)),
    ("atomic_size_t", BuiltinType::Atomic(ScalarType::ULong)),
    ("atomic_ptrdiff_t", BuiltinType::Atomic(ScalarType::Long)),
    ("atomic_flag", BuiltinType::AtomicFlag),
    ("cl_mem_fence_flags", BuiltinType::MemFenceFlags),
    ("memory_order", BuiltinType::MemoryOrder),
    ("memory_scope", BuiltinType::MemoryScope),
];

impl BuiltinType {
    /// The type that one word, such as `int`, `float4` or `size_t`, names.
    pub fn from_name(name: &str) -> Option<BuiltinType> {
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let Some(scalar) = find(&SCALARS, stem) else { return find(&OTHERS, name) };
        match &name[stem.len()..] {
            "" => Some(BuiltinType::Scalar(scalar)),
            digits => Some(BuiltinType::Vector(scalar, find(&VECTOR_LENGTHS, digits)?)),
        }
    }

    /// Every word that [`from_name`](Self::from_name) knows, for suggestions.
    pub fn names() -> impl Iterator<Item = String> {
        let vectors = SCALARS.iter().flat_map(|(stem, _)| {
            VECTOR_LENGTHS.iter().map(move |(digits, _)| format!("{stem}{digits}"))
        });
        let words = SCALARS.iter().map(|row| row.0).chain(OTHERS.iter().map(|row| row.0));
        words.map(String::from).chain(vectors)
    }
}

fn find<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|row| row.0 == name).map(|row| row.1)
}
