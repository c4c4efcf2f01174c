//! Kernel arguments, and their check against a kernel's parameters.

use bytemuck::Pod;
use oclc_interface::{DataType, Parameter, ParameterKind, ScalarType};
use smallvec::SmallVec;

use crate::{ArgumentError, Buffer, Image, RawBuffer, Sampler};

/// A type that buffers can hold and kernels can take by value.
///
/// Numbers are scalars and arrays of them are vectors. A three-component vector has the size of
/// four, so `float3` is `[f32; 4]`. For a `#[repr(C)]` struct, write `impl Element for Mine {}`.
pub trait Element: Pod {
    /// The type of the lanes, if this is a scalar or a vector.
    const SCALAR: Option<ScalarType> = None;
}

macro_rules! scalars {
    ($($rust:ty => $scalar:ident),*) => {$(
        impl Element for $rust {
            const SCALAR: Option<ScalarType> = Some(ScalarType::$scalar);
        }
    )*};
}
scalars!(
    i8 => Char, u8 => Uchar, i16 => Short, u16 => Ushort, i32 => Int, u32 => Uint,
    i64 => Long, u64 => Ulong, half::f16 => Half, f32 => Float, f64 => Double
);

impl<T: Element, const N: usize> Element for [T; N] {
    const SCALAR: Option<ScalarType> = T::SCALAR;
}

/// What the argument check knows about an [`Element`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct HostType {
    name: &'static str,
    scalar: Option<ScalarType>,
    size_bytes: usize,
}

impl HostType {
    fn of<T: Element>() -> HostType {
        HostType { name: std::any::type_name::<T>(), scalar: T::SCALAR, size_bytes: size_of::<T>() }
    }

    fn has_other_scalar_than(self, data: DataType) -> bool {
        self.scalar.zip(data.numeric).is_some_and(|(host, kernel)| host != kernel.scalar)
    }

    /// Whether a buffer of this type may feed a pointer to `data`.
    fn feeds(self, data: DataType) -> bool {
        let size_bytes = data.size_bytes as usize;
        let is_void = size_bytes == 0;
        let is_scalar = self.scalar.is_some_and(|s| s.size_bytes() as usize == self.size_bytes);
        let fits = size_bytes == self.size_bytes
            || (is_scalar && size_bytes.is_multiple_of(self.size_bytes));
        is_void || (fits && !self.has_other_scalar_than(data))
    }
}

/// Whether a parameter is an integer, or a vector of them in up to eight bytes. A kernel may be
/// specialised for its value.
pub fn is_integer(parameter: &Parameter) -> bool {
    use ScalarType::{Double, Float, Half};
    let numeric = parameter.data.numeric.filter(|_| parameter.kind == ParameterKind::Value);
    numeric.is_some_and(|it| {
        parameter.data.size_bytes <= 8 && !matches!(it.scalar, Half | Float | Double)
    })
}

/// One argument of a launch. [`args!`](crate::args) makes these from values and buffers.
#[derive(Clone, Debug)]
pub struct Arg {
    pub(crate) payload: Payload,
    /// Absent for raw bytes and raw buffers, which fit any type.
    host_type: Option<HostType>,
    is_read_only: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Payload {
    Value(SmallVec<[u8; 32]>),
    Buffer(Option<RawBuffer>),
    Local { size_bytes: u64 },
    Image(Image),
    Sampler(Sampler),
}

/// An array of [`Arg`]s from values, samplers, references to buffers and images, and other `Arg`s, such as
/// `args![2.0f32, &buffer, Arg::local::<f32>(64)]`.
#[macro_export]
macro_rules! args {
    ($($argument:expr),* $(,)?) => { [$($crate::Arg::from($argument)),*] };
}

impl Arg {
    fn new(payload: Payload) -> Arg {
        Arg { payload, host_type: None, is_read_only: false }
    }

    /// The bytes of a by-value argument of any type.
    pub fn bytes(bytes: &[u8]) -> Arg {
        Arg::new(Payload::Value(SmallVec::from_slice(bytes)))
    }

    /// A null `global` or `constant` pointer.
    pub fn null() -> Arg {
        Arg::new(Payload::Buffer(None))
    }

    /// Room for `len` elements, for a `local` pointer.
    pub fn local<T>(len: usize) -> Arg {
        Arg::local_bytes(len.saturating_mul(size_of::<T>()) as u64)
    }

    /// Room for a number of bytes, for a `local` pointer.
    pub fn local_bytes(size_bytes: u64) -> Arg {
        Arg::new(Payload::Local { size_bytes })
    }

    /// Makes a write to this buffer a fault, in a checked launch.
    pub fn read_only(self) -> Arg {
        Arg { is_read_only: true, ..self }
    }

    pub(crate) fn is_read_only(&self) -> bool {
        self.is_read_only
    }

    /// The size of a buffer that is not null, or of local memory.
    pub(crate) fn size_bytes(&self) -> Option<u64> {
        self.as_buffer().map(RawBuffer::size_bytes).or(self.as_local_bytes())
    }

    /// The buffer, or that of an image, unless this is another kind of argument or null.
    pub fn as_buffer(&self) -> Option<&RawBuffer> {
        match &self.payload {
            Payload::Buffer(buffer) => buffer.as_ref(),
            Payload::Image(image) => Some(image.buffer()),
            Payload::Value(_) | Payload::Local { .. } | Payload::Sampler(_) => None,
        }
    }

    pub fn as_image(&self) -> Option<&Image> {
        match &self.payload {
            Payload::Image(image) => Some(image),
            _ => None,
        }
    }

    /// What [`LaunchFacts::arguments`](oclc_interface::LaunchFacts::arguments) would say of it.
    pub(crate) fn fact(&self) -> Option<u64> {
        match &self.payload {
            Payload::Value(bytes) => {
                let mut wide = [0; 8];
                wide.get_mut(..bytes.len())?.copy_from_slice(bytes);
                Some(u64::from_le_bytes(wide))
            }
            Payload::Image(image) => Some(image.description().format.bits().into()),
            Payload::Sampler(sampler) => Some(sampler.bits().into()),
            Payload::Buffer(_) | Payload::Local { .. } => None,
        }
    }

    /// The size in bytes, if this is a `local` argument.
    pub fn as_local_bytes(&self) -> Option<u64> {
        match self.payload {
            Payload::Local { size_bytes } => Some(size_bytes),
            _ => None,
        }
    }

    pub(crate) fn check(&self, parameter: &Parameter) -> Result<(), ArgumentError> {
        const VALUE: &str = "a value";
        const BUFFER: &str = "a buffer";
        const LOCAL: &str = "a local memory size";
        const IMAGE: &str = "an image";
        const SAMPLER: &str = "a sampler";
        let expected = match parameter.kind {
            ParameterKind::Value => VALUE,
            ParameterKind::Global | ParameterKind::Constant => BUFFER,
            ParameterKind::Local => LOCAL,
            ParameterKind::Image => IMAGE,
            ParameterKind::Sampler => SAMPLER,
        };
        let given = match self.payload {
            Payload::Value(_) => VALUE,
            Payload::Buffer(_) => BUFFER,
            Payload::Local { .. } => LOCAL,
            Payload::Image(_) => IMAGE,
            Payload::Sampler(_) => SAMPLER,
        };
        if given != expected {
            return Err(ArgumentError::Kind { expected, given });
        }

        let data = parameter.data;
        match (&self.payload, self.host_type) {
            (Payload::Value(_), Some(host)) if host.has_other_scalar_than(data) => {
                Err(ArgumentError::Type { given: format!("a value of type {}", host.name) })
            }
            (Payload::Value(bytes), _) if bytes.len() != data.size_bytes as usize => {
                Err(ArgumentError::Size { expected: data.size_bytes, given: bytes.len() })
            }
            (Payload::Buffer(_), Some(host)) if !host.feeds(data) => {
                Err(ArgumentError::Type { given: format!("a buffer of {}", host.name) })
            }
            (Payload::Local { size_bytes: 0 }, _) => Err(ArgumentError::EmptyLocal),
            (Payload::Image(image), _) => match image.description().shape {
                shape if parameter.image.is_some_and(|wanted| wanted.shape == shape) => Ok(()),
                shape => Err(ArgumentError::Type { given: format!("an {shape}") }),
            },
            _ => Ok(()),
        }
    }
}

impl<T: Element> From<T> for Arg {
    fn from(value: T) -> Arg {
        Arg { host_type: Some(HostType::of::<T>()), ..Arg::bytes(bytemuck::bytes_of(&value)) }
    }
}

impl<T: Element> From<&Buffer<T>> for Arg {
    fn from(buffer: &Buffer<T>) -> Arg {
        Arg { host_type: Some(HostType::of::<T>()), ..Arg::from(buffer.raw()) }
    }
}

impl From<&RawBuffer> for Arg {
    fn from(buffer: &RawBuffer) -> Arg {
        Arg::new(Payload::Buffer(Some(buffer.clone())))
    }
}

impl From<&Image> for Arg {
    fn from(image: &Image) -> Arg {
        Arg::new(Payload::Image(image.clone()))
    }
}

impl From<Sampler> for Arg {
    fn from(sampler: Sampler) -> Arg {
        Arg::new(Payload::Sampler(sampler))
    }
}
