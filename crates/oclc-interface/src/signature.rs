//! A kernel as its source declares it.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString};

use crate::ImageType;

/// An OpenCL C arithmetic type that a host can pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[derive(Display, EnumIter, EnumString, Serialize, Deserialize)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum ScalarType {
    Char,
    Uchar,
    Short,
    Ushort,
    Int,
    Uint,
    Long,
    Ulong,
    Half,
    Float,
    Double,
}

impl ScalarType {
    pub fn size_bytes(self) -> u32 {
        match self {
            ScalarType::Char | ScalarType::Uchar => 1,
            ScalarType::Short | ScalarType::Ushort | ScalarType::Half => 2,
            ScalarType::Int | ScalarType::Uint | ScalarType::Float => 4,
            ScalarType::Long | ScalarType::Ulong | ScalarType::Double => 8,
        }
    }
}

/// A scalar (one lane) or a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct NumericType {
    pub scalar: ScalarType,
    pub lanes: u8,
}

/// The type of a by-value parameter, or the type that a pointer parameter points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DataType {
    /// `sizeof`; zero for `void` and incomplete types.
    pub size_bytes: u32,
    pub align_bytes: u32,
    /// Absent for structs, unions, arrays and `void`. An enum is its integer type.
    pub numeric: Option<NumericType>,
}

/// What the host passes for a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString, Serialize, Deserialize)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum ParameterKind {
    /// The bytes of a scalar, vector, struct or union.
    Value,
    /// A buffer, for a `global` pointer.
    Global,
    /// A buffer, for a `constant` pointer.
    Constant,
    /// A size, for a `local` pointer.
    Local,
    /// An image: a buffer of pixels, which [`ImageField`](crate::ImageField)s describe.
    Image,
    /// A 32-bit integer that holds a sampler's `CLK_*` flags.
    Sampler,
}

impl ParameterKind {
    pub fn is_buffer(self) -> bool {
        matches!(self, ParameterKind::Global | ParameterKind::Constant | ParameterKind::Image)
    }

    /// Whether the argument's bytes go into the argument block.
    pub fn is_value(self) -> bool {
        matches!(self, ParameterKind::Value | ParameterKind::Sampler)
    }
}

/// The qualifiers of a pointer parameter, as `CL_KERNEL_ARG_TYPE_QUALIFIER` reports them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Qualifiers {
    #[serde(rename = "const")]
    pub is_const: bool,
    #[serde(rename = "volatile")]
    pub is_volatile: bool,
    #[serde(rename = "restrict")]
    pub is_restrict: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub kind: ParameterKind,
    /// The type as `CL_KERNEL_ARG_TYPE_NAME` spells it, such as `float4*`.
    pub type_name: String,
    pub data: DataType,
    pub qualifiers: Qualifiers,
    /// Present exactly for [`ParameterKind::Image`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub image: Option<ImageType>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Signature {
    pub name: String,
    pub parameters: Vec<Parameter>,
    /// From `reqd_work_group_size`.
    pub required_local_size: Option<[u32; 3]>,
    /// The kernel's attributes as `CL_KERNEL_ATTRIBUTES` spells them.
    pub attributes: String,
    /// The global size need not be a multiple of the local size, as from OpenCL C 2.0 on.
    #[serde(default)]
    pub allows_non_uniform_groups: bool,
}
