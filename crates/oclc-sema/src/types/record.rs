//! Structs and unions, and where their members lie.

use oclc_grammar::ast::RecordKind;
use oclc_source::{Span, Symbol};
use rustc_hash::FxHashMap;

use super::{Layout, MAX_OBJECT_BYTES, Qualified, RecordId, Type, Types};

#[derive(Debug)]
pub struct Record {
    pub kind: RecordKind,
    pub tag: Option<Symbol>,
    /// The first typedef name of a record without a tag, which messages call it by.
    pub alias: Option<Symbol>,
    pub span: Span,
    /// Absent until the definition ends.
    pub body: Option<RecordBody>,
}

#[derive(Debug)]
pub struct RecordBody {
    pub fields: Vec<Field>,
    /// The index of the field that has the name, or of the anonymous member that holds it.
    pub by_name: FxHashMap<Symbol, usize>,
    pub layout: Layout,
    /// As [`Types::depth`] gives it.
    pub depth: usize,
    /// Some member, at any depth, is `const`.
    pub has_const_member: bool,
    /// Some member, at any depth, is a pointer, and where that is declared.
    pub pointer_member: Option<Span>,
}

#[derive(Clone, Copy, Debug)]
pub struct Field {
    /// Absent for an anonymous struct or union.
    pub name: Option<Symbol>,
    pub ty: Qualified,
    pub offset_bytes: u32,
    pub span: Span,
}

/// Lays out members one after the other.
pub struct RecordBuilder {
    pub kind: RecordKind,
    size_bytes: u64,
    pub body: RecordBody,
}

impl RecordBuilder {
    pub fn new(kind: RecordKind, align_bytes: u32) -> RecordBuilder {
        let body = RecordBody {
            fields: Vec::new(),
            by_name: FxHashMap::default(),
            layout: Layout { size_bytes: 0, align_bytes },
            depth: 1,
            has_const_member: false,
            pointer_member: None,
        };
        RecordBuilder { kind, size_bytes: 0, body }
    }

    /// Adds a member at the first offset that has the alignment.
    pub fn place(&mut self, types: &Types, mut field: Field, align_bytes: u32) {
        let offset_bytes = match self.kind {
            RecordKind::Struct => self.size_bytes.next_multiple_of(align_bytes.into()),
            RecordKind::Union => 0,
        };
        field.offset_bytes = offset_bytes as u32;
        let end = offset_bytes + u64::from(types.size_bytes(field.ty.ty));
        self.size_bytes = self.size_bytes.max(end);

        let body = &mut self.body;
        body.layout.align_bytes = body.layout.align_bytes.max(align_bytes);
        body.depth = body.depth.max(types.depth(field.ty.ty) + 1);
        body.has_const_member |= field.ty.qualifiers.is_const;
        match types.innermost_element(field.ty.ty) {
            Type::Pointer(_) => body.pointer_member = body.pointer_member.or(Some(field.span)),
            Type::Record(id) => {
                if let Some(inner) = &types.records[id].body {
                    body.has_const_member |= inner.has_const_member;
                    body.pointer_member = body.pointer_member.or(inner.pointer_member);
                }
            }
            _ => {}
        }
        body.fields.push(field);
    }

    /// Gives `None` if the record is too large.
    pub fn finish(mut self) -> Option<RecordBody> {
        let size_bytes = self.size_bytes.next_multiple_of(self.body.layout.align_bytes.into());
        self.body.layout.size_bytes = size_bytes as u32;
        (size_bytes <= MAX_OBJECT_BYTES.into()).then_some(self.body)
    }
}

impl Types {
    /// The index of the member called `name`, or of the anonymous member that holds it.
    pub fn field_index(&self, id: RecordId, name: Symbol) -> Option<usize> {
        self.records[id].body.as_ref()?.by_name.get(&name).copied()
    }

    /// The member called `name`, with its offset and qualifiers as seen from the record `id`.
    pub fn find_field(&self, id: RecordId, name: Symbol) -> Option<Field> {
        let mut found = self.fields(id)[self.field_index(id, name)?];
        while let (None, Type::Record(inner)) = (found.name, found.ty.ty) {
            let outer = found;
            found = self.fields(inner)[self.field_index(inner, name)?];
            found.offset_bytes += outer.offset_bytes;
            found.ty.qualifiers.is_const |= outer.ty.qualifiers.is_const;
            found.ty.qualifiers.is_volatile |= outer.ty.qualifiers.is_volatile;
        }
        Some(found)
    }

    /// Every name that [`Types::find_field`] finds.
    pub fn field_names(&self, id: RecordId) -> impl Iterator<Item = Symbol> {
        self.records[id].body.iter().flat_map(|body| body.by_name.keys().copied())
    }
}
