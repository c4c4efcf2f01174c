//! Reaching into things: `*`, `&`, subscripts, members and swizzles.

use oclc_grammar::ast::{self, Ident};
use oclc_source::{Diagnostic, Span, did_you_mean};
use smallvec::SmallVec;

use super::Checker;
use crate::tree::{Expr, ExprId, ExprKind};
use crate::types::{Field, Qualifiers, Type};

type Selection = SmallVec<[u8; 16]>;

impl Checker<'_> {
    pub(super) fn dereference(&mut self, pointer: ExprId, span: Span) -> ExprId {
        match self.ty(pointer) {
            Type::Pointer(id) => {
                self.lvalue_node(ExprKind::Deref(pointer), self.program.types[id], span)
            }
            Type::Error => pointer,
            other => self.fail(span, format!("'*' needs a pointer, not '{}'", self.spell(other))),
        }
    }

    pub(super) fn address_of(&mut self, operand: ast::ExprId, span: Span) -> ExprId {
        let lvalue = match self.without_parentheses(operand).kind {
            // `&a[n]` may point just past the array.
            ast::ExprKind::Index { base, index } => {
                self.subscript_within(base, index, 1, self.unit[operand].span)
            }
            _ => self.expr(operand),
        };
        let expr = &self.program.exprs[lvalue];
        match expr.kind {
            _ if expr.ty.is_error() => self.erroneous(span),
            ExprKind::Swizzle { .. } | ExprKind::Lane { .. } => {
                self.fail(span, "cannot take the address of a vector's component")
            }
            _ if expr.lvalue.is_none() => self.fail(
                span,
                format!("cannot take the address of a value of type '{}'", self.spell(expr.ty)),
            ),
            _ => {
                let pointer = self.program.types.pointer_to(expr.qualified());
                self.address_node(lvalue, pointer, span)
            }
        }
    }

    pub(super) fn subscript(
        &mut self,
        base: ast::ExprId,
        index: ast::ExprId,
        span: Span,
    ) -> ExprId {
        self.subscript_within(base, index, 0, span)
    }

    /// `slack` is how far past the last element a constant index may go without a warning.
    fn subscript_within(
        &mut self,
        base: ast::ExprId,
        index: ast::ExprId,
        slack: u32,
        span: Span,
    ) -> ExprId {
        let (mut base, mut index) = (self.expr(base), self.expr(index));
        if matches!(self.ty(index), Type::Pointer(_) | Type::Array(_)) && self.ty(base).is_integer()
        {
            (base, index) = (index, base);
        }
        let index = self.decay(index);
        match self.ty(base) {
            ty if ty.is_error() || self.ty(index).is_error() => return self.erroneous(span),
            Type::Pointer(_) | Type::Array(_) | Type::Vector(..)
                if !self.ty(index).is_integer() =>
            {
                let message =
                    format!("a subscript must be an integer, not '{}'", self.spell(self.ty(index)));
                return self.fail(self.span(index), message);
            }
            Type::Vector(..) => return self.vector_subscript(base, index, span),
            Type::Array(id) => {
                self.warn_if_out_of_bounds(base, self.program.types[id].length, index, slack)
            }
            Type::Pointer(_) => {}
            other => {
                let message =
                    format!("'{}' is not an array, a pointer or a vector", self.spell(other));
                return self.fail(self.span(base), message);
            }
        }
        let pointer = self.decay(base);
        if let (Type::Array(_), Some(root)) = (self.ty(base), self.program.root_variable(base)) {
            self.program.variables[root].escapes -= 1;
        }
        let element = self.pointer_add(pointer, index, span);
        self.dereference(element, span)
    }

    fn warn_if_out_of_bounds(
        &mut self,
        array: ExprId,
        length: Option<u32>,
        index: ExprId,
        slack: u32,
    ) {
        let (Some(length), Some(value)) = (length, self.program.integer_constant(index)) else {
            return;
        };
        // A member of no or one element is the old way to write an array of any length.
        let is_open =
            length <= 1 && matches!(self.program.exprs[array].kind, ExprKind::Member { .. });
        if !is_open && !(0..i128::from(length) + i128::from(slack)).contains(&value) {
            let message = format!(
                "index {value} is outside the array of type '{}'",
                self.spell(self.ty(array))
            );
            self.warn_if_reachable("array-bounds", self.span(index), message);
        }
    }

    fn vector_subscript(&mut self, base: ExprId, index: ExprId, span: Span) -> ExprId {
        let ty = self.ty(base);
        match self.program.integer_constant(index) {
            Some(lane) if (0..ty.lanes().into()).contains(&lane) => {
                return self.swizzle_node(base, &[lane as u8], span);
            }
            Some(lane) => {
                let message =
                    format!("index {lane} is outside the vector of type '{}'", self.spell(ty));
                self.warn_if_reachable("array-bounds", self.span(index), message);
            }
            None => {}
        }
        let index = self.convert(index, Type::LONG);
        self.lanes_node(ExprKind::Lane { base, index }, base, 1, span)
    }

    pub(super) fn member(
        &mut self,
        base: ast::ExprId,
        name: Ident,
        arrow: bool,
        span: Span,
    ) -> ExprId {
        let mut base = self.expr(base);
        let ty = self.ty(base);
        let is_indirect = matches!(ty, Type::Pointer(_) | Type::Array(_));
        if ty.is_error() {
            return self.erroneous(span);
        } else if arrow && is_indirect {
            let pointer = self.decay(base);
            base = self.dereference(pointer, self.span(base));
        } else if arrow || ty.is_pointer() {
            let (is, operator) = if arrow { ("is not", ".") } else { ("is", "->") };
            return self.fail(
                name.span,
                format!("'{}' {is} a pointer; did you mean '{operator}'?", self.spell(ty)),
            );
        }
        if self.ty(base).is_vector() {
            return match select_lanes(self.name(name.symbol), self.ty(base).lanes()) {
                Ok(lanes) => self.swizzle_node(base, &lanes, span),
                Err(problem) => {
                    let (ty, text) = (self.spell(self.ty(base)), self.name(name.symbol));
                    self.fail(name.span, format!("'{ty}' has no component '{text}': {problem}"))
                }
            };
        }
        match self.find_member(self.ty(base), name) {
            Some(field) => self.member_node(base, field, span),
            None => self.erroneous(span),
        }
    }

    /// Looks a member up, and reports an error if `ty` has none of that name.
    pub(super) fn find_member(&mut self, ty: Type, name: Ident) -> Option<Field> {
        let (types, text) = (&self.program.types, self.name(name.symbol));
        let error = match ty {
            Type::Error => return None,
            Type::Record(id) if types.is_complete(ty) => {
                if let Some(field) = types.find_field(id, name.symbol) {
                    return Some(field);
                }
                let near = did_you_mean(text, types.field_names(id).map(|name| self.name(name)));
                let message = format!("'{}' has no member '{text}'", self.spell(ty));
                Diagnostic::error(name.span, message).with_suggestion(near)
            }
            Type::Record(id) => {
                let message = format!("'{}' is incomplete, so it has no members", self.spell(ty));
                Diagnostic::error(name.span, message)
                    .with_note_at(types.records[id].span, "it is declared here")
            }
            _ => Diagnostic::error(
                name.span,
                format!("'{}' is not a struct or a union", self.spell(ty)),
            ),
        };
        self.report(error);
        None
    }

    pub(super) fn member_node(&mut self, base: ExprId, field: Field, span: Span) -> ExprId {
        let kind = ExprKind::Member { base, offset_bytes: field.offset_bytes };
        let record = self.program.exprs[base].qualified();
        if self.program.exprs[base].lvalue.is_none() {
            return self.value_node(kind, field.ty.ty, span);
        }
        let own = field.ty.qualifiers;
        let mut ty = field.ty.ty.with(Qualifiers {
            is_const: own.is_const || record.qualifiers.is_const,
            is_volatile: own.is_volatile || record.qualifiers.is_volatile,
            space: record.qualifiers.space,
            ..own
        });
        // Pointers into a packed record remember how little alignment they have.
        let known_bytes =
            1 << (self.program.types.align_bytes(record) | field.offset_bytes).trailing_zeros();
        if known_bytes < self.program.types.align_bytes(ty) {
            ty = ty.aligned_to(known_bytes);
        }
        self.lvalue_node(kind, ty, span)
    }

    fn swizzle_node(&mut self, base: ExprId, selection: &[u8], span: Span) -> ExprId {
        let mut lanes = [0; 16];
        lanes[..selection.len()].copy_from_slice(selection);
        self.lanes_node(ExprKind::Swizzle { base, lanes }, base, selection.len() as u8, span)
    }

    /// Some lanes of `base`, which are an lvalue if it is.
    fn lanes_node(&mut self, kind: ExprKind, base: ExprId, count: u8, span: Span) -> ExprId {
        let Expr { ty, lvalue, .. } = self.program.exprs[base];
        let ty = Type::with_lanes(ty.lane().expect("only a vector has lanes"), count);
        let lvalue = lvalue.map(|qualifiers| Qualifiers { align_log2: None, ..qualifiers });
        self.program.exprs.push(Expr { kind, ty, lvalue, span })
    }
}

/// The lanes that a swizzle names in a vector of `width` lanes, or what is wrong with it.
fn select_lanes(name: &str, width: u8) -> Result<Selection, String> {
    let half = width.div_ceil(2);
    let positions = |letters: &str, alphabet: &str| -> Option<Selection> {
        letters.chars().map(|letter| alphabet.find(letter).map(|lane| lane as u8)).collect()
    };
    let lanes = match name {
        "lo" => return Ok((0..half).collect()),
        "hi" => return Ok((half..2 * half).collect()),
        "even" => return Ok((0..half).map(|lane| 2 * lane).collect()),
        "odd" => return Ok((0..half).map(|lane| 2 * lane + 1).collect()),
        _ => match name.strip_prefix(['s', 'S']) {
            Some(digits) => positions(&digits.to_ascii_lowercase(), "0123456789abcdef"),
            None => positions(name, "xyzw").or_else(|| positions(name, "rgba")),
        },
    };
    let lanes = lanes
        .ok_or("use letters of 'xyzw', 's' and hexadecimal digits, 'lo', 'hi', 'even' or 'odd'")?;
    if lanes.iter().any(|&lane| lane >= width) {
        return Err(format!("it has only {width} lanes"));
    }
    if !matches!(lanes.len(), 1 | 2 | 3 | 4 | 8 | 16) {
        return Err(format!("no vector has {} lanes", lanes.len()));
    }
    Ok(lanes)
}
