//! Runs a kernel in groups of another size than the one that it sees.
//!
//! A driver compiles a pipeline for one group size. With [`LaunchFacts::regrouped`] that one
//! pipeline serves all, which spares a program that tries many sizes as many compiles.
//!
//! [`LaunchFacts::regrouped`]: oclc_interface::LaunchFacts::regrouped

use oclc_interface::Implicit;
use oclc_ir::*;
use oclc_opt::edit::{prepend, replace_insts};

use crate::inputs::{Input, Inputs, MAX_LOCAL_SIZE};

/// Works out the local and group ids from the global id, and ends the invocations beyond the range.
///
/// Requires: queries not yet lowered.
pub fn regroup(module: &mut Module, entry: FuncId, inputs: &mut Inputs) {
    for func in module.functions.values_mut() {
        replace_insts(func, |b, value| {
            let (Op::Query(query), &[dimension]) = b.def(value)? else { return None };
            let divides = match query {
                Query::LocalSize | Query::EnqueuedLocalSize => None,
                Query::LocalId => Some(Op::URem),
                Query::GroupId => Some(Op::UDiv),
                _ => return None,
            };
            let size = local_size(b, inputs, dimension);
            let id = b.emit(Op::Query(Query::GlobalId), Type::I64, &[dimension]);
            Some(divides.map_or(size, |op| b.binary(op, id, size)))
        });
    }
    prepend(&mut module.functions[entry], &[], |b| {
        let x = b.constant(Type::I32, 0);
        let [size, id] =
            [Query::GlobalSize, Query::GlobalId].map(|it| b.emit(Op::Query(it), Type::I64, &[x]));
        let is_beyond = b.binary(Op::ULe, size, id);
        b.when(is_beyond, |b| b.exit(Target::Return, &[]));
        Values::new()
    });
}

/// The range has one dimension.
fn local_size(b: &mut Builder, inputs: &mut Inputs, dimension: Value) -> Value {
    let width = inputs.read(b, Input::Implicit(Implicit::EnqueuedLocalSize(0)), Type::I32);
    let width = b.unary(Op::AtMost(MAX_LOCAL_SIZE), width);
    let (is_x, one) = (b.binary_constant(Op::Eq, dimension, 0), b.constant(Type::I32, 1));
    let size = b.select(is_x, width, one);
    b.resize(size, Type::I64, false)
}
