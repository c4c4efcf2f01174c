//! Checks a syntax tree and builds the typed tree from it.
//!
//! One pass goes through the source in order. Whatever is wrong gets one diagnostic and then the
//! error type, which every rule accepts in silence.

mod access;
mod attribute;
mod budget;
mod call;
mod compiler_builtin;
mod conditional;
mod conversion;
mod declaration;
mod expression;
mod function;
mod initializer;
mod kernel;
mod lint;
mod opaque;
mod operator;
mod overload;
mod scope;
mod statement;
mod switch;
mod tagged;
mod type_name;

use oclc_grammar::ast::{self, Item, PragmaKind};
use oclc_source::{Context, Diagnostic, Span, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub use attribute::has_attribute;
pub use compiler_builtin::has_builtin;
pub use overload::Resolution;
use scope::{Meaning, Scopes};

use crate::Options;
use crate::builtin::{Library, LibraryItem};
use crate::link::Symbols;
use crate::tree::{Expr, ExprId, ExprKind, FunctionId, Program, VariableId};
use crate::types::{Qualified, Space, Type};

/// Checks one translation unit: the user's program, or a piece of the builtin library.
pub struct Checker<'a> {
    pub context: &'a mut Context,
    pub options: &'a Options,
    pub program: &'a mut Program,
    pub library: &'a mut Library,
    /// The unit is library code. It may use every type, and gets no warnings.
    pub in_library: bool,
    unit: &'a ast::TranslationUnit,
    scopes: Scopes,
    /// The functions of each name, also those declared only within a block.
    overloads: FxHashMap<Symbol, SmallVec<[FunctionId; 2]>>,
    /// The names that the unit defines functions for, anywhere.
    defined_names: FxHashSet<Symbol>,
    /// The program-scope variables, also those declared only within a block.
    linked_variables: FxHashMap<Symbol, VariableId>,
    /// The global variables that are declared without `extern` or an initialiser.
    tentative_variables: Vec<VariableId>,
    symbols: Symbols,
    strings: FxHashMap<Box<[u8]>, VariableId>,
    /// The state of the function being checked.
    body: function::Body,
    budget: budget::Budget,
    /// The type name that was last checked only to tell a cast from a vector literal.
    tried_type: Option<(ast::TypeNameId, Qualified)>,
    packing: tagged::Packing,
    may_contract: bool,
    half_enabled: bool,
    /// The address space of the static variable whose initialiser is being checked. Compound
    /// literals in it go there too.
    static_space: Option<Space>,
}

/// Checks a unit of the user's program. It is fit to lower only if no error was reported.
pub fn check_unit(
    unit: &ast::TranslationUnit,
    context: &mut Context,
    options: &Options,
    program: &mut Program,
    library: &mut Library,
) -> Symbols {
    let mut checker = Checker::new(unit, context, options, program, library);
    checker.items();
    checker.define_tentative_variables();
    checker.symbols
}

impl<'a> Checker<'a> {
    pub fn new(
        unit: &'a ast::TranslationUnit,
        context: &'a mut Context,
        options: &'a Options,
        program: &'a mut Program,
        library: &'a mut Library,
    ) -> Self {
        let defined_names = unit.items.iter().filter_map(|item| match item {
            Item::Function(definition) => definition.declarator.name.map(|name| name.symbol),
            _ => None,
        });
        Checker {
            context,
            options,
            program,
            library,
            in_library: false,
            unit,
            scopes: Scopes::default(),
            overloads: FxHashMap::default(),
            defined_names: defined_names.collect(),
            linked_variables: FxHashMap::default(),
            tentative_variables: Vec::new(),
            symbols: Symbols::default(),
            strings: FxHashMap::default(),
            body: function::Body::default(),
            budget: budget::Budget::default(),
            tried_type: None,
            packing: tagged::Packing::default(),
            may_contract: true,
            half_enabled: false,
            static_space: None,
        }
    }

    /// Checks one item of the library in a scope of its own, which starts with `visible`, and gives
    /// what it declares as `name`. May be called in the middle of any check.
    pub fn check_library(
        &mut self,
        unit: &ast::TranslationUnit,
        visible: &[(Symbol, LibraryItem)],
        name: Symbol,
    ) -> Option<LibraryItem> {
        let mut nested = Checker::new(unit, self.context, self.options, self.program, self.library);
        nested.in_library = true;
        nested.may_contract = false;
        for &(name, item) in visible {
            let meaning = match item {
                LibraryItem::Typedef(ty) => Meaning::Typedef(ty),
                LibraryItem::Table(variable) => Meaning::Variable(variable),
                LibraryItem::Function(_) => unreachable!("calls find the library's functions"),
            };
            nested.scopes.ordinary.bind(name, meaning, Span::NONE);
        }
        nested.items();
        match nested.scopes.ordinary.find(name)?.meaning {
            Meaning::Typedef(ty) => Some(LibraryItem::Typedef(ty)),
            Meaning::Variable(variable) => Some(LibraryItem::Table(variable)),
            _ => nested.symbols.functions.first().copied().map(LibraryItem::Function),
        }
    }

    /// Whether the code being checked can never run.
    pub fn is_dead(&self) -> bool {
        self.body.is_dead
    }

    fn items(&mut self) {
        let unit = self.unit;
        for item in &unit.items {
            match item {
                Item::Declaration(id) => self.declaration(&unit[*id], &mut Vec::new()),
                Item::Function(definition) => self.function_definition(definition),
                Item::StaticAssert(assertion) => self.static_assert(assertion),
                Item::Pragma(pragma) => self.pragma(pragma),
            }
            if self.context.diagnostics.is_full() {
                break;
            }
        }
    }

    fn pragma(&mut self, pragma: &ast::Pragma) {
        match pragma.kind {
            PragmaKind::FpContract(state) => self.may_contract = state.unwrap_or(true),
            PragmaKind::Pack(action, size_bytes) => self.packing.apply(action, size_bytes),
            PragmaKind::Extension { name, enable } => match self.name(name.symbol) {
                "all" if enable => {
                    self.warn("ignored-pragmas", name.span, "'all' can only be disabled");
                }
                "all" => self.half_enabled = false,
                extension if !self.options.has_extension(extension) && !self.in_library => {
                    let message = format!("unknown or unsupported OpenCL extension '{extension}'");
                    let known = oclc_source::did_you_mean(extension, &self.options.extensions);
                    let warning = Diagnostic::warning("ignored-pragmas", name.span, message);
                    self.report(warning.with_suggestion(known));
                }
                "cl_khr_fp16" => self.half_enabled = enable,
                _ => {}
            },
        }
    }

    pub fn name(&self, symbol: Symbol) -> &str {
        &self.context.names[symbol]
    }

    /// The type as messages write it, without quotes.
    pub fn spell(&self, ty: impl Into<Qualified>) -> String {
        self.program.types.spell(ty, &self.context.names)
    }

    pub fn ty(&self, expr: ExprId) -> Type {
        self.program.exprs[expr].ty
    }

    pub fn span(&self, expr: ExprId) -> Span {
        self.program.exprs[expr].span
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        if !self.in_library || diagnostic.severity == oclc_source::Severity::Error {
            self.context.diagnostics.report(diagnostic);
        }
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(span, message));
    }

    /// `name` is clang's name for the warning, without `-W`.
    pub fn warn(&mut self, name: &'static str, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::warning(name, span, message));
    }

    /// Warns about what happens at run time, unless the code cannot run.
    fn warn_if_reachable(&mut self, name: &'static str, span: Span, message: impl Into<String>) {
        if !self.body.is_dead {
            self.warn(name, span, message);
        }
    }

    /// Reports an error and gives an expression of the error type.
    pub fn fail(&mut self, span: Span, message: impl Into<String>) -> ExprId {
        self.fail_with(Diagnostic::error(span, message))
    }

    pub fn fail_with(&mut self, diagnostic: Diagnostic) -> ExprId {
        let span = diagnostic.span;
        self.report(diagnostic);
        self.erroneous(span)
    }

    /// An expression of the error type, for a fault that has been reported.
    pub fn erroneous(&mut self, span: Span) -> ExprId {
        self.program.exprs.push(Expr { kind: ExprKind::Error, ty: Type::Error, lvalue: None, span })
    }

    /// Adds a value, or the constant that it comes to if its operands are constants.
    pub fn value_node(&mut self, kind: ExprKind, ty: Type, span: Span) -> ExprId {
        let id = self.program.exprs.push(Expr { kind, ty, lvalue: None, span });
        self.program.fold(id);
        id
    }

    fn lvalue_node(&mut self, kind: ExprKind, ty: Qualified, span: Span) -> ExprId {
        self.program.exprs.push(Expr { kind, ty: ty.ty, lvalue: Some(ty.qualifiers), span })
    }

    /// A constant of an integer or pointer type, wrapped to fit.
    pub fn integer_node(&mut self, value: i128, ty: Type, span: Span) -> ExprId {
        let bits = value as u64 & self.program.types.ir_lane(ty).mask();
        self.value_node(ExprKind::Constant(bits), ty, span)
    }
}
