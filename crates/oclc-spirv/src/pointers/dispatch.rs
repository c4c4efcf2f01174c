//! Performs an access whose pointer is a full address, in whichever storage holds that address.

use indexmap::IndexMap;
use oclc_interface::Implicit;
use oclc_ir::*;
use rustc_hash::FxBuildHasher;

use super::elements::{Elements, Operation};
use super::plan::Plan;
use crate::inputs::{Input, Inputs};
use crate::memory::Storage;

/// A search through more buffers than this is a function that all such accesses share.
const MAX_INLINE_BUFFERS: usize = 3;

/// The functions that search for a buffer, by operation, accessed type and candidates.
pub struct Searches {
    first_id: usize,
    pub functions: IndexMap<(Op, Type, Vec<Storage>), Function, FxBuildHasher>,
}

impl Searches {
    /// They will follow this many functions in the module.
    pub fn new(first_id: usize) -> Searches {
        Searches { first_id, functions: IndexMap::default() }
    }
}

pub fn buffer_base(b: &mut Builder, inputs: &mut Inputs, buffer: u32) -> Value {
    inputs.read(b, Input::Implicit(Implicit::BufferBase(buffer)), Type::I64)
}

pub struct Dispatcher<'a, 'p> {
    pub b: &'a mut Builder,
    pub plan: &'a mut Plan<'p>,
    pub inputs: &'a mut Inputs,
}

impl Dispatcher<'_, '_> {
    /// Returns the lanes of the result. Buffers come last in `storages`.
    pub fn dispatch(
        &mut self,
        operation: &Operation,
        address: Value,
        storages: &[Storage],
        searches: &mut Searches,
    ) -> Values {
        let first_buffer = storages.partition_point(|storage| matches!(storage, Storage::Arena(_)));
        let (arenas, buffers) = storages.split_at(first_buffer);
        if buffers.len() <= MAX_INLINE_BUFFERS {
            return self.search(operation, address, storages, None);
        }
        let entry =
            searches.functions.entry((operation.op, operation.ty(self.b), buffers.to_vec()));
        let id = FuncId::from_u32((searches.first_id + entry.index()) as u32);
        entry.or_insert_with(|| self.search_function(operation, buffers));
        self.search(operation, address, arenas, Some(id))
    }

    /// It takes the address and the lanes of the operands.
    fn search_function(&mut self, operation: &Operation, buffers: &[Storage]) -> Function {
        let mut b = Builder::new(Function::new("access_any_buffer"));
        b.location = self.b.location;
        b.results = operation.result_lanes().to_vec();
        let address = b.new_param(Type::I64);
        let receive = |&operand: &Value| {
            let ty = self.b.ty(operand);
            let lanes: Values = (0..ty.lanes()).map(|_| b.new_param(ty.scalar().into())).collect();
            b.join_lanes(&lanes)
        };
        let operands: Values = operation.operands.iter().map(receive).collect();
        let mut inner = Dispatcher { b: &mut b, plan: self.plan, inputs: self.inputs };
        let lanes =
            inner.search(&Operation { operands: &operands, ..*operation }, address, buffers, None);
        b.finish(&lanes)
    }

    /// Performs the operation in the first storage that holds the address, or else in the last.
    /// With `rest`, all of `storages` are tested, and that function does the last case.
    fn search(
        &mut self,
        operation: &Operation,
        address: Value,
        storages: &[Storage],
        rest: Option<FuncId>,
    ) -> Values {
        let lane_types = operation.result_lanes();
        let (tested, last) = match (rest, storages.split_last()) {
            (None, Some((&last, others))) => (others, Some(last)),
            _ => (storages, None),
        };
        let done = self.b.new_label();
        self.b.begin_region();
        for &storage in tested {
            let offset = self.offset_in(storage, address);
            let limit = self.offset_limit(storage, operation.size_bytes(self.b));
            let inside = self.b.binary(Op::ULt, offset, limit);
            let label = self.b.new_label();
            self.b.begin_region();
            let lanes = self.elements(storage).perform(operation, offset);
            let hit = self.b.end_region(Target::Break(done), &lanes);
            let miss = Region::exit_only(Target::Break(label), &[]);
            self.b.construct(label, Kind::If(inside), vec![hit, miss], &[]);
        }
        let lanes = match (last, rest) {
            (Some(last), _) => {
                let offset = self.offset_in(last, address);
                self.elements(last).perform(operation, offset)
            }
            (None, Some(rest)) => {
                let mut args = Values::from_slice(&[address]);
                operation.operands.iter().for_each(|&value| args.extend(self.b.split_lanes(value)));
                self.b.call(rest, &args, &lane_types)
            }
            (None, None) => lane_types.iter().map(|&ty| self.b.undefined(ty)).collect(),
        };
        let body = self.b.end_region(Target::Break(done), &lanes);
        self.b.construct(done, Kind::Block, vec![body], &lane_types)
    }

    fn offset_in(&mut self, storage: Storage, address: Value) -> Value {
        let base = match storage {
            Storage::Device { .. } => return address,
            Storage::Buffer(index) => buffer_base(self.b, self.inputs, index),
            Storage::Arena(arena) => self.b.constant(Type::I64, self.plan.arena_base(arena)),
        };
        self.b.binary(Op::Sub, address, base)
    }

    /// The lowest offset at which an access of this size is outside the storage.
    fn offset_limit(&mut self, storage: Storage, size_bytes: u32) -> Value {
        let Storage::Buffer(index) = storage else { return self.b.constant(Type::I64, 1 << 32) };
        let reach = u64::from(size_bytes) - 1;
        let size =
            self.inputs.read(self.b, Input::Implicit(Implicit::BufferSize(index)), Type::I32);
        let at_least_reach = self.b.binary_constant(Op::UMax, size, reach);
        let limit = self.b.binary_constant(Op::Sub, at_least_reach, reach);
        self.b.resize(limit, Type::I64, false)
    }

    pub fn elements(&mut self, storage: Storage) -> Elements<'_> {
        let (space, accesses) = match storage {
            Storage::Buffer(index) => (Space::Global, self.plan.buffer_accesses[index as usize]),
            Storage::Device { .. } => (Space::Global, Default::default()),
            Storage::Arena(i) => (self.plan.memory.arenas[i].space, self.plan.arena_accesses[i]),
        };
        let (memory, target) = (&mut self.plan.memory, self.plan.request.target);
        Elements { b: self.b, memory, target, storage, space, accesses }
    }
}
