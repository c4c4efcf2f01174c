//! Lvalues: where they are, and reading and writing them.

use oclc_ir::{self as ir, Access, Op, Value, Values};
use smallvec::{SmallVec, smallvec};

use super::Lowering;
use crate::tree::{ExprId, ExprKind, Initializer, Variable, VariableId};
use crate::types::{Qualified, Space, Type};
use crate::with_stack;

/// An address, with what is known about its alignment and volatility.
#[derive(Clone, Copy, Debug)]
pub struct Memory {
    pub pointer: Value,
    pub access: Access,
}

/// The position in memory of each selected lane of a vector. A lane that is not there has none.
type Positions = SmallVec<[Option<u8>; 16]>;

#[derive(Clone, Debug)]
pub enum Place {
    Memory(Memory),
    /// Some lanes of a vector in memory.
    Lanes(Memory, Positions),
    /// The value of something that never changes and has no address.
    Known(Values),
}

impl Lowering<'_> {
    /// The object of type `ty` that a pointer points to.
    pub fn memory_at(&self, pointer: Value, ty: Qualified) -> Memory {
        // Pointer arithmetic does not keep an alignment above the type's own.
        let types = &self.program.types;
        let align_bytes = types.align_bytes(ty).min(types.layout(ty.ty).align_bytes);
        let access = Access { volatile: ty.qualifiers.is_volatile, ..Access::aligned(align_bytes) };
        Memory { pointer, access }
    }

    /// A new piece of private memory.
    pub fn temporary(&mut self, ty: Qualified) -> Memory {
        let types = &self.program.types;
        let align_bytes = types.align_bytes(ty).max(types.layout(ty.ty).align_bytes);
        let pointer = self.builder.new_slot(types.size_bytes(ty.ty), align_bytes);
        self.memory_at(pointer, ty)
    }

    pub fn part_of(&mut self, memory: Memory, offset_bytes: u32) -> Memory {
        let pointer = self.builder.offset(memory.pointer, offset_bytes.into());
        Memory { pointer, access: memory.access.at_offset(offset_bytes.into()) }
    }

    /// The element at an `I64` index.
    pub(super) fn element_of(&mut self, memory: Memory, index: Value, stride_bytes: u32) -> Memory {
        let pointer = self.pointer_add(memory.pointer, index, stride_bytes);
        Memory { pointer, access: memory.access.at_offset(stride_bytes.into()) }
    }

    pub fn pointer_add(&mut self, pointer: Value, index: Value, stride_bytes: u32) -> Value {
        let offset = match self.builder.as_constant(index) {
            Some(index) => {
                return self.builder.offset(pointer, index.wrapping_mul(stride_bytes.into()));
            }
            None if stride_bytes == 1 => index,
            None => self.builder.binary_constant(Op::Mul, index, stride_bytes.into()),
        };
        self.builder.binary(Op::PtrAdd, pointer, offset)
    }

    /// Where an lvalue or an aggregate is, if that is plain memory.
    pub fn memory(&mut self, id: ExprId) -> Memory {
        match self.place(id) {
            Place::Memory(memory) => memory,
            other => panic!("{other:?} has no address"),
        }
    }

    /// Evaluates an expression as far as finding where its value is.
    pub(super) fn place(&mut self, id: ExprId) -> Place {
        with_stack(|| self.find_place(id))
    }

    fn find_place(&mut self, id: ExprId) -> Place {
        let expr = &self.program.exprs[id];
        match expr.kind {
            ExprKind::Variable(variable) => self.variable(variable),
            ExprKind::CompoundLiteral(variable) => {
                self.initialize(variable);
                self.variable(variable)
            }
            ExprKind::Deref(pointer) => {
                let pointer = self.scalar(pointer);
                Place::Memory(self.memory_at(pointer, expr.qualified()))
            }
            ExprKind::Member { base, offset_bytes } => {
                let record = self.memory(base);
                let mut member = self.part_of(record, offset_bytes);
                member.access.volatile |= expr.qualified().qualifiers.is_volatile;
                Place::Memory(member)
            }
            ExprKind::Swizzle { base, lanes } => {
                self.swizzle(base, &lanes[..expr.ty.lanes().into()])
            }
            ExprKind::Lane { base, index } => self.indexed_lane(base, index),
            _ if expr.ty.is_aggregate() => Place::Memory(self.aggregate(id)),
            _ => Place::Known(self.value(id)),
        }
    }

    fn swizzle(&mut self, base: ExprId, lanes: &[u8]) -> Place {
        let base_type = self.program.exprs[base].ty;
        let lanes = lanes.iter().map(|&lane| (lane < base_type.lanes()).then_some(lane));
        match self.place(base) {
            Place::Memory(memory) => Place::Lanes(memory, lanes.collect()),
            Place::Lanes(memory, positions) => {
                Place::Lanes(memory, lanes.map(|lane| positions[usize::from(lane?)]).collect())
            }
            Place::Known(values) => {
                let zero = self.builder.constant(self.program.types.ir_lane(base_type), 0);
                Place::Known(
                    lanes.map(|lane| lane.map_or(zero, |lane| values[usize::from(lane)])).collect(),
                )
            }
        }
    }

    /// An index outside the vector picks some lane of it.
    fn indexed_lane(&mut self, base: ExprId, index: ExprId) -> Place {
        let ty = self.program.exprs[base].ty;
        let (place, index) = (self.place(base), self.scalar(index));
        let (memory, position) = match place {
            Place::Known(values) => return Place::Known(smallvec![self.pick(&values, index)]),
            Place::Memory(memory) => {
                let last = u64::from(ty.lanes().next_power_of_two() - 1);
                (memory, self.builder.binary_constant(Op::And, index, last))
            }
            Place::Lanes(memory, positions) => {
                // The only lane that can be missing is the padding of a three-lane vector.
                let constant =
                    |at: &Option<u8>| self.builder.constant(ir::Type::I64, at.unwrap_or(3).into());
                let positions: Values = positions.iter().map(constant).collect();
                (memory, self.pick(&positions, index))
            }
        };
        let lane_bytes = self.program.types.ir_lane(ty).size_bytes();
        Place::Memory(self.element_of(memory, position, lane_bytes))
    }

    fn pick(&mut self, values: &[Value], index: Value) -> Value {
        (1..values.len()).fold(values[0], |earlier, lane| {
            let is_this = self.builder.binary_constant(Op::Eq, index, lane as u64);
            self.builder.select(is_this, values[lane], earlier)
        })
    }

    pub(super) fn variable(&mut self, id: VariableId) -> Place {
        if let Some(place) = self.frame.variables.get(&id) {
            return place.clone();
        }
        let Variable { name, ty, escapes, .. } = self.program.variables[id];
        let memory =
            if ty.space() == Space::Private { self.temporary(ty) } else { self.global_memory(id) };
        // No other variable can be overrun.
        if escapes > 0 || ty.ty.is_aggregate() {
            self.builder.name_slot(memory.pointer, &self.names[name]);
        }
        self.frame.variables.insert(id, Place::Memory(memory));
        Place::Memory(memory)
    }

    /// Gives a scalar or vector variable its first value.
    pub(super) fn bind_or_store(&mut self, id: VariableId, value: Values) {
        let variable = &self.program.variables[id];
        let is_fixed = !variable.needs_memory && !variable.ty.qualifiers.is_volatile;
        // A goto may skip a declaration, and an initialiser may have named the variable already.
        let may_be_skipped = self.frame.has_goto && variable.initializer.is_some();
        if is_fixed && !may_be_skipped && !self.frame.variables.contains_key(&id) {
            self.frame.variables.insert(id, Place::Known(value));
        } else {
            let place = self.variable(id);
            self.write(&place, &value);
        }
    }

    /// Runs the initialiser of a private variable.
    pub(super) fn initialize(&mut self, id: VariableId) {
        let variable = &self.program.variables[id];
        let Some(Initializer::Parts(parts)) = &variable.initializer else {
            panic!("a private variable is initialised from parts");
        };
        if let ([(_, value)], false) = (&parts[..], variable.ty.ty.is_aggregate()) {
            let value = self.value(*value);
            self.bind_or_store(id, value);
        } else if !self.share_table(id, parts)
            && let Place::Memory(memory) = self.variable(id)
        {
            self.fill(memory, variable.ty.ty, 0, parts);
        }
    }

    pub(super) fn read(&mut self, place: &Place, ty: Type) -> Values {
        let (memory, positions) = match place {
            Place::Known(values) => return values.clone(),
            Place::Memory(memory) => return self.load(*memory, ty),
            Place::Lanes(memory, positions) => (*memory, positions),
        };
        let lane = ty.lane().expect("a swizzle has lanes");
        let mut values = Values::new();
        for run in positions.chunk_by(are_neighbours) {
            let Some(first) = run[0] else {
                values.push(self.builder.constant(lane.ir(), 0));
                continue;
            };
            let start = self.part_of(memory, u32::from(first) * lane.size_bytes());
            values.extend(self.load(start, Type::with_lanes(lane, run.len() as u8)));
        }
        values
    }

    /// Writes no byte outside the place.
    pub(super) fn write(&mut self, place: &Place, mut values: &[Value]) {
        let (memory, positions) = match place {
            Place::Known(_) => panic!("a variable that is assigned to has memory"),
            Place::Memory(memory) => return self.store(*memory, values),
            Place::Lanes(memory, positions) => (*memory, positions),
        };
        let lane_bytes = self.builder.ty(values[0]).size_bytes();
        for run in positions.chunk_by(are_neighbours) {
            let lanes;
            (lanes, values) = values.split_at(run.len());
            if let Some(first) = run[0] {
                let start = self.part_of(memory, u32::from(first) * lane_bytes);
                self.store(start, lanes);
            }
        }
    }

    /// Reads anything but an aggregate.
    pub fn load(&mut self, Memory { pointer, access }: Memory, ty: Type) -> Values {
        match self.program.types.ir_lane(ty) {
            ir::Type::Void => Values::new(),
            ir::Type::BOOL => {
                let byte = self.builder.load(ir::Type::I8, pointer, access);
                smallvec![self.builder.binary_constant(Op::Ne, byte, 0)]
            }
            ir::Type::Scalar(lane) => {
                self.builder.load_lanes(lane, ty.lanes().into(), pointer, access)
            }
            other => smallvec![self.builder.load(other, pointer, access)],
        }
    }

    pub fn store(&mut self, Memory { pointer, access }: Memory, values: &[Value]) {
        if self.builder.ty(values[0]) == ir::Type::BOOL {
            let byte = self.builder.resize(values[0], ir::Type::I8, false);
            self.builder.store(pointer, byte, access);
        } else {
            self.builder.store_lanes(pointer, values, access);
        }
    }
}

fn are_neighbours(a: &Option<u8>, b: &Option<u8>) -> bool {
    a.is_some_and(|a| Some(a + 1) == *b)
}
