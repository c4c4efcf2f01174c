//! Proves that all work-items of a group reach the same barriers.
//!
//! A value *varies* if it may differ within a group. Work-items *part* at a branch on such a value,
//! and meet again at the end of the outermost construct that any of them leaves meanwhile.

use cranelift_entity::{EntitySet, SecondaryMap};
use oclc_ir::*;

use super::survey::Survey;

/// Each of `functions` comes after those that it calls.
pub fn are_barriers_uniform(module: &Module, functions: &[FuncId], survey: &Survey) -> bool {
    let mut has_source = EntitySet::new();
    for &id in functions {
        let func = &module.functions[id];
        if !survey.functions[id].open_loops.is_empty()
            || func.body.has_stmt(|stmt| is_source(func, stmt, &has_source))
        {
            has_source.insert(id);
        }
    }

    let mut varying_params = SecondaryMap::<FuncId, EntitySet<Value>>::new();
    for &id in functions.iter().rev().filter(|&&id| survey.functions[id].has_barrier) {
        let func = &module.functions[id];
        let mut walk = Walk {
            func,
            survey,
            has_source: &has_source,
            varying: std::mem::take(&mut varying_params[id]),
            parting_loops: survey.functions[id].open_loops.clone(),
            enclosing: Vec::new(),
            meeting_depth: None,
            changed: true,
            has_doubt: false,
        };
        while std::mem::take(&mut walk.changed) {
            walk.meeting_depth = None;
            walk.region(&func.body);
        }
        if walk.has_doubt {
            return false;
        }
        func.body.for_each_call(|call| {
            let passed = call.args.iter().zip(&module.functions[call.callee].params);
            let varying = passed.filter(|(arg, _)| walk.varying.contains(**arg));
            varying_params[call.callee].extend(varying.map(|(_, &param)| param));
        });
    }
    true
}

/// Whether a statement's results may vary even if its operands do not.
fn is_source(func: &Function, stmt: &Stmt, has_source: &EntitySet<FuncId>) -> bool {
    use Query::*;

    match stmt {
        Stmt::Inst(value) => match func.inst(*value) {
            // Even the same address gives different values in a race.
            Inst { op: Op::Load(_), args } => func.ty(args[0]).space() != Space::Constant,
            Inst { op: Op::Query(query), .. } => {
                matches!(query, GlobalId | LocalId | SubGroupId | SubGroupLocalId)
            }
            Inst { op, .. } => op.has_effect(),
        },
        Stmt::Call(call) => has_source.contains(call.callee),
        Stmt::Construct(_) | Stmt::Mark(_) => false,
    }
}

struct Walk<'a> {
    func: &'a Function,
    survey: &'a Survey,
    has_source: &'a EntitySet<FuncId>,
    varying: EntitySet<Value>,
    /// The loops that some work-items may leave before others do.
    parting_loops: EntitySet<Label>,
    enclosing: Vec<&'a Construct>,
    /// While work-items are apart: the depth of the construct at whose end they meet. The function
    /// itself has depth zero.
    meeting_depth: Option<usize>,
    changed: bool,
    has_doubt: bool,
}

impl<'a> Walk<'a> {
    fn region(&mut self, region: &'a Region) {
        for stmt in &region.stmts {
            if let Stmt::Construct(construct) = stmt {
                self.construct(construct);
                continue;
            }
            self.has_doubt |=
                self.meeting_depth.is_some() && self.survey.is_barrier(self.func, stmt);
            if is_source(self.func, stmt, self.has_source)
                || self.any_varies(oclc_opt::edit::operands(self.func, stmt))
            {
                self.vary(stmt.results());
            }
        }
        self.exit(&region.exit);
    }

    fn construct(&mut self, construct: &'a Construct) {
        let Construct { label, kind, arms, results } = construct;
        self.enclosing.push(construct);
        let depth = self.enclosing.len();
        self.pass(kind.operands(), kind.params());
        let branches_apart = !kind.is_loop() && self.any_varies(kind.operands());
        if branches_apart || self.parting_loops.contains(*label) {
            self.meeting_depth.get_or_insert(depth);
        }
        arms.iter().for_each(|arm| self.region(arm));
        if self.meeting_depth.is_some() {
            self.vary(results);
            self.changed |= kind.is_loop() && self.parting_loops.insert(*label);
        }
        self.meeting_depth.take_if(|meeting| *meeting == depth);
        self.enclosing.pop();
    }

    fn exit(&mut self, exit: &Exit) {
        let mut depth = 0;
        if let Target::Break(label) | Target::Continue(label) = exit.target {
            let index = self.enclosing.iter().rposition(|construct| construct.label == label);
            depth = 1 + index.expect("an exit names a construct");
            let target = self.enclosing[depth - 1];
            let is_break = exit.target == Target::Break(label);
            self.pass(&exit.args, if is_break { &target.results } else { target.kind.params() });
        }
        self.meeting_depth = self.meeting_depth.map(|meeting| meeting.min(depth));
    }

    fn any_varies(&self, values: &[Value]) -> bool {
        values.iter().any(|&value| self.varying.contains(value))
    }

    fn vary(&mut self, values: &[Value]) {
        values.iter().for_each(|&value| self.changed |= self.varying.insert(value));
    }

    fn pass(&mut self, args: &[Value], receivers: &[Value]) {
        for (&arg, &receiver) in args.iter().zip(receivers) {
            if self.varying.contains(arg) {
                self.vary(&[receiver]);
            }
        }
    }
}
