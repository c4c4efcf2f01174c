//! Replaces gathers with plain loads, where the lanes read one element or a row of them.
//!
//! Requires: pointers lowered for descriptors, and ids from [`super::ids`].
//!
//! The driver loads from a device address that all lanes share with one instruction. LLVM joins
//! eight such loads, and the choice between them, into one load of a vector.
//!
//! ```text
//! load element(buffer, first + lane)   =>   lane == 0 ? address[first] : lane == 1 ? ...
//! ```
//!
//! Idle lanes load too, even if all are idle. So `first` is clamped to the rows that touch the
//! buffer, and the runtime keeps a margin round it.

use std::mem;

use oclc_interface::Implicit;
use oclc_ir::*;
use oclc_opt::edit::replace_insts;
use rustc_hash::FxHashMap;

use super::steps::{Steps, increments};
use super::{LANES, ids};
use crate::inputs::{Input, Inputs};
use crate::memory::{Memory, Storage};

/// A row takes the driver longer to compile than a gather.
const MAX_ROWS: usize = 400;

/// `parameters` is how many the kernel has.
pub fn load_rows(func: &mut Function, memory: &mut Memory, inputs: &mut Inputs, parameters: u32) {
    split_counters(func, inputs);
    let steps = Steps::of(func, inputs);
    let (firsts, bounds, prologue) = Default::default();
    let mut loader = Loader { memory, inputs, parameters, firsts, bounds, prologue, rows: 0 };
    replace_insts(func, |b, value| match b.inst(value).op {
        Op::Load(access) if !access.volatile => {
            let pointer = b.inst(value).args[0];
            loader.load(b, b.ty(value), pointer, steps.step(pointer)?, access)
        }
        Op::Element(_) => None,
        _ => loader.find_first(b, value, steps.step(value)?),
    });
    func.body.stmts.splice(0..0, loader.prologue);
}

/// Makes loops carry the `first` of their counters, which the driver then knows to be shared.
fn split_counters(func: &mut Function, inputs: &mut Inputs) {
    let steps = Steps::of(func, inputs);
    Builder::rewrite(func, |b, mut body| {
        body.for_each_region_mut(&mut |region| {
            b.begin_region();
            for mut stmt in mem::take(&mut region.stmts) {
                if let Stmt::Construct(construct) = &mut stmt {
                    split_counters_of(b, construct, &steps, inputs);
                }
                b.push(stmt);
            }
            region.stmts = b.end_region(Target::Unreachable, &[]).stmts;
        });
        body
    });
}

fn split_counters_of(
    b: &mut Builder,
    construct: &mut Construct,
    steps: &Steps,
    inputs: &mut Inputs,
) {
    for (index, increment) in increments(b, construct).into_iter().enumerate() {
        let Kind::Loop { params, initial, .. } = &mut construct.kind else { return };
        let (counter, body) = (params[index], &mut construct.arms[0]);
        let (Some(step @ 1..), Some(increment)) = (steps.step(counter), increment) else {
            continue;
        };
        let (first, lane) = (b.new_bound(Type::I32), ids::lane(b, inputs));
        let distance = b.binary_constant(Op::Mul, lane, step.into());
        (params[index], initial[index]) = (first, b.binary(Op::Sub, initial[index], distance));

        let args = Values::from_slice(&[first, distance]);
        b.values[counter].def = Def::Inst(Inst { op: Op::Add, args });
        body.stmts.insert(0, Stmt::Inst(counter));
        body.exit.args[index] = b.new_inst(Op::Add, Type::I32, &[first, increment], Location::NONE);
        body.stmts.push(Stmt::Inst(body.exit.args[index]));
    }
}

struct Loader<'a> {
    memory: &'a mut Memory,
    inputs: &'a mut Inputs,
    parameters: u32,
    /// For the values whose step is not zero.
    firsts: FxHashMap<Value, Value>,
    /// The address and the size in bytes of each storage.
    bounds: FxHashMap<Storage, (Value, Value)>,
    /// Reads those. The driver checks no bounds of the argument block outside constructs.
    prologue: Vec<Stmt>,
    rows: usize,
}

impl Loader<'_> {
    fn first(&self, value: Value) -> Value {
        *self.firsts.get(&value).unwrap_or(&value)
    }

    /// Returns the `first` if that is all there is to the value, as to `(8 * n + lane) / 16`.
    fn find_first(&mut self, b: &mut Builder, value: Value, step: u32) -> Option<Value> {
        let Inst { op, args } = b.inst(value).clone();
        if step == 0 && !args.iter().any(|arg| self.firsts.contains_key(arg)) {
            return None;
        }
        let args: Values = args.iter().map(|&arg| self.first(arg)).collect();
        let first = match op {
            Op::Input(_) => b.constant(Type::I32, 0),
            // The promise is not about idle lanes.
            Op::AtMost(_) => args[0],
            _ => b.emit(op, b.ty(value), &args),
        };
        if step != 0 {
            self.firsts.insert(value, first);
        }
        (step == 0).then_some(first)
    }

    fn load(
        &mut self,
        b: &mut Builder,
        ty: Type,
        pointer: Value,
        step: u32,
        access: Access,
    ) -> Option<Value> {
        let (Op::Element(array), &[index]) = b.def(pointer)? else { return None };
        let length = match step {
            0 => 1,
            1 if !ty.is_vector() && self.rows < MAX_ROWS => LANES,
            _ => return None,
        };
        let storage = self.memory.storage(array);
        let (start, size_bytes) = self.bounds(b, storage)?;
        self.rows += step as usize;

        let (element_bytes, reach) = (u64::from(ty.size_bytes()), u64::from(length - 1));
        let count = b.binary_constant(Op::UDiv, size_bytes, element_bytes);
        let limit = b.binary_constant(Op::Add, count, reach);
        let last = b.binary_constant(Op::Add, self.first(index), reach);
        let last = b.binary(Op::UMin, last, limit);
        let last = b.resize(last, Type::I64, false);
        let offset = b.binary_constant(Op::Mul, last, element_bytes);
        let last_address = b.binary(Op::Add, start, offset);

        let immutable = self.memory.is_immutable(storage);
        let array = self.memory.array(Storage::Device { coherent: false, immutable }, ty);
        let access = Access { align_bytes: ty.scalar().size_bytes() as u16, ..access };
        let (lane, mut chosen) = (ids::lane(b, self.inputs), None);
        for place in 0..=reach {
            let address = b.binary_constant(Op::Sub, last_address, (reach - place) * element_bytes);
            let pointer = b.emit(Op::Element(array), Type::Ptr(Space::Global), &[address]);
            let loaded = b.load(ty, pointer, access);
            let is_own = b.binary_constant(Op::Eq, lane, place);
            chosen = Some(chosen.map_or(loaded, |others| b.select(is_own, loaded, others)));
        }
        chosen
    }

    /// `None` if the storage is to be reached only in the usual way.
    fn bounds(&mut self, b: &mut Builder, storage: Storage) -> Option<(Value, Value)> {
        if let Some(&known) = self.bounds.get(&storage) {
            return Some(known);
        }
        b.begin_region();
        let mut read = |b: &mut _, implicit, ty| self.inputs.read(b, Input::Implicit(implicit), ty);
        let bounds = match storage {
            Storage::Buffer(i)
                if i < self.parameters && !self.memory.buffers[i as usize].coherent =>
            {
                let buffer = &mut self.memory.buffers[i as usize];
                buffer.aliased |= buffer.written;
                let address = read(b, Implicit::BufferAddress(i), Type::I64);
                Some((address, read(b, Implicit::BufferSize(i), Type::I32)))
            }
            Storage::Arena(_) if self.memory.is_immutable(storage) => {
                let size_bytes = b.constant(Type::I32, self.memory.program_data.len() as u64);
                Some((read(b, Implicit::ProgramDataAddress, Type::I64), size_bytes))
            }
            _ => None,
        };
        self.prologue.extend(b.end_region(Target::Unreachable, &[]).stmts);
        self.bounds.insert(storage, bounds?);
        bounds
    }
}
