//! Actions for declaration specifiers. The grammar only finds their extent; here they are combined.

use oclc_preprocess::TokenKind;
use oclc_source::Span;

use super::Builder;
use crate::ast::*;
use crate::stream::Meaning;
use crate::terminal::{Modifier, Terminal, TypeKeyword};

/// A type specifier that is not a keyword, and the positions of its tokens.
pub(crate) struct NamedType {
    pub start: u32,
    pub ty: TypeSpecifier,
    pub end: u32,
}

/// The type keywords seen so far.
#[derive(Default)]
struct Keywords {
    sign: Option<TypeKeyword>,
    has_int: bool,
    /// The keyword that gives the size or kind.
    base: Option<TypeKeyword>,
}

impl Keywords {
    /// Returns whether the keyword fits with the earlier ones.
    fn add(&mut self, keyword: TypeKeyword) -> bool {
        use TypeKeyword::*;
        let is_new = match keyword {
            Signed | Unsigned => self.sign.replace(keyword).is_none_or(|old| old == keyword),
            Int => !std::mem::replace(&mut self.has_int, true),
            _ => self.base.replace(keyword).is_none_or(|old| old == Long && keyword == Long),
        };
        is_new
            && match self.base {
                None | Some(Short | Long) => true,
                Some(Char) => !self.has_int,
                Some(_) => !self.has_int && self.sign.is_none(),
            }
    }

    fn to_type(&self) -> BuiltinType {
        let is_unsigned = self.sign == Some(TypeKeyword::Unsigned);
        let integer = |signed, unsigned| if is_unsigned { unsigned } else { signed };
        BuiltinType::Scalar(match self.base {
            Some(TypeKeyword::Void) => return BuiltinType::Void,
            Some(TypeKeyword::Bool) => return BuiltinType::Bool,
            Some(TypeKeyword::Half) => ScalarType::Half,
            Some(TypeKeyword::Float) => ScalarType::Float,
            Some(TypeKeyword::Double) => ScalarType::Double,
            Some(TypeKeyword::Char) => integer(ScalarType::Char, ScalarType::UChar),
            Some(TypeKeyword::Short) => integer(ScalarType::Short, ScalarType::UShort),
            Some(TypeKeyword::Long) => integer(ScalarType::Long, ScalarType::ULong),
            _ => integer(ScalarType::Int, ScalarType::UInt),
        })
    }
}

impl Specifiers {
    /// A plain `int`.
    pub(crate) fn int(span: Span) -> Specifiers {
        Specifiers {
            ty: TypeSpecifier::Builtin(BuiltinType::Scalar(ScalarType::Int)),
            type_span: span,
            qualifiers: Qualifiers::default(),
            storage: None,
            inline: None,
            kernel: None,
            attributes: Vec::new(),
            span,
        }
    }
}

impl Builder<'_> {
    pub fn specifiers(
        &mut self,
        start: u32,
        end: u32,
        named: Option<NamedType>,
    ) -> Box<Specifiers> {
        let mut specifiers = Box::new(Specifiers {
            type_span: Span::NONE,
            attributes: self.attributes(start..=end),
            ..Specifiers::int(self.span(start, end))
        });
        let mut keywords = Keywords::default();
        let (gap_start, gap_end) = named.as_ref().map_or((end, end), |it| (it.start, it.end));
        for position in (start..gap_start).chain(gap_end..end) {
            match self.stream.terminal(position) {
                Terminal::Modifier(modifier) => {
                    self.add_modifier(&mut specifiers, position, modifier)
                }
                Terminal::TypeKeyword(keyword) => {
                    if !keywords.add(keyword) {
                        self.report_clash(position, "type");
                        keywords = Keywords::default();
                    }
                    let span = self.span(position, position + 1);
                    let is_first = specifiers.type_span == Span::NONE;
                    specifiers.type_span =
                        if is_first { span } else { specifiers.type_span.to(span) };
                }
                other => unreachable!("{other:?} is no declaration specifier"),
            }
        }
        match named {
            Some(named) => {
                specifiers.ty = named.ty;
                specifiers.type_span = self.span(named.start, named.end);
            }
            None => specifiers.ty = TypeSpecifier::Builtin(keywords.to_type()),
        }
        specifiers
    }

    fn add_modifier(&mut self, specifiers: &mut Specifiers, position: u32, modifier: Modifier) {
        let span = self.span(position, position + 1);
        match modifier {
            Modifier::Inline => specifiers.inline = Some(span),
            Modifier::Kernel => specifiers.kernel = Some(span),
            Modifier::Storage(class) => {
                if specifiers.storage.replace((class, span)).is_some_and(|(old, _)| old != class) {
                    self.report_clash(position, "storage class");
                }
            }
            _ => self.add_qualifier(&mut specifiers.qualifiers, position, modifier),
        }
    }

    fn add_qualifier(&mut self, qualifiers: &mut Qualifiers, position: u32, modifier: Modifier) {
        match modifier {
            Modifier::Const => qualifiers.is_const = true,
            Modifier::Volatile => qualifiers.is_volatile = true,
            Modifier::Restrict => qualifiers.is_restrict = true,
            Modifier::Space(space) => {
                if qualifiers.address_space.replace(space).is_some_and(|old| old != space) {
                    self.report_clash(position, "address space");
                }
            }
            Modifier::Access(access) => {
                if qualifiers.access.replace(access).is_some_and(|old| old != access) {
                    self.report_clash(position, "access qualifier");
                }
            }
            Modifier::Storage(_) | Modifier::Inline | Modifier::Kernel => {
                let word = self.stream.text(position);
                self.error(position, format!("'{word}' is not allowed here"));
            }
        }
    }

    fn report_clash(&mut self, position: u32, what: &str) {
        let word = self.stream.text(position);
        self.error(position, format!("cannot combine '{word}' with the {what} before it"));
    }

    /// The qualifiers after a `*` or a `[`. After the latter, `static` is only a promise.
    pub fn qualifiers(&mut self, start: u32, end: u32) -> Qualifiers {
        let is_array = self.stream.token(start - 1).kind == TokenKind::LeftBracket;
        let mut qualifiers = Qualifiers::default();
        for position in start..end {
            match self.stream.terminal(position) {
                Terminal::Modifier(Modifier::Storage(StorageClass::Static)) if is_array => {}
                Terminal::Modifier(other) => self.add_qualifier(&mut qualifiers, position, other),
                other => unreachable!("{other:?} is no qualifier"),
            }
        }
        qualifiers
    }

    pub fn typedef_name(&self, position: u32) -> TypeSpecifier {
        let name = self.ident(position);
        match self.stream.meaning(name.symbol) {
            Meaning::BuiltinType(builtin) => TypeSpecifier::Builtin(builtin),
            _ => TypeSpecifier::Named(name),
        }
    }

    /// Those after `struct`, `union` or `enum`, and in a definition those after its `}` too.
    fn tag_attributes(&mut self, start: u32, end: u32, is_definition: bool) -> Vec<Attribute> {
        self.attributes(start + 1..=if is_definition { end } else { start + 1 })
    }

    pub fn record(
        &mut self,
        start: u32,
        end: u32,
        kind: RecordKind,
        tag: Option<Ident>,
        members: Option<Vec<Member>>,
    ) -> TypeSpecifier {
        let attributes = self.tag_attributes(start, end, members.is_some());
        let record = Record { kind, tag, members, attributes, span: self.span(start, end) };
        TypeSpecifier::Record(self.unit.records.push(record))
    }

    pub fn fields(
        &self,
        start: u32,
        end: u32,
        specifiers: Specifiers,
        declarators: Vec<FieldDeclarator>,
    ) -> Box<Member> {
        Box::new(Member::Fields { specifiers, declarators, span: self.span(start, end) })
    }

    pub fn enumeration(
        &mut self,
        start: u32,
        end: u32,
        tag: Option<Ident>,
        enumerators: Option<Vec<Enumerator>>,
    ) -> TypeSpecifier {
        let attributes = self.tag_attributes(start, end, enumerators.is_some());
        let node = Enum { tag, enumerators, attributes, span: self.span(start, end) };
        TypeSpecifier::Enum(self.unit.enums.push(node))
    }

    pub fn enumerator(&mut self, position: u32, value: Option<ExprId>) -> Box<Enumerator> {
        let name = self.ident(position);
        self.stream.declare(position, name.symbol, Meaning::Variable);
        Box::new(Enumerator { name, value, attributes: self.attributes(position..=position + 1) })
    }
}
