//! Joins translation units into one program.
//!
//! All units are checked into one typed tree. A declaration that its own unit does not define is
//! then made an alias of another unit's definition, and lowering follows the aliases.

mod call_graph;
mod symbols;

use oclc_grammar::ast::TranslationUnit;
use oclc_source::{Context, Diagnostic, Span};

use crate::builtin::Library;
use crate::tree::{FunctionId, Program, VariableId};
use crate::{Options, check, lower};

/// The translation units of a program. They must all use one [`Context`].
#[derive(Debug, Default)]
pub struct Linker {
    program: Program,
    units: Vec<Unit>,
}

/// What remains of a unit after it is checked, besides its part of the typed tree.
#[derive(Debug)]
pub struct Unit {
    pub options: Options,
    /// Each unit has its own instances, because they depend on the options.
    pub library: Library,
    pub symbols: Symbols,
}

/// What a unit declares at program scope, each in source order.
#[derive(Debug, Default)]
pub struct Symbols {
    pub functions: Vec<FunctionId>,
    pub variables: Vec<VariableId>,
    /// Uses of variables that had no definition yet.
    pub early_uses: Vec<(VariableId, Span)>,
}

impl Linker {
    /// Checks one more unit.
    pub fn add(&mut self, syntax: &TranslationUnit, context: &mut Context, options: &Options) {
        let mut library = Library::default();
        let first_function = self.program.functions.len();
        let symbols = check::check_unit(syntax, context, options, &mut self.program, &mut library);
        for function in self.program.functions.values_mut().skip(first_function) {
            function.unit = self.units.len();
        }
        self.units.push(Unit { options: options.clone(), library, symbols });
    }

    /// Reports what would keep the units from being part of any program.
    pub fn check(mut self, context: &mut Context) {
        self.resolve_symbols(context);
        call_graph::check(&self.program, &self.functions(), context, false);
    }

    /// Lowers what the kernels reach. Gives `None` if there are errors.
    ///
    /// The location of an instruction is the [`raw`](oclc_source::Loc::raw) form of its place.
    pub fn link(mut self, context: &mut Context) -> Option<oclc_ir::Module> {
        self.resolve_symbols(context);
        call_graph::check(&self.program, &self.functions(), context, true);
        self.check_variables_defined(context);
        let is_valid = !context.diagnostics.has_errors();
        is_valid.then(|| lower::lower_program(&self.program, context, &self.units, &[]))?
    }

    fn functions(&self) -> Vec<FunctionId> {
        self.units.iter().flat_map(|unit| &unit.symbols.functions).copied().collect()
    }

    fn check_variables_defined(&self, context: &mut Context) {
        let uses = self.units.iter().flat_map(|unit| &unit.symbols.early_uses);
        let mut uses: Vec<_> = uses.copied().collect();
        uses.sort_by_key(|(id, _)| *id);
        uses.dedup_by_key(|(id, _)| *id);
        for (id, span) in uses {
            let variable = &self.program.variables[self.program.defining_variable(id)];
            if variable.initializer.is_none() {
                let name = &context.names[variable.name];
                let error = Diagnostic::error(span, format!("'{name}' is used but never defined"));
                context
                    .diagnostics
                    .report(error.with_note_at(variable.span, "it is declared here"));
            }
        }
    }
}
