//! Reports recursion, and calls to functions that are never defined.

use cranelift_entity::SecondaryMap;
use oclc_source::{Context, Diagnostic, Span};

use crate::tree::{FunctionId, Linkage, Program};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Visit {
    #[default]
    Unseen,
    OnPath,
    Done,
}

struct Search<'a> {
    program: &'a Program,
    context: &'a mut Context,
    visits: SecondaryMap<FunctionId, Visit>,
}

/// Searches depth first. A `static` or `inline` function that nothing else reaches may call an
/// undefined one, and so may any function unless the program `is_whole`.
pub fn check(program: &Program, functions: &[FunctionId], context: &mut Context, is_whole: bool) {
    let mut roots = functions.to_vec();
    roots.retain(|&id| program.functions[id].definition.is_some());
    roots.sort_by_key(|&id| program.functions[id].linkage);
    let mut search = Search { program, context, visits: SecondaryMap::new() };
    for root in roots {
        if search.visits[root] == Visit::Unseen && !search.context.diagnostics.is_full() {
            search.run(root, is_whole && program.functions[root].linkage == Linkage::External);
        }
    }
}

impl<'a> Search<'a> {
    fn run(&mut self, root: FunctionId, needs_definitions: bool) {
        // Each function on the path, with the number of its calls that have been followed.
        let mut path = vec![(root, 0)];
        self.visits[root] = Visit::OnPath;
        while let Some((caller, followed)) = path.last_mut() {
            let Some(&(callee, span)) = self.calls_of(*caller).get(*followed) else {
                self.visits[*caller] = Visit::Done;
                path.pop();
                continue;
            };
            *followed += 1;
            let callee = self.program.defining_function(callee);
            let function = &self.program.functions[callee];
            match self.visits[callee] {
                Visit::Done => {}
                Visit::OnPath => self.report_recursion(&path, callee, span),
                Visit::Unseen if function.definition.is_some() => {
                    self.visits[callee] = Visit::OnPath;
                    path.push((callee, 0));
                }
                Visit::Unseen if !needs_definitions => {}
                Visit::Unseen => {
                    self.visits[callee] = Visit::Done;
                    let message = format!("'{}' is called but never defined", self.name(callee));
                    let error = Diagnostic::error(span, message);
                    let error = error.with_note_at(function.span, "it is declared here");
                    self.context.diagnostics.report(error);
                }
            }
        }
    }

    fn name(&self, id: FunctionId) -> &str {
        &self.context.names[self.program.functions[id].name]
    }

    fn calls_of(&self, id: FunctionId) -> &'a [(FunctionId, Span)] {
        self.program.functions[id].definition.as_ref().map_or(&[], |definition| &definition.calls)
    }

    fn report_recursion(&mut self, path: &[(FunctionId, usize)], callee: FunctionId, span: Span) {
        if self.context.diagnostics.is_full() {
            return;
        }
        let name = |id| self.name(id);
        let message =
            format!("recursive call to '{}'; OpenCL C does not allow recursion", name(callee));
        let mut error = Diagnostic::error(span, message);
        let cycle = path[..path.len() - 1].iter().skip_while(|(id, _)| *id != callee);
        for &(caller, followed) in cycle.take(8) {
            let (next, at) = self.calls_of(caller)[followed - 1];
            error =
                error.with_note_at(at, format!("'{}' calls '{}' here", name(caller), name(next)));
        }
        self.context.diagnostics.report(error);
    }
}
