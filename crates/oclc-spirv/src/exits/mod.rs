//! Brings exits into the forms that SPIR-V's structured control flow allows.
//!
//! Requires: simplified code.
//! Ensures: only the arms of an `if` themselves break to it. Every other break or continue goes to
//! the innermost enclosing loop, switch or block. Returns stay where they are.

use oclc_ir::{Construct, Exit, Function, Kind, Region, Target, Values};
use oclc_opt::edit::retarget;

mod flags;
mod nest;

pub use nest::nest_tails;

pub fn lower_exits(func: &mut Function) {
    nest_tails(func);
    flags::relay_exits(func);
}

/// Makes a function without results return only at its end.
pub fn enclose_returns(func: &mut Function) {
    let body = std::mem::take(&mut func.body);
    func.body = with_one_return(func, body);
}

pub fn with_one_return(func: &mut Function, mut body: Region) -> Region {
    let label = func.new_label();
    retarget(&mut body, Target::Return, Target::Break(label));
    let block = Construct { label, kind: Kind::Block, arms: vec![body], results: Values::new() };
    Region { stmts: vec![block.into()], exit: Exit::new(Target::Return, &[]) }
}
