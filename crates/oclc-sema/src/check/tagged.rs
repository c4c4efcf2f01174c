//! Struct, union and enum specifiers.

use oclc_grammar::ast::{self, Ident, Member, PackAction, RecordKind, TypeSpecifier};
use oclc_source::{Diagnostic, Span, Symbol};

use super::Checker;
use super::attribute::Attributes;
use super::scope::{Meaning, Tag};
use super::type_name::Declared;
use crate::types::{Field, Record, RecordBuilder, RecordId, Scalar, Type};

/// The state of `#pragma pack`.
#[derive(Default)]
pub struct Packing {
    max_align_bytes: Option<u8>,
    saved: Vec<Option<u8>>,
}

impl Packing {
    pub fn apply(&mut self, action: PackAction, size_bytes: Option<u8>) {
        match action {
            PackAction::Reset => self.max_align_bytes = None,
            PackAction::Push => self.saved.push(self.max_align_bytes),
            PackAction::Pop => {
                self.max_align_bytes = self.saved.pop().unwrap_or(self.max_align_bytes)
            }
        }
        self.max_align_bytes = size_bytes.or(self.max_align_bytes);
    }
}

impl Checker<'_> {
    pub(super) fn record_specifier(&mut self, id: ast::RecordId) -> Type {
        let syntax = &self.unit[id];
        let Some(record) = self.find_or_declare_record(syntax, syntax.members.is_some()) else {
            return Type::Error;
        };
        let Some(members) = &syntax.members else { return Type::Record(record) };

        let attributes = self.attributes(Attributes::default(), &syntax.attributes);
        let mut builder = RecordBuilder::new(syntax.kind, attributes.align_bytes.unwrap_or(1));
        for member in members {
            self.member_declaration(&mut builder, member, attributes.is_packed);
        }
        let Some(body) = builder.finish() else { return self.too_large(syntax.span) };
        if let (Some(tag), Some(_)) = (syntax.tag, &self.program.types.records[record].body) {
            self.redefinition(tag, self.program.types.records[record].span);
            return Type::Error;
        }
        let entry = &mut self.program.types.records[record];
        entry.span = syntax.tag.map_or(syntax.span, |tag| tag.span);
        entry.body = Some(body);
        let ty = Type::Record(record);
        if self.is_shallow(ty, syntax.span) { ty } else { Type::Error }
    }

    /// The record that a specifier names. With `only_here` it hides one from an outer block.
    pub(super) fn find_or_declare_record(
        &mut self,
        syntax: &ast::Record,
        only_here: bool,
    ) -> Option<RecordId> {
        if let Some(tag) = syntax.tag {
            let tags = &self.scopes.tags;
            let found = if only_here { tags.find_here(tag.symbol) } else { tags.find(tag.symbol) };
            match found.map(|binding| (binding.meaning, binding.span)) {
                Some((Tag::Record(id), _))
                    if self.program.types.records[id].kind == syntax.kind =>
                {
                    return Some(id);
                }
                Some((_, previous)) => {
                    self.wrong_tag_kind(tag, previous);
                    return None;
                }
                None => {}
            }
        }
        let (kind, tag, span) = (syntax.kind, syntax.tag.map(|tag| tag.symbol), syntax.span);
        let id =
            self.program.types.records.push(Record { kind, tag, alias: None, span, body: None });
        if let Some(tag) = syntax.tag {
            self.scopes.tags.bind(tag.symbol, Tag::Record(id), tag.span);
        }
        Some(id)
    }

    fn wrong_tag_kind(&mut self, tag: Ident, previous: Span) {
        let message = format!("'{}' is the tag of another kind of type", self.name(tag.symbol));
        self.report(
            Diagnostic::error(tag.span, message).with_note_at(previous, "it is declared here"),
        );
    }

    fn member_declaration(
        &mut self,
        builder: &mut RecordBuilder,
        member: &Member,
        is_packed: bool,
    ) {
        let (specifiers, declarators, span) = match member {
            Member::StaticAssert(assertion) => return self.static_assert(assertion),
            Member::Fields { specifiers, declarators, span } => (specifiers, declarators, *span),
        };
        if let Some((_, span)) = specifiers.storage {
            self.error(span, "a member cannot have a storage class");
        }
        let mut base = self.specifiers(specifiers);
        base.attributes.is_packed |= is_packed;
        if let ([], TypeSpecifier::Record(inner)) = (&declarators[..], specifiers.ty)
            && self.unit[inner].tag.is_none()
        {
            let declared = self.declarator(base.clone(), &ast::Declarator::default());
            self.field(builder, None, declared, span);
        }
        for field in declarators {
            let name = field.declarator.name;
            let span = name.map_or(span, |name| name.span);
            let declared = self.declarator(base.clone(), &field.declarator);
            if field.bit_width.is_some() {
                self.error(span, "bit-fields are not allowed in OpenCL C");
            }
            if let Some(name) = name {
                self.field(builder, Some(name.symbol), declared, span);
            }
        }
    }

    fn field(
        &mut self,
        builder: &mut RecordBuilder,
        name: Option<Symbol>,
        declared: Declared,
        span: Span,
    ) {
        let Declared { mut ty, attributes, .. } = declared;
        if let Some(last) = builder.body.fields.last()
            && !self.program.types.is_complete(last.ty.ty)
        {
            self.error(last.span, "an array without a length must be the last member");
        }
        if ty.qualifiers.space.take().is_some() {
            self.error(span, "a member cannot have an address space");
        }
        if self.program.types.innermost_element(ty.ty) == Type::Event {
            self.error(span, "a member cannot have the type 'event_t'");
        }
        if self.reject_opaque(ty.ty, span, "a member") {
            ty = Type::Error.into();
        }
        let is_struct = builder.kind == RecordKind::Struct;
        let may_be_open = matches!(ty.ty, Type::Array(_)) && is_struct;
        if !may_be_open && !self.require_complete(ty.ty, span, "a member") {
            ty = Type::Error.into();
        }

        let names: Vec<Symbol> = match (name, ty.ty) {
            (None, Type::Record(inner)) => self.program.types.field_names(inner).collect(),
            _ => name.into_iter().collect(),
        };
        self.spend_nodes(names.len(), span);
        for name in names {
            if let Some(&earlier) = builder.body.by_name.get(&name) {
                self.redefinition(Ident { symbol: name, span }, builder.body.fields[earlier].span);
            } else {
                builder.body.by_name.insert(name, builder.body.fields.len());
            }
        }

        let natural = if attributes.is_packed { 1 } else { self.program.types.align_bytes(ty) };
        let align_bytes = natural.max(attributes.align_bytes.unwrap_or(1));
        let align_bytes = align_bytes.min(self.packing.max_align_bytes.map_or(u32::MAX, u32::from));
        let field = Field { name, ty, offset_bytes: 0, span };
        builder.place(&self.program.types, field, align_bytes);
    }

    pub(super) fn enum_specifier(&mut self, id: ast::EnumId) -> Type {
        let syntax = &self.unit[id];
        if let Some(tag) = syntax.tag {
            let is_definition = syntax.enumerators.is_some();
            let tags = &self.scopes.tags;
            let found =
                if is_definition { tags.find_here(tag.symbol) } else { tags.find(tag.symbol) };
            match found.map(|binding| (binding.meaning, binding.span)) {
                Some((Tag::Enum(scalar), _)) if !is_definition => return Type::Scalar(scalar),
                Some((Tag::Enum(_), previous)) => self.redefinition(tag, previous),
                Some((Tag::Record(_), previous)) => self.wrong_tag_kind(tag, previous),
                None => {}
            }
        }
        // Until its definition an enumeration is taken to have the usual type.
        let Some(enumerators) = &syntax.enumerators else { return Type::UINT };

        let values = self.enumerators(enumerators);
        let is_signed = values.iter().any(|&value| value < 0);
        let is_packed = self.attributes(Attributes::default(), &syntax.attributes).is_packed;
        let sizes: &[u32] = if is_packed { &[1, 2, 4] } else { &[4] };
        let holds_all = |scalar: &Scalar| values.iter().all(|&value| scalar.holds(value));
        let scalar = sizes.iter().map(|&size| Scalar::integer(size, is_signed)).find(holds_all);
        let scalar = scalar.unwrap_or(Scalar::integer(8, is_signed));

        for (enumerator, &value) in enumerators.iter().zip(&values) {
            if !Scalar::Int.holds(value) {
                let Ident { symbol, span } = enumerator.name;
                self.scopes.ordinary.bind(symbol, Meaning::Enumerator(value as u64, scalar), span);
            }
        }
        if let Some(tag) = syntax.tag {
            self.scopes.tags.bind(tag.symbol, Tag::Enum(scalar), tag.span);
        }
        Type::Scalar(scalar)
    }

    /// Declares each enumerator, and gives their values.
    fn enumerators(&mut self, enumerators: &[ast::Enumerator]) -> Vec<i128> {
        let mut values = Vec::new();
        for enumerator in enumerators {
            let written =
                enumerator.value.and_then(|value| self.required_integer(value, "an enumerator"));
            let value = written.unwrap_or_else(|| values.last().map_or(0, |last| last + 1));
            let scalar =
                [Scalar::Int, Scalar::Uint, Scalar::Long].into_iter().find(|ty| ty.holds(value));
            let meaning = Meaning::Enumerator(value as u64, scalar.unwrap_or(Scalar::Ulong));
            self.declare(enumerator.name, meaning);
            values.push(value);
        }
        values
    }
}
