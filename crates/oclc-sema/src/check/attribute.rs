//! Reads `__attribute__` lists.

use oclc_grammar::ast::{Attribute, TypeOrExpr};
use oclc_ir::{Inline, Unroll};
use oclc_source::{Diagnostic, Span, did_you_mean};

use super::Checker;
use crate::tree::LaunchAttributes;
use crate::types::{Qualified, Type};

/// What `aligned` without an argument means, as in clang.
const DEFAULT_ALIGN_BYTES: u32 = 16;
const MAX_ALIGN_BYTES: u32 = 1 << 28;

/// The attributes that [`Checker::attribute`] acts on.
const MEANINGFUL: &[&str] = &[
    "aligned",
    "always_inline",
    "ext_vector_type",
    "noinline",
    "noreturn",
    "opencl_unroll_hint",
    "overloadable",
    "packed",
    "reqd_work_group_size",
    "unused",
    "used",
    "vec_type_hint",
    "vector_size",
    "work_group_size_hint",
];

/// The attributes that are known, and change nothing about what a program computes.
const HARMLESS: &[&str] = &[
    "align_value",
    "annotate",
    "artificial",
    "cold",
    "const",
    "convergent",
    "deprecated",
    "endian",
    "fallthrough",
    "flatten",
    "format",
    "gnu_inline",
    "hot",
    "may_alias",
    "nodebug",
    "noduplicate",
    "nonnull",
    "nosvm",
    "nothrow",
    "optnone",
    "pure",
    "section",
    "visibility",
    "warn_unused_result",
    "weak",
];

/// The attributes that would change what a program computes, so they cannot be ignored.
const UNSUPPORTED: &[&str] = &["address_space", "alias", "cleanup", "mode", "transparent_union"];

/// Answers `__has_attribute`.
pub fn has_attribute(name: &str) -> bool {
    MEANINGFUL.contains(&name) || HARMLESS.contains(&name)
}

#[derive(Clone, Debug, Default)]
pub struct Attributes {
    pub is_packed: bool,
    pub align_bytes: Option<u32>,
    pub is_overloadable: bool,
    pub is_noreturn: bool,
    pub may_be_unused: bool,
    pub is_specialized: bool,
    pub inline: Inline,
    pub unroll: Option<(Unroll, Span)>,
    pub launch: LaunchAttributes,
    vector: Option<(VectorSize, Span)>,
}

#[derive(Clone, Copy, Debug)]
enum VectorSize {
    Lanes(u32),
    Bytes(u32),
}

impl Checker<'_> {
    /// Adds a list to the attributes that are known already.
    pub(super) fn attributes(&mut self, mut known: Attributes, list: &[Attribute]) -> Attributes {
        for attribute in list {
            self.attribute(&mut known, attribute);
        }
        known
    }

    /// Gives `None` after an error.
    fn attribute(&mut self, known: &mut Attributes, attribute: &Attribute) -> Option<()> {
        let (name, span) = (self.name(attribute.name.symbol).to_string(), attribute.name.span);
        match name.as_str() {
            "packed" => known.is_packed = true,
            "overloadable" => known.is_overloadable = true,
            "specialized" if self.in_library => known.is_specialized = true,
            "noreturn" => known.is_noreturn = true,
            "unused" | "used" => known.may_be_unused = true,
            "always_inline" => known.inline = Inline::Always,
            "noinline" => known.inline = Inline::Never,
            "aligned" => known.align_bytes = known.align_bytes.max(self.alignment(attribute)),
            "ext_vector_type" | "vector_size" => {
                let [count] = self.positive_arguments(attribute)?;
                let size =
                    if name == "vector_size" { VectorSize::Bytes } else { VectorSize::Lanes };
                known.vector = Some((size(count), span));
            }
            "opencl_unroll_hint" if attribute.arguments.is_empty() => {
                known.unroll = Some((Unroll::Full, span));
            }
            "opencl_unroll_hint" => {
                let [count] = self.positive_arguments(attribute)?;
                let unroll = if count == 1 { Unroll::Never } else { Unroll::By(count) };
                known.unroll = Some((unroll, span));
            }
            "reqd_work_group_size" | "work_group_size_hint" => {
                let [x, y, z] = self.positive_arguments(attribute)?;
                known.launch.spellings.push(format!("{name}({x},{y},{z})"));
                if name == "reqd_work_group_size" {
                    known.launch.required_local_size = Some([x, y, z]);
                }
            }
            "vec_type_hint" => {
                let ty = self.hinted_type(attribute)?;
                known.launch.spellings.push(format!("{name}({})", self.spell(ty)));
            }
            other if HARMLESS.contains(&other) => {}
            other if UNSUPPORTED.contains(&other) => {
                self.error(span, format!("the attribute '{name}' is not supported"));
            }
            _ => {
                let message = format!("unknown attribute '{name}' is ignored");
                let warning = Diagnostic::warning("unknown-attributes", span, message);
                self.report(warning.with_suggestion(did_you_mean(&name, MEANINGFUL)));
            }
        }
        Some(())
    }

    fn hinted_type(&mut self, attribute: &Attribute) -> Option<Type> {
        if let [TypeOrExpr::Type(ty)] = attribute.arguments[..] {
            let ty = self.type_name(ty).ty;
            if ty.is_error() || (ty.lane().is_some() && ty != Type::BOOL) {
                return Some(ty);
            }
        }
        self.error(attribute.span, "'vec_type_hint' takes one scalar or vector type");
        None
    }

    fn alignment(&mut self, attribute: &Attribute) -> Option<u32> {
        let align_bytes = match attribute.arguments[..] {
            [] => DEFAULT_ALIGN_BYTES,
            [TypeOrExpr::Type(ty)] => {
                let ty = self.type_name(ty);
                self.program.types.align_bytes(ty)
            }
            _ => self.positive_arguments::<1>(attribute)?[0],
        };
        if !align_bytes.is_power_of_two() || align_bytes > MAX_ALIGN_BYTES {
            let message = format!("an alignment must be a power of two up to {MAX_ALIGN_BYTES}");
            self.error(attribute.span, message);
            return None;
        }
        Some(align_bytes)
    }

    fn positive_arguments<const N: usize>(&mut self, attribute: &Attribute) -> Option<[u32; N]> {
        let mut values = Vec::new();
        for &argument in &attribute.arguments {
            if let TypeOrExpr::Expr(expr) = argument {
                let value = self.required_integer(expr, "an attribute's argument")?;
                values.push(u32::try_from(value).unwrap_or(0));
            }
        }
        let is_valid = attribute.arguments.len() == N && !values.contains(&0);
        let values = values.try_into().ok().filter(|_| is_valid);
        if values.is_none() {
            let wanted = if N == 1 { "one positive integer" } else { "three positive integers" };
            let name = self.name(attribute.name.symbol);
            self.error(attribute.span, format!("'{name}' takes {wanted}"));
        }
        values
    }

    /// Makes a vector of `base` if an attribute asks for that.
    pub(super) fn vectorize(&mut self, base: Qualified, attributes: &Attributes) -> Qualified {
        let Some((size, span)) = attributes.vector else { return base };
        let lanes = match (size, base.ty) {
            (_, Type::Error) => return base,
            (VectorSize::Lanes(lanes), _) => lanes,
            (VectorSize::Bytes(bytes), Type::Scalar(lane)) if bytes % lane.size_bytes() == 0 => {
                bytes / lane.size_bytes()
            }
            (VectorSize::Bytes(_), _) => 0,
        };
        match base.ty {
            Type::Scalar(lane) if base.ty != Type::BOOL && matches!(lanes, 2 | 3 | 4 | 8 | 16) => {
                Type::Vector(lane, lanes as u8).with(base.qualifiers)
            }
            _ => self.invalid_type(span, "a vector must have 2, 3, 4, 8 or 16 integers or floats"),
        }
    }
}
