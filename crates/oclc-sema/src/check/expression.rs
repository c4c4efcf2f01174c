//! Expressions: names, literals and `sizeof`, and the dispatch to the other kinds.

use oclc_grammar::ast::{self, FloatLiteral, Ident, IntegerLiteral, TypeOrExpr, TypeQuery};
use oclc_source::{Diagnostic, Span, did_you_mean};

use super::Checker;
use super::conversion::Purpose;
use super::declaration::Initial;
use super::scope::Meaning;
use crate::builtin;
use crate::constant::Data;
use crate::tree::{ExprId, ExprKind, Initializer, VariableId};
use crate::types::{Scalar, Space, Type};

impl<'a> Checker<'a> {
    /// Checks an expression for its value.
    pub(super) fn value(&mut self, id: ast::ExprId) -> ExprId {
        let expr = self.expr(id);
        self.decay(expr)
    }

    /// Checks an expression, which may be an lvalue.
    pub(super) fn expr(&mut self, id: ast::ExprId) -> ExprId {
        let syntax = &self.unit[id];
        let checked = self.nested(syntax.span, |checker| checker.dispatch(syntax));
        checked.unwrap_or_else(|| self.erroneous(syntax.span))
    }

    fn dispatch(&mut self, syntax: &ast::Expr) -> ExprId {
        use ast::ExprKind as Syntax;
        let span = syntax.span;
        self.lint_expression(syntax);
        match syntax.kind {
            Syntax::Name(symbol) => self.name_expr(Ident { symbol, span }),
            Syntax::Integer(literal) => self.integer_literal(literal, span),
            Syntax::Float(literal) => self.float_literal(literal, span),
            Syntax::Char(value) => self.integer_node(value.into(), Type::INT, span),
            Syntax::Bool(value) => self.integer_node(value.into(), Type::BOOL, span),
            Syntax::String(ref text) => self.string_literal(text, span),
            Syntax::Paren(inner) => self.expr(inner),
            Syntax::Unary { op, operand } => self.unary(op, operand, span),
            Syntax::Binary { op, left, right, at } => self.binary_expr(op, left, right, at, span),
            Syntax::Assign { op, target, value, at } => {
                self.assignment(op, target, value, at, span)
            }
            Syntax::Conditional { condition, then, otherwise } => {
                self.conditional(condition, then, otherwise, span)
            }
            Syntax::Comma { left, right } => {
                let (left, right) = (self.value(left), self.value(right));
                self.value_node(ExprKind::Comma { left, right }, self.ty(right), span)
            }
            Syntax::Call { callee, ref arguments } => self.call(callee, arguments, span),
            Syntax::Index { base, index } => self.subscript(base, index, span),
            Syntax::Member { base, name, arrow } => self.member(base, name, arrow, span),
            Syntax::Cast { ty, operand } => {
                let (ty, value) = (self.type_name(ty).ty, self.value(operand));
                self.cast(value, ty, span)
            }
            Syntax::VectorLiteral { ty, ref elements } => self.vector_literal(ty, elements, span),
            Syntax::CastOrLiteral { ty, cast, literal } => match self.try_type_name(ty) {
                Type::Error => self.erroneous(span),
                Type::Vector(..) => self.expr(literal),
                _ => self.expr(cast),
            },
            Syntax::CompoundLiteral { ty, initializer } => {
                self.compound_literal(ty, initializer, span)
            }
            Syntax::Query { query, operand } => self.type_query(query, operand, span),
            Syntax::OffsetOf { ty, ref path } => self.offset_of(ty, path, span),
            Syntax::AsType { operand, ty } => {
                let (value, ty) = (self.value(operand), self.type_name(ty).ty);
                self.reinterpret(value, ty, span)
            }
            Syntax::ConvertVector { operand, ty } => self.convert_vector(operand, ty, span),
            Syntax::Generic { selector, ref choices } => self.generic_selection(selector, choices),
            Syntax::TypesCompatible { left, right } => {
                let (left, right) = (self.type_name(left).ty, self.type_name(right).ty);
                let holds = self.program.types.are_compatible(left, right);
                self.integer_node(holds.into(), Type::INT, span)
            }
            Syntax::Statements(block) => self.statement_expr(block, span),
        }
    }

    pub(super) fn without_parentheses(&self, mut id: ast::ExprId) -> &'a ast::Expr {
        while let ast::ExprKind::Paren(inner) = self.unit[id].kind {
            id = inner;
        }
        &self.unit[id]
    }

    /// Runs `check` on an operand that is never evaluated, so that it calls and uses nothing.
    pub(super) fn unevaluated<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let (calls, early_uses) = (self.body.calls.len(), self.symbols.early_uses.len());
        let was_dead = std::mem::replace(&mut self.body.is_dead, true);
        let was_static = self.static_space.take();
        let result = check(self);
        self.body.calls.truncate(calls);
        self.symbols.early_uses.truncate(early_uses);
        (self.body.is_dead, self.static_space) = (was_dead, was_static);
        result
    }

    /// The value of an expression that must be an integer constant. `what` names it in the error.
    pub(super) fn required_integer(&mut self, id: ast::ExprId, what: &str) -> Option<i128> {
        let value = self.value(id);
        let number = self.program.evaluate_integer(value);
        if number.is_none() && !self.ty(value).is_error() {
            self.error(self.span(value), format!("{what} needs an integer constant"));
        }
        number
    }

    fn name_expr(&mut self, name: Ident) -> ExprId {
        let Ident { symbol, span } = name;
        let text = self.name(symbol);
        match self.scopes.ordinary.find(symbol).map(|binding| binding.meaning) {
            Some(Meaning::Variable(id)) => self.variable_node(id, span),
            Some(Meaning::Enumerator(bits, scalar)) => {
                self.integer_node(bits.into(), Type::Scalar(scalar), span)
            }
            Some(Meaning::Typedef(_)) => {
                self.fail(span, format!("'{text}' is a type, not a value"))
            }
            None if matches!(text, "__func__" | "__FUNCTION__" | "__PRETTY_FUNCTION__") => {
                let function = self.body.function.map(|id| self.program.functions[id].name);
                let text = function.map_or("", |name| self.name(name)).to_string();
                self.string_literal(text.as_bytes(), span)
            }
            None if !builtin::is_builtin(self, text) => {
                let known = self.scopes.ordinary.names().map(|(name, _)| self.name(name));
                let error =
                    Diagnostic::error(span, format!("use of undeclared identifier '{text}'"));
                let error = error.with_suggestion(
                    self.wants_suggestions().then(|| did_you_mean(text, known)).flatten(),
                );
                self.undeclared(name, error)
            }
            Some(Meaning::Function) | None => self.fail(
                span,
                format!(
                    "the function '{text}' can only be called; OpenCL C has no function pointers"
                ),
            ),
        }
    }

    /// Finding a suggestion reads every name, which is wasted once errors are no longer shown.
    pub(super) fn wants_suggestions(&self) -> bool {
        !self.context.diagnostics.is_full()
    }

    /// Reports an unknown name, and keeps its other uses in this block quiet.
    pub(super) fn undeclared(&mut self, name: Ident, error: Diagnostic) -> ExprId {
        if self.body.function.is_some() {
            let stand_in = self.new_variable(Some(name.symbol), Type::Error.into(), name.span);
            self.scopes.ordinary.bind(name.symbol, Meaning::Variable(stand_in), name.span);
        }
        self.fail_with(error)
    }

    pub(super) fn variable_node(&mut self, id: VariableId, span: Span) -> ExprId {
        let variable = &mut self.program.variables[id];
        variable.is_used = true;
        let ty = variable.ty;
        if ty.is_static() && variable.initializer.is_none() {
            self.symbols.early_uses.push((id, span));
        }
        self.lvalue_node(ExprKind::Variable(id), ty, span)
    }

    fn integer_literal(&mut self, literal: IntegerLiteral, span: Span) -> ExprId {
        let IntegerLiteral { value, radix, is_unsigned, is_long } = literal;
        let suits = |scalar: &Scalar| {
            let sign_suits =
                if scalar.is_signed() { !is_unsigned } else { is_unsigned || radix != 10 };
            sign_suits && (!is_long || scalar.size_bytes() == 8) && scalar.holds(value.into())
        };
        let scalar =
            [Scalar::Int, Scalar::Uint, Scalar::Long, Scalar::Ulong].into_iter().find(suits);
        if scalar.is_none() {
            let message = "the integer is too large for a signed type, so it is unsigned";
            self.warn("implicitly-unsigned-literal", span, message);
        }
        self.integer_node(value.into(), Type::Scalar(scalar.unwrap_or(Scalar::Ulong)), span)
    }

    fn float_literal(&mut self, literal: FloatLiteral, span: Span) -> ExprId {
        let keeps_double =
            self.in_library || (self.has_double() && !self.options.single_precision_constant);
        let (scalar, bits) = match literal {
            FloatLiteral::Half(value) => (Scalar::Half, value.to_bits().into()),
            FloatLiteral::Double { double, .. } if keeps_double => {
                (Scalar::Double, double.to_bits())
            }
            FloatLiteral::Double { single, .. } | FloatLiteral::Float(single) => {
                (Scalar::Float, single.to_bits().into())
            }
        };
        if !self.require_arithmetic_support(Type::Scalar(scalar), span) {
            return self.erroneous(span);
        }
        self.value_node(ExprKind::Constant(bits), Type::Scalar(scalar), span)
    }

    /// Equal strings are one variable.
    fn string_literal(&mut self, text: &[u8], span: Span) -> ExprId {
        let id = self.strings.get(text).copied().unwrap_or_else(|| {
            let bytes = [text, &[0]].concat();
            let ty = self.array_of(Type::CHAR, Some(bytes.len() as u32), span);
            let id = self.new_variable(None, ty.in_space(Space::Constant), span);
            self.program.variables[id].initializer =
                Some(Initializer::Data(Data { bytes, ..Data::default() }));
            self.strings.insert(text.into(), id);
            id
        });
        self.variable_node(id, span)
    }

    fn vector_literal(
        &mut self,
        ty: ast::TypeNameId,
        elements: &[ast::ExprId],
        span: Span,
    ) -> ExprId {
        let ty = self.type_name(ty).ty;
        let pieces: Vec<ExprId> = elements.iter().map(|&element| self.value(element)).collect();
        match pieces[..] {
            [only] => self.cast(only, ty, span),
            _ if !self.require_arithmetic_support(ty, span) => self.erroneous(span),
            _ => self.concatenate(ty, pieces, span),
        }
    }

    /// Makes a vector from scalars of any type and vectors of its own lane type.
    pub(super) fn concatenate(&mut self, ty: Type, mut pieces: Vec<ExprId>, span: Span) -> ExprId {
        let Type::Vector(lane, lanes) = ty else { return self.erroneous(span) };
        for piece in &mut pieces {
            *piece = self.convert_for(
                Purpose::Initializing,
                *piece,
                Type::with_lanes(lane, self.ty(*piece).lanes()),
            );
        }
        if pieces.iter().any(|&piece| self.ty(piece).is_error()) {
            return self.erroneous(span);
        }
        let given: usize = pieces.iter().map(|&piece| usize::from(self.ty(piece).lanes())).sum();
        if given != usize::from(lanes) {
            return self.fail(
                span,
                format!("'{}' needs {lanes} elements, but has {given}", self.spell(ty)),
            );
        }
        self.value_node(ExprKind::Concatenate(pieces.into()), ty, span)
    }

    fn compound_literal(
        &mut self,
        ty: ast::TypeNameId,
        list: ast::InitializerListId,
        span: Span,
    ) -> ExprId {
        let mut ty = self.type_name(ty);
        let at_program_scope = self.body.function.is_none().then_some(Space::Constant);
        let static_space = self.static_space.or(at_program_scope);
        let is_static = static_space.is_some();
        if !is_static && ty.space() != Space::Private {
            return self.fail(span, "a compound literal within a function must be private");
        }
        if !matches!(ty.ty, Type::Array(_)) && !self.require_complete(ty.ty, span, "the literal") {
            return self.erroneous(span);
        }
        if !ty.is_static() {
            ty.qualifiers.space = static_space;
        }
        let id = self.new_variable(None, ty, span);
        self.initialize_variable(id, Initial::Written(ast::Initializer::List(list)));
        self.program.variables[id].needs_memory = true;
        let kind = if is_static { ExprKind::Variable(id) } else { ExprKind::CompoundLiteral(id) };
        self.lvalue_node(kind, self.program.variables[id].ty, span)
    }

    /// GNU's cast to a union, from the type of one of its members.
    pub(super) fn union_of(&mut self, value: ExprId, ty: Type, span: Span) -> ExprId {
        let id = self.new_variable(None, ty.into(), span);
        let variable = &mut self.program.variables[id];
        variable.initializer = Some(Initializer::Parts(vec![(0, value)]));
        let ty = variable.ty;
        let literal = self.lvalue_node(ExprKind::CompoundLiteral(id), ty, span);
        self.decay(literal)
    }

    fn type_query(&mut self, query: TypeQuery, operand: TypeOrExpr, span: Span) -> ExprId {
        let ty = self.operand_type(operand);
        let is_void_step = query == TypeQuery::VecStep && ty.ty == Type::Void;
        if !is_void_step && !self.require_complete(ty.ty, span, "the operand") {
            return self.erroneous(span);
        }
        let (answer, answer_type) = match query {
            TypeQuery::SizeOf => (self.program.types.size_bytes(ty.ty), Type::ULONG),
            TypeQuery::AlignOf => (self.program.types.align_bytes(ty), Type::ULONG),
            TypeQuery::VecStep if ty.ty.is_aggregate() => {
                return self.fail(
                    span,
                    format!("'vec_step' needs a scalar or a vector, not '{}'", self.spell(ty.ty)),
                );
            }
            TypeQuery::VecStep => (ty.ty.lanes().next_power_of_two().into(), Type::INT),
        };
        self.integer_node(answer.into(), answer_type, span)
    }
}
