//! Shows a syntax tree as nested lists, with one line for each item and each statement of a block.

use oclc_grammar::ast::*;
use oclc_source::Interner;

struct Printer<'a> {
    unit: &'a TranslationUnit,
    names: &'a Interner,
}

trait Show {
    fn show(&self, printer: &Printer) -> String;
}

pub fn show(unit: &TranslationUnit, names: &Interner) -> String {
    unit.items.iter().map(|item| item.show(&Printer { unit, names }) + "\n").collect()
}

fn spaced(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}

/// `(a b c)`, without the parts that show as nothing.
macro_rules! list {
    ($printer:ident; $($part:expr),*) => { format!("({})", spaced([$($part.show($printer)),*])) };
}

/// Implements `Show` with the given names for the node and the printer.
macro_rules! show {
    ($($node:ty => |$it:ident, $printer:pat_param| $body:expr;)*) => {$(
        impl Show for $node {
            fn show(&self, $printer: &Printer) -> String {
                let $it = self;
                $body
            }
        }
    )*};
}

impl<T: Show> Show for Option<T> {
    fn show(&self, printer: &Printer) -> String {
        self.as_slice().show(printer)
    }
}

impl<T: Show> Show for [T] {
    fn show(&self, printer: &Printer) -> String {
        spaced(self.iter().map(|item| item.show(printer)))
    }
}

fn word(value: impl std::fmt::Debug) -> String {
    format!("{value:?}").to_lowercase()
}

show! {
    &str => |it, _| it.to_string();
    String => |it, _| it.clone();
    Ident => |it, p| p.names[it.symbol].to_owned();
    Item => |it, p| match it {
        Item::Declaration(id) => id.show(p),
        Item::Function(f) => list![p; "function", f.specifiers, f.declarator, f.body],
        Item::StaticAssert(assert) => assert.show(p),
        Item::Pragma(pragma) => pragma.show(p),
    };
    StaticAssert => |it, p| list![p; "assert", it.condition, it.message];
    Pragma => |it, p| match it.kind {
        PragmaKind::Extension { name, enable } => list![p; "extension", name, word(enable)],
        PragmaKind::FpContract(state) => list![p; "contract", state.map(word)],
        PragmaKind::Pack(action, size) => list![p; "pack", word(action), size.map(word)],
    };
    Attribute => |it, p| format!("@{}", list![p; it.name, it.arguments]);
    TypeOrExpr => |it, p| match it {
        TypeOrExpr::Type(ty) => ty.show(p),
        TypeOrExpr::Expr(expr) => expr.show(p),
    };
    TypeNameId => |it, p| list![p; "type", p.unit[*it].specifiers, p.unit[*it].declarator];
    DeclarationId => |it, p| list![p; "declare", p.unit[*it].specifiers, p.unit[*it].declarators];
    InitDeclarator => |it, p| list![p; it.declarator, it.initializer.map(|_| "="), it.initializer];
    Specifiers => |it, p| spaced([
        it.attributes.show(p),
        it.storage.map(|storage| word(storage.0)).show(p),
        it.inline.map(|_| "inline").show(p),
        it.kernel.map(|_| "kernel").show(p),
        it.qualifiers.show(p),
        it.ty.show(p),
    ]);
    Qualifiers => |it, p| spaced([
        it.is_const.then_some("const").show(p),
        it.is_volatile.then_some("volatile").show(p),
        it.is_restrict.then_some("restrict").show(p),
        it.address_space.map(word).show(p),
        it.access.map(word).show(p),
    ]);
    TypeSpecifier => |it, p| match *it {
        TypeSpecifier::Builtin(BuiltinType::Scalar(scalar)) => word(scalar),
        TypeSpecifier::Builtin(BuiltinType::Vector(scalar, n)) => word(scalar) + &word(n),
        TypeSpecifier::Builtin(other) => word(other),
        TypeSpecifier::Named(name) => format!("'{}", name.show(p)),
        TypeSpecifier::Inferred => "inferred".into(),
        TypeSpecifier::Typeof(operand) => list![p; "typeof", operand],
        TypeSpecifier::Record(id) => {
            let Record { kind, tag, members, attributes, .. } = &p.unit[id];
            list![p; word(kind), attributes, tag, members.as_ref().map(|all| all.show(p))]
        }
        TypeSpecifier::Enum(id) => {
            let Enum { tag, enumerators, attributes, .. } = &p.unit[id];
            list![p; "enum", attributes, tag, enumerators.as_ref().map(|all| all.show(p))]
        }
    };
    Member => |it, p| match it {
        Member::Fields { specifiers, declarators, .. } => list![p; specifiers, declarators],
        Member::StaticAssert(assert) => assert.show(p),
    };
    FieldDeclarator => |it, p| list![p; it.declarator, it.bit_width.map(|_| ":"), it.bit_width];
    Enumerator => |it, p| list![p; it.name, it.attributes, it.value];
    Declarator => |it, p| spaced([it.name.show(p), it.derivations.show(p), it.attributes.show(p)]);
    Derivation => |it, p| match *it {
        Derivation::Pointer { qualifiers, .. } => spaced(["*".into(), qualifiers.show(p)]),
        Derivation::Array { length, qualifiers, .. } => list![p; "array", qualifiers, length],
        Derivation::Function { parameters: id, .. } => {
            list![p; "takes", p.unit[id].parameters, p.unit[id].variadic.map(|_| "...")]
        }
    };
    Parameter => |it, p| list![p; it.specifiers, it.declarator];
    Initializer => |it, p| match it {
        Initializer::Expr(expr) => expr.show(p),
        Initializer::List(list) => list.show(p),
    };
    InitializerListId => |it, p| format!("{{{}}}", p.unit[*it].items.show(p));
    InitializerItem => |it, p| spaced([it.designators.show(p), it.value.show(p)]);
    Designator => |it, p| match it {
        Designator::Field(name) => format!(".{}", name.show(p)),
        Designator::Index(index) => format!("[{}]", index.show(p)),
        Designator::Range(first, last) => format!("[{} to {}]", first.show(p), last.show(p)),
    };
    StmtId => |it, p| statement(&p.unit[*it].kind, p);
    ExprId => |it, p| expression(&p.unit[*it].kind, p);
}

fn statement(kind: &StmtKind, p: &Printer) -> String {
    match kind {
        StmtKind::Empty => ";".into(),
        StmtKind::Expr(expr) => expr.show(p),
        StmtKind::Declaration(id) => id.show(p),
        StmtKind::StaticAssert(assert) => assert.show(p),
        StmtKind::Pragma(pragma) => pragma.show(p),
        StmtKind::LocalLabels(names) => list![p; "labels", names],
        StmtKind::Block(items) => {
            let lines: String = items.iter().map(|item| format!("\n{}", item.show(p))).collect();
            format!("{{{}}}", lines.replace('\n', "\n  "))
        }
        StmtKind::If { condition, then, otherwise } => list![p; "if", condition, then, otherwise],
        StmtKind::Switch { value, body } => list![p; "switch", value, body],
        StmtKind::While { condition, body } => list![p; "while", condition, body],
        StmtKind::DoWhile { body, condition } => list![p; "do", body, condition],
        StmtKind::For { init, condition, step, body } => {
            list![p; "for", init, ";", condition, ";", step, body]
        }
        StmtKind::Label { name, body } => list![p; "label", name, body],
        StmtKind::Case { value, last, body } => list![p; "case", value, last, body],
        StmtKind::Default { body } => list![p; "default", body],
        StmtKind::Goto(name) => list![p; "goto", name],
        StmtKind::Return(value) => list![p; "return", value],
        StmtKind::Attributed { attributes, body } => list![p; attributes, body],
        StmtKind::Break | StmtKind::Continue | StmtKind::Asm => word(kind),
    }
}

fn expression(kind: &ExprKind, p: &Printer) -> String {
    match kind {
        ExprKind::Name(symbol) => p.names[*symbol].to_owned(),
        ExprKind::Integer(IntegerLiteral { value, radix, is_unsigned, is_long }) => {
            let radix = if *radix == 10 { String::new() } else { format!("_{radix}") };
            let suffix = "u".repeat((*is_unsigned).into()) + &"l".repeat((*is_long).into());
            format!("{value}{radix}{suffix}")
        }
        ExprKind::Float(FloatLiteral::Half(value)) => format!("half:{:x}", value.to_bits()),
        ExprKind::Float(FloatLiteral::Float(value)) => format!("float:{:x}", value.to_bits()),
        ExprKind::Float(FloatLiteral::Double { double, single }) => {
            format!("double:{:x}/{:x}", double.to_bits(), single.to_bits())
        }
        ExprKind::Char(_) | ExprKind::Bool(_) => word(kind),
        ExprKind::String(bytes) => format!("\"{}\"", bytes.escape_ascii()),
        ExprKind::Paren(inner) => list![p; inner],
        ExprKind::Unary { op, operand } => list![p; word(op), operand],
        ExprKind::Binary { op, left, right, .. } => list![p; left, op.spelling(), right],
        ExprKind::Assign { op, target, value, .. } => {
            list![p; target, format!("{}=", op.map_or("", BinaryOp::spelling)), value]
        }
        ExprKind::Conditional { condition, then, otherwise } => {
            list![p; condition, "?", then, ":", otherwise]
        }
        ExprKind::Comma { left, right } => list![p; left, ",", right],
        ExprKind::Call { callee, arguments } => list![p; "call", callee, arguments],
        ExprKind::Index { base, index } => list![p; "index", base, index],
        ExprKind::Member { base, name, arrow } => {
            list![p; base, if *arrow { "->" } else { "." }, name]
        }
        ExprKind::Cast { ty, operand } => list![p; "cast", ty, operand],
        ExprKind::VectorLiteral { ty, elements } => list![p; "vector", ty, elements],
        ExprKind::CastOrLiteral { cast, literal, .. } => list![p; cast, "or", literal],
        ExprKind::CompoundLiteral { ty, initializer } => list![p; "compound", ty, initializer],
        ExprKind::Query { query, operand } => list![p; word(query), operand],
        ExprKind::OffsetOf { ty, path } => list![p; "offsetof", ty, path],
        ExprKind::AsType { operand, ty } => list![p; "astype", operand, ty],
        ExprKind::ConvertVector { operand, ty } => list![p; "convert", operand, ty],
        ExprKind::Generic { selector, choices } => {
            let choices: Vec<String> = choices.iter().map(|(ty, it)| list![p; ty, it]).collect();
            list![p; "generic", selector, choices.join(" ").as_str()]
        }
        ExprKind::TypesCompatible { left, right } => list![p; "compatible", left, right],
        ExprKind::Statements(block) => list![p; block],
    }
}
