//! Finds the definition of each name that one unit declares and another defines.

use oclc_source::{Context, Diagnostic, Span, Symbol};
use rustc_hash::FxHashMap;

use super::Linker;
use crate::tree::{Function, FunctionId, Linkage, VariableId};
use crate::types::Types;

impl Linker {
    pub(super) fn resolve_symbols(&mut self, context: &mut Context) {
        if self.units.len() > 1 {
            self.resolve_functions(context);
            self.resolve_variables(context);
        }
    }

    /// An inline definition serves its own unit, and another only if there is no external one.
    fn resolve_functions(&mut self, context: &mut Context) {
        let mut shared = self.functions();
        let (functions, types) = (&mut self.program.functions, &self.program.types);
        shared.retain(|&id| functions[id].linkage != Linkage::Internal);
        shared.sort_by_key(|&id| (functions[id].definition.is_none(), functions[id].linkage));

        let mut definitions = FxHashMap::<Symbol, Vec<FunctionId>>::default();
        for id in shared {
            let function = &functions[id];
            let of_name = definitions.entry(function.name).or_default();
            let is_same =
                |&other: &FunctionId| is_same_function(types, function, &functions[other]);
            let Some(found) = of_name.iter().copied().find(is_same) else {
                of_name.extend(function.definition.is_some().then_some(id));
                continue;
            };
            let (name, places) = (function.name, [function.span, functions[found].span]);
            if function.definition.is_some() {
                if function.linkage == Linkage::External {
                    report(context, Problem::Duplicate, name, places);
                }
            } else if types.prototypes_agree(function.prototype, functions[found].prototype) {
                functions[id].alias_of = Some(found);
            } else {
                report(context, Problem::Conflict, name, places);
                functions[id].alias_of = Some(found);
            }
        }
    }

    fn resolve_variables(&mut self, context: &mut Context) {
        let (variables, types) = (&mut self.program.variables, &self.program.types);
        let all = self.units.iter().flat_map(|unit| &unit.symbols.variables).copied();
        let mut shared: Vec<VariableId> = all.filter(|&id| !variables[id].is_static).collect();
        shared.sort_by_key(|&id| variables[id].initializer.is_none());

        let mut definitions = FxHashMap::<Symbol, VariableId>::default();
        for id in shared {
            let variable = &variables[id];
            let found = *definitions.entry(variable.name).or_insert(id);
            if found == id {
                continue;
            }
            let (ty, other) = (variable.ty, variables[found].ty);
            let places = [variable.span, variables[found].span];
            if variable.initializer.is_some() {
                report(context, Problem::Duplicate, variable.name, places);
                continue;
            }
            if ty.space() != other.space() || !types.agree_across_units(ty.ty, other.ty) {
                report(context, Problem::Conflict, variable.name, places);
            }
            variables[id].alias_of = Some(found);
        }
    }
}

/// Functions of one name are different only if they are overloads.
fn is_same_function(types: &Types, a: &Function, b: &Function) -> bool {
    !(a.is_overloadable || b.is_overloadable) || types.parameters_agree(a.prototype, b.prototype)
}

enum Problem {
    Duplicate,
    Conflict,
}

fn report(context: &mut Context, problem: Problem, name: Symbol, [here, other]: [Span; 2]) {
    let name = &context.names[name];
    let message = match problem {
        Problem::Duplicate => format!("'{name}' is defined in more than one unit"),
        Problem::Conflict => format!("'{name}' has another type in another unit"),
    };
    let error = Diagnostic::error(here, message).with_note_at(other, "the other one is here");
    context.diagnostics.report(error);
}
