//! Appends statements to a function.

use std::mem;
use std::ops::{Deref, DerefMut};

use crate::*;

/// Builds the regions of one function. It dereferences to the [`Function`], which makes
/// constants, slots, parameters and labels.
///
/// ```
/// use oclc_ir::*;
///
/// let mut b = Builder::new(Function::new("clamp_at_zero"));
/// let x = b.new_param(Type::I32);
/// b.results.push(Type::I32);
/// let zero = b.constant(Type::I32, 0);
/// let negative = b.binary(Op::SLt, x, zero);
///
/// let label = b.new_label();
/// b.begin_region();
/// b.exit(Target::Return, &[zero]);
/// let then_arm = b.end_region(Target::Break(label), &[]);
/// let else_arm = Region::exit_only(Target::Break(label), &[]);
/// b.construct(label, Kind::If(negative), vec![then_arm, else_arm], &[]);
///
/// let function = b.finish(&[x]);
/// assert_eq!(function.body.size(), 2);
/// ```
#[derive(Debug)]
pub struct Builder {
    pub func: Function,
    /// Given to each new instruction and call.
    pub location: Location,
    current: OpenRegion,
    enclosing: Vec<OpenRegion>,
}

#[derive(Debug, Default)]
struct OpenRegion {
    stmts: Vec<Stmt>,
    exit: Option<Exit>,
}

impl Deref for Builder {
    type Target = Function;

    fn deref(&self) -> &Function {
        &self.func
    }
}

impl DerefMut for Builder {
    fn deref_mut(&mut self) -> &mut Function {
        &mut self.func
    }
}

impl Builder {
    /// Starts the body of `func`.
    pub fn new(func: Function) -> Builder {
        let current = OpenRegion::default();
        Builder { func, location: Location::NONE, current, enclosing: Vec::new() }
    }

    /// Ends the body with a return, unless it has exited already.
    pub fn finish(mut self, results: &[Value]) -> Function {
        assert!(self.enclosing.is_empty(), "every region must be ended");
        let exit = self.current.exit.unwrap_or_else(|| Exit::new(Target::Return, results));
        self.func.body = Region { stmts: self.current.stmts, exit };
        self.func
    }

    /// Replaces the body of `func` with what `rewrite` makes of it.
    pub fn rewrite(func: &mut Function, rewrite: impl FnOnce(&mut Builder, Region) -> Region) {
        let body = mem::take(&mut func.body);
        let mut builder = Builder::new(mem::take(func));
        builder.func.body = rewrite(&mut builder, body);
        *func = builder.func;
    }

    /// Sends statements to a new region until the matching [`Builder::end_region`].
    pub fn begin_region(&mut self) {
        self.enclosing.push(mem::take(&mut self.current));
    }

    /// Ends the innermost region with this exit, unless it has exited already.
    pub fn end_region(&mut self, target: Target, args: &[Value]) -> Region {
        let outer = self.enclosing.pop().expect("a region must be open");
        let OpenRegion { stmts, exit } = mem::replace(&mut self.current, outer);
        Region { stmts, exit: exit.unwrap_or_else(|| Exit::new(target, args)) }
    }

    /// Leaves the current region. Statements may still follow: they run only if a goto gets there.
    pub fn exit(&mut self, target: Target, args: &[Value]) {
        self.current.exit.get_or_insert_with(|| Exit::new(target, args));
    }

    pub fn push(&mut self, stmt: Stmt) {
        if let Some(exit) = self.current.exit.take() {
            let arms = vec![Region { stmts: Vec::new(), exit }];
            let (label, results) = (self.new_label(), Values::new());
            self.current.stmts.push(Construct { label, kind: Kind::Block, arms, results }.into());
        }
        self.current.stmts.push(stmt);
    }

    /// Appends a construct and gives its results.
    pub fn construct(
        &mut self,
        label: Label,
        kind: Kind,
        arms: Vec<Region>,
        result_types: &[Type],
    ) -> Values {
        let results: Values = result_types.iter().map(|&ty| self.new_bound(ty)).collect();
        self.push(Construct { label, kind, arms, results: results.clone() }.into());
        results
    }

    pub fn call(&mut self, callee: FuncId, args: &[Value], result_types: &[Type]) -> Values {
        let results: Values = result_types.iter().map(|&ty| self.new_bound(ty)).collect();
        let location = self.location;
        let call = Call { callee, args: args.into(), results: results.clone(), location };
        self.push(Stmt::Call(Box::new(call)));
        results
    }

    /// Appends any instruction.
    pub fn emit(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        let value = self.func.new_inst(op, ty, args, self.location);
        self.push(Stmt::Inst(value));
        value
    }

    /// An operation whose result has the type of its operand.
    pub fn unary(&mut self, op: Op, operand: Value) -> Value {
        self.emit(op, self.ty(operand), &[operand])
    }

    /// A comparison, or an operation whose result has the type of its first operand.
    pub fn binary(&mut self, op: Op, left: Value, right: Value) -> Value {
        let ty = if op.is_comparison() { Type::BOOL } else { self.ty(left) };
        self.emit(op, ty, &[left, right])
    }

    /// [`Builder::binary`] with a constant on the right.
    pub fn binary_constant(&mut self, op: Op, left: Value, bits: u64) -> Value {
        let right = self.func.constant(self.func.ty(left), bits);
        self.binary(op, left, right)
    }

    /// Inverts a boolean, or every bit of an integer.
    pub fn not(&mut self, operand: Value) -> Value {
        self.binary_constant(Op::Xor, operand, u64::MAX)
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.emit(Op::Select, self.ty(if_true), &[condition, if_true, if_false])
    }

    /// Runs what `arm` builds for `true` or for `false`, and gives the values that it returns.
    pub fn branch(
        &mut self,
        condition: Value,
        mut arm: impl FnMut(&mut Builder, bool) -> Values,
    ) -> Values {
        let label = self.new_label();
        let arms = [true, false].map(|truth| {
            self.begin_region();
            let values = arm(self, truth);
            self.end_region(Target::Break(label), &values)
        });
        let types: Vec<Type> = arms[0].exit.args.iter().map(|&value| self.ty(value)).collect();
        self.construct(label, Kind::If(condition), arms.into(), &types)
    }

    /// Runs what `body` builds if the condition is true.
    pub fn when(&mut self, condition: Value, body: impl FnOnce(&mut Builder)) {
        let label = self.new_label();
        self.begin_region();
        body(self);
        let taken = self.end_region(Target::Break(label), &[]);
        let skipped = Region::exit_only(Target::Break(label), &[]);
        self.construct(label, Kind::If(condition), vec![taken, skipped], &[]);
    }

    /// Truncates or extends an integer to `ty`, if it has another type.
    pub fn resize(&mut self, value: Value, ty: Type, signed: bool) -> Value {
        let op = match ty.bits().cmp(&self.ty(value).bits()) {
            std::cmp::Ordering::Equal => return value,
            std::cmp::Ordering::Less => Op::Trunc,
            std::cmp::Ordering::Greater if signed => Op::SExt,
            std::cmp::Ordering::Greater => Op::ZExt,
        };
        self.emit(op, ty, &[value])
    }

    /// The same bits as another scalar or pointer type of the same size.
    pub fn reinterpret(&mut self, value: Value, ty: Type) -> Value {
        match (self.ty(value), ty) {
            (from, to) if from == to => value,
            (Type::Ptr(_), _) => {
                let bits = self.emit(Op::PtrToInt, Type::I64, &[value]);
                self.reinterpret(bits, ty)
            }
            (_, Type::Ptr(_)) => {
                let bits = self.reinterpret(value, Type::I64);
                self.emit(Op::IntToPtr, ty, &[bits])
            }
            _ => self.emit(Op::Bitcast, ty, &[value]),
        }
    }

    /// Reads a `ty` at `offset_bytes` from the bytes that `pieces` have when laid end to end.
    pub fn extract_bytes(&mut self, pieces: &[Value], offset_bytes: u32, ty: Type) -> Value {
        let wanted = offset_bytes..offset_bytes + ty.size_bytes();
        let int_type = Type::int_of_size(ty.size_bytes());
        let mut joined = None;
        let mut end = 0;
        for &piece in pieces {
            let start = end;
            end += self.ty(piece).size_bytes();
            if (start..end) == wanted {
                return self.reinterpret(piece, ty);
            }
            if end <= wanted.start || start >= wanted.end {
                continue;
            }
            let mut bits = self.reinterpret(piece, Type::int_of_size(end - start));
            if start < wanted.start {
                bits = self.binary_constant(Op::LShr, bits, u64::from(wanted.start - start) * 8);
            }
            bits = self.resize(bits, int_type, false);
            if start > wanted.start {
                bits = self.binary_constant(Op::Shl, bits, u64::from(start - wanted.start) * 8);
            }
            joined = Some(joined.map_or(bits, |low| self.binary(Op::Or, low, bits)));
        }
        self.reinterpret(joined.expect("the pieces must cover the bytes"), ty)
    }

    /// [`Builder::extract_bytes`] for each lane of `ty`.
    pub fn extract_lanes(&mut self, pieces: &[Value], offset_bytes: u32, ty: Type) -> Values {
        let lane = ty.scalar();
        let offsets = (0..ty.lanes()).map(|index| offset_bytes + index * lane.size_bytes());
        offsets.map(|offset| self.extract_bytes(pieces, offset, lane.into())).collect()
    }

    /// Overwrites the bits of `word` from bit `shift` on with the narrower integer `part`.
    pub fn insert_bits(&mut self, word: Value, part: Value, shift: Value) -> Value {
        let (keep, bits) = self.field_masks(part, shift);
        let kept = self.binary(Op::And, word, keep);
        self.binary(Op::Or, kept, bits)
    }

    /// What to "and" and then to "or" a word of `shift`'s type with, to put `part` at that bit.
    pub fn field_masks(&mut self, part: Value, shift: Value) -> (Value, Value) {
        let word_type = self.ty(shift);
        let ones = self.func.constant(word_type, self.func.ty(part).mask());
        let field = self.binary(Op::Shl, ones, shift);
        let wide = self.resize(part, word_type, false);
        (self.not(field), self.binary(Op::Shl, wide, shift))
    }

    /// Moves a pointer by a constant.
    pub fn offset(&mut self, pointer: Value, offset_bytes: u64) -> Value {
        if offset_bytes == 0 {
            return pointer;
        }
        let offset = self.constant(Type::I64, offset_bytes);
        self.binary(Op::PtrAdd, pointer, offset)
    }

    pub fn load(&mut self, ty: Type, pointer: Value, access: Access) -> Value {
        self.emit(Op::Load(access), ty, &[pointer])
    }

    pub fn store(&mut self, pointer: Value, value: Value, access: Access) {
        self.emit(Op::Store(access), Type::Void, &[pointer, value]);
    }

    /// The lanes of a vector, or a scalar as the only lane.
    pub fn split_lanes(&mut self, value: Value) -> Values {
        let Type::Vector(scalar, lanes) = self.ty(value) else {
            return Values::from_slice(&[value]);
        };
        (0..lanes).map(|lane| self.emit(Op::Extract(lane), scalar.into(), &[value])).collect()
    }

    /// A vector of two to four lanes, or the only lane itself.
    pub fn join_lanes(&mut self, lanes: &[Value]) -> Value {
        if let [only] = lanes {
            return *only;
        }
        let ty = Type::with_lanes(self.ty(lanes[0]).scalar(), lanes.len() as u32);
        self.emit(Op::Compose, ty, lanes)
    }

    /// Loads `count` consecutive scalars, in accesses as wide as is useful.
    pub fn load_lanes(&mut self, lane: Scalar, count: u32, from: Value, access: Access) -> Values {
        let width = self.lanes_per_access(lane, from);
        let mut lanes = Values::new();
        for first in (0..count).step_by(width) {
            let offset_bytes = u64::from(first * lane.size_bytes());
            let pointer = self.offset(from, offset_bytes);
            let ty = Type::with_lanes(lane, (count - first).min(width as u32));
            let loaded = self.load(ty, pointer, access.at_offset(offset_bytes));
            lanes.extend(self.split_lanes(loaded));
        }
        lanes
    }

    /// Stores scalars of one type consecutively, in accesses as wide as is useful.
    pub fn store_lanes(&mut self, to: Value, lanes: &[Value], access: Access) {
        let lane = self.ty(lanes[0]).scalar();
        let width = self.lanes_per_access(lane, to);
        for (index, chunk) in lanes.chunks(width).enumerate() {
            let offset_bytes = (index * width) as u64 * u64::from(lane.size_bytes());
            let pointer = self.offset(to, offset_bytes);
            let value = self.join_lanes(chunk);
            self.store(pointer, value, access.at_offset(offset_bytes));
        }
    }

    /// Private memory mostly ends up in registers. Elsewhere GPUs move up to 16 bytes at once.
    fn lanes_per_access(&self, lane: Scalar, pointer: Value) -> usize {
        match self.ty(pointer).space() {
            Space::Private => 1,
            _ => (16 / lane.size_bytes() as usize).min(4),
        }
    }
}
