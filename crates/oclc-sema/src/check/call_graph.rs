//! Reports recursion, and calls to functions that are never defined.

use cranelift_entity::SecondaryMap;
use oclc_source::{Diagnostic, Span};

use super::Checker;
use crate::tree::FunctionId;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Visit {
    #[default]
    Unseen,
    OnPath,
    Done,
}

impl Checker<'_> {
    /// Searches depth first. A `static` function that nothing else reaches may call an undefined
    /// one, as it could if the program were linked.
    pub(super) fn check_call_graph(&mut self) {
        if self.context.diagnostics.is_full() {
            return;
        }
        let mut visits = SecondaryMap::new();
        let mut roots = self.defined.clone();
        roots.sort_by_key(|&id| self.program.functions[id].is_static);
        for root in roots {
            if visits[root] == Visit::Unseen {
                self.search_calls(root, &mut visits);
            }
        }
    }

    fn search_calls(&mut self, root: FunctionId, visits: &mut SecondaryMap<FunctionId, Visit>) {
        // Each function on the path, with the number of its calls that have been followed.
        let mut path = vec![(root, 0)];
        visits[root] = Visit::OnPath;
        while let Some((caller, followed)) = path.last_mut() {
            let Some(&(callee, span)) = self.calls_of(*caller).get(*followed) else {
                visits[*caller] = Visit::Done;
                path.pop();
                continue;
            };
            *followed += 1;
            let function = &self.program.functions[callee];
            match visits[callee] {
                Visit::Done => {}
                Visit::OnPath => self.report_recursion(&path, callee, span),
                Visit::Unseen if function.definition.is_some() => {
                    visits[callee] = Visit::OnPath;
                    path.push((callee, 0));
                }
                Visit::Unseen if self.program.functions[root].is_static => {}
                Visit::Unseen => {
                    visits[callee] = Visit::Done;
                    let message =
                        format!("'{}' is called but never defined", self.name(function.name));
                    let error = Diagnostic::error(span, message);
                    self.report(error.with_note_at(function.span, "it is declared here"));
                }
            }
        }
    }

    fn calls_of(&self, id: FunctionId) -> &[(FunctionId, Span)] {
        self.program.functions[id].definition.as_ref().map_or(&[], |definition| &definition.calls)
    }

    fn report_recursion(&mut self, path: &[(FunctionId, usize)], callee: FunctionId, span: Span) {
        if self.context.diagnostics.is_full() {
            return;
        }
        let name = |id: FunctionId| self.name(self.program.functions[id].name);
        let message =
            format!("recursive call to '{}'; OpenCL C does not allow recursion", name(callee));
        let mut error = Diagnostic::error(span, message);
        let cycle = path[..path.len() - 1].iter().skip_while(|(id, _)| *id != callee);
        for &(caller, followed) in cycle.take(8) {
            let (next, at) = self.calls_of(caller)[followed - 1];
            error =
                error.with_note_at(at, format!("'{}' calls '{}' here", name(caller), name(next)));
        }
        self.report(error);
    }
}
