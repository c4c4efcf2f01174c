//! Evaluates constant expressions.
//!
//! Like clang, this takes more than C's constant expressions: `const` variables, vectors, and
//! reads from objects in the constant address space.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use smallvec::{SmallVec, smallvec};

use crate::tree::{BinaryOp, ExprId, ExprKind, Initializer, Part, Program, Variable, VariableId};
use crate::types::{Scalar, Space, Type};
use crate::with_stack;

/// The value of one lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constant {
    /// Zero-extended.
    Bits(u64),
    /// An offset in bytes from a variable in the constant or the global address space.
    Address(VariableId, i64),
}

type Lanes = SmallVec<[Constant; 4]>;

/// The initial contents of an object in the constant or the global address space.
#[derive(Clone, Debug, Default)]
pub struct Data {
    pub bytes: Vec<u8>,
    /// The offsets that hold a [`Constant::Address`].
    pub addresses: BTreeMap<u32, (VariableId, i64)>,
}

impl Constant {
    fn bits(self) -> Option<u64> {
        if let Constant::Bits(bits) = self { Some(bits) } else { None }
    }

    fn moved(self, offset_bytes: i64) -> Constant {
        match self {
            Constant::Bits(bits) => Constant::Bits(bits.wrapping_add_signed(offset_bytes)),
            Constant::Address(base, at) => Constant::Address(base, at.wrapping_add(offset_bytes)),
        }
    }
}

impl Data {
    fn zeroed(size_bytes: u32) -> Data {
        Data { bytes: vec![0; size_bytes as usize], addresses: BTreeMap::new() }
    }

    fn write(&mut self, offset_bytes: u32, lane_bytes: u32, lanes: &[Constant]) {
        for (index, lane) in lanes.iter().enumerate() {
            let at = offset_bytes + index as u32 * lane_bytes;
            match *lane {
                Constant::Bits(bits) => self.bytes[at as usize..][..lane_bytes as usize]
                    .copy_from_slice(&bits.to_le_bytes()[..lane_bytes as usize]),
                Constant::Address(base, addend) => {
                    self.addresses.insert(at, (base, addend));
                }
            }
        }
    }

    /// Gives `None` for bytes outside the object, or for part of an address.
    fn read(&self, offset_bytes: u32, size_bytes: u32) -> Option<Constant> {
        let mut bits = [0; 8];
        let bytes = self.bytes.get(offset_bytes as usize..)?.get(..size_bytes as usize)?;
        bits[..bytes.len()].copy_from_slice(bytes);
        let overlapping = offset_bytes.saturating_sub(7)..offset_bytes + size_bytes;
        match self.addresses.range(overlapping).next() {
            None => Some(Constant::Bits(u64::from_le_bytes(bits))),
            Some((&at, &(base, addend))) => {
                (at == offset_bytes && size_bytes == 8).then_some(Constant::Address(base, addend))
            }
        }
    }
}

impl Program {
    /// Replaces a new scalar expression with its value, if its operands are constants already.
    /// Looking only one level down keeps the checking of long expressions linear.
    pub fn fold(&mut self, id: ExprId) {
        let known = |id: ExprId| self.constant_bits(id).is_some();
        let is_foldable = match self.exprs[id].kind {
            _ if !matches!(
                self.exprs[id].ty,
                Type::Scalar(_) | Type::Pointer(_) | Type::Sampler
            ) =>
            {
                false
            }
            ExprKind::Convert(value) | ExprKind::Reinterpret(value) | ExprKind::Negate(value) => {
                known(value)
            }
            ExprKind::Binary { left, right, .. } | ExprKind::Compare { left, right, .. } => {
                known(left) && known(right)
            }
            ExprKind::ShortCircuit { op, left, right } => self
                .constant_truth(left)
                .is_some_and(|truth| truth == (op == BinaryOp::LogicalOr) || known(right)),
            ExprKind::Conditional { condition, then, otherwise } => self
                .constant_truth(condition)
                .is_some_and(|truth| known(if truth { then } else { otherwise })),
            ExprKind::Load(lvalue) => matches!(self.exprs[lvalue].kind, ExprKind::Variable(_)),
            _ => false,
        };
        if is_foldable && let Some(Constant::Bits(bits)) = self.evaluate_scalar(id) {
            self.exprs[id].kind = ExprKind::Constant(bits);
        }
    }

    /// The bits of an expression that has been folded.
    pub fn constant_bits(&self, id: ExprId) -> Option<u64> {
        if let ExprKind::Constant(bits) = self.exprs[id].kind { Some(bits) } else { None }
    }

    /// The value of a `bool` expression that has been folded.
    pub fn constant_truth(&self, id: ExprId) -> Option<bool> {
        self.constant_bits(id).map(|bits| bits != 0)
    }

    /// The value of an integer expression that has been folded.
    pub fn integer_constant(&self, id: ExprId) -> Option<i128> {
        self.constant_bits(id).and_then(|_| self.evaluate_integer(id))
    }

    /// The value of any integer expression that can be worked out.
    pub fn evaluate_integer(&self, id: ExprId) -> Option<i128> {
        match self.exprs[id].ty {
            Type::Scalar(scalar) if scalar.is_integer() => {
                Some(scalar.integer_value(self.evaluate_scalar(id)?.bits()?))
            }
            _ => None,
        }
    }

    /// The bytes before the terminator of the constant string that a pointer points to.
    pub fn evaluate_string(&self, pointer: ExprId) -> Option<&[u8]> {
        let (data, start) = self.data_at(self.evaluate_scalar(pointer)?)?;
        data.bytes.get(start as usize..)?.split(|&byte| byte == 0).next()
    }

    /// The contents of an object with this initialiser, or the first part that is not constant.
    pub fn evaluate_data(&self, ty: Type, parts: &[Part]) -> Result<Data, ExprId> {
        let mut data = Data::zeroed(self.types.size_bytes(ty));
        for &(offset_bytes, part) in parts {
            self.write_part(&mut data, offset_bytes, part).ok_or(part)?;
        }
        Ok(data)
    }

    fn write_part(&self, data: &mut Data, offset_bytes: u32, part: ExprId) -> Option<()> {
        let ty = self.exprs[part].ty;
        if !ty.is_aggregate() {
            data.write(offset_bytes, self.lane_bytes(ty), &self.evaluate(part)?);
            return Some(());
        }
        let ExprKind::Load(lvalue) = self.exprs[part].kind else { return None };
        let (source, start) = self.stored_data(lvalue)?;
        let size_bytes = self.types.size_bytes(ty);
        let bytes = source.bytes.get(start as usize..)?.get(..size_bytes as usize)?;
        data.bytes[offset_bytes as usize..][..bytes.len()].copy_from_slice(bytes);
        for (at, &address) in
            source.addresses.range(start..(start + size_bytes).saturating_sub(7).max(start))
        {
            data.addresses.insert(at - start + offset_bytes, address);
        }
        Some(())
    }

    fn lane_bytes(&self, ty: Type) -> u32 {
        ty.lane().map_or_else(|| self.types.size_bytes(ty), Scalar::size_bytes)
    }

    fn evaluate_scalar(&self, id: ExprId) -> Option<Constant> {
        self.evaluate(id)?.first().copied()
    }

    /// The lanes of a scalar, vector or pointer.
    pub fn evaluate(&self, id: ExprId) -> Option<Lanes> {
        match self.exprs[id].kind {
            ExprKind::Constant(bits) => Some(smallvec![Constant::Bits(bits)]),
            _ if matches!(self.exprs[id].ty, Type::Void | Type::Error) => None,
            _ if self.exprs[id].ty.is_aggregate() => None,
            _ => with_stack(|| self.evaluate_operation(id)),
        }
    }

    fn evaluate_operation(&self, id: ExprId) -> Option<Lanes> {
        let ty = self.exprs[id].ty;
        let lane_of = |id: ExprId| self.exprs[id].ty.lane().unwrap_or(Scalar::Ulong);
        let is_true = |id| Some(self.evaluate_scalar(id)? != Constant::Bits(0));
        let one = |lane: Constant| Some(smallvec![lane]);
        match self.exprs[id].kind {
            ExprKind::Load(lvalue) => self.evaluate(lvalue),
            ExprKind::Variable(_) | ExprKind::Deref(_) | ExprKind::Member { .. } => self.read(id),
            ExprKind::Swizzle { base, lanes } => {
                let source = self.evaluate(base)?;
                let pick = |&lane: &u8| *source.get(lane as usize).unwrap_or(&Constant::Bits(0));
                Some(lanes[..ty.lanes().into()].iter().map(pick).collect())
            }
            ExprKind::AddressOf(lvalue) => one(self.address(lvalue)?),
            ExprKind::Convert(value) => {
                let lanes = self.evaluate(value)?.into_iter();
                lanes.map(|lane| convert(lane, lane_of(value), lane_of(id))).collect()
            }
            ExprKind::Reinterpret(value) => {
                let mut data = Data::zeroed(self.types.size_bytes(ty));
                self.write_part(&mut data, 0, value)?;
                self.read_lanes(&data, 0, ty)
            }
            ExprKind::Splat(value) => {
                Some(smallvec![self.evaluate_scalar(value)?; ty.lanes().into()])
            }
            ExprKind::Concatenate(ref pieces) => {
                let mut lanes = Lanes::new();
                for &piece in pieces {
                    lanes.extend(self.evaluate(piece)?);
                }
                Some(lanes)
            }
            ExprKind::Negate(value) => {
                let lanes = self.evaluate(value)?.into_iter();
                lanes.map(|lane| Some(Constant::Bits(negate(lane.bits()?, lane_of(id))))).collect()
            }
            ExprKind::Binary { op, left, right, .. } => {
                let pairs = self.evaluate(left)?.into_iter().zip(self.evaluate(right)?);
                pairs.map(|(a, b)| binary(op, a, b, lane_of(id))).collect()
            }
            ExprKind::Compare { op, left, right } => {
                let truth = if ty.is_vector() { lane_of(id).ir().mask() } else { 1 };
                let pairs = self.evaluate(left)?.into_iter().zip(self.evaluate(right)?);
                let holds = |a: Constant, b: Constant| {
                    Some(compare(op, a.bits()?, b.bits()?, lane_of(left)))
                };
                pairs.map(|(a, b)| Some(Constant::Bits(truth * u64::from(holds(a, b)?)))).collect()
            }
            ExprKind::ShortCircuit { op, left, right } => {
                let first = is_true(left)?;
                let is_decided = first == (op == BinaryOp::LogicalOr);
                one(Constant::Bits(if is_decided { first } else { is_true(right)? }.into()))
            }
            ExprKind::PointerAdd { pointer, index } => {
                let base = self.evaluate_scalar(pointer)?;
                let stride_bytes = i64::from(self.types.stride_bytes(ty));
                one(base.moved((self.evaluate_integer(index)? as i64).wrapping_mul(stride_bytes)))
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                if !self.exprs[condition].ty.is_vector() {
                    return self.evaluate(if is_true(condition)? { then } else { otherwise });
                }
                let arms = self.evaluate(then)?.into_iter().zip(self.evaluate(otherwise)?);
                let choose = |(mask, (then, otherwise)): (Constant, _)| {
                    let is_set = lane_of(condition).ir().signed(mask.bits()?) < 0;
                    Some(if is_set { then } else { otherwise })
                };
                self.evaluate(condition)?.into_iter().zip(arms).map(choose).collect()
            }
            ExprKind::Comma { left, right } => {
                self.evaluate(left).and_then(|_| self.evaluate(right))
            }
            _ => None,
        }
    }

    /// What an lvalue holds, if that can never change.
    fn read(&self, lvalue: ExprId) -> Option<Lanes> {
        let expr = &self.exprs[lvalue];
        let qualifiers = expr.lvalue.filter(|qualifiers| !qualifiers.is_volatile)?;
        if let ExprKind::Variable(variable) = expr.kind
            && qualifiers.is_const
            && let Some(Initializer::Parts(parts)) = &self.variables[variable].initializer
            && let [(0, value)] = parts[..]
        {
            return Some(smallvec![Constant::Bits(self.constant_bits(value)?)]);
        }
        let (data, offset_bytes) = self.stored_data(lvalue)?;
        self.read_lanes(data, offset_bytes, expr.ty)
    }

    fn read_lanes(&self, data: &Data, offset_bytes: u32, ty: Type) -> Option<Lanes> {
        let lane_bytes = self.lane_bytes(ty);
        let offsets = (0..u32::from(ty.lanes())).map(|lane| lane * lane_bytes);
        offsets.map(|at| data.read(offset_bytes.checked_add(at)?, lane_bytes)).collect()
    }

    fn stored_data(&self, lvalue: ExprId) -> Option<(&Data, u32)> {
        self.data_at(self.address(lvalue)?)
    }

    /// The object that an address points into and the offset in it, if it can never change.
    fn data_at(&self, address: Constant) -> Option<(&Data, u32)> {
        let Constant::Address(variable, offset_bytes) = address else { return None };
        let Variable { ty, ref initializer, .. } = self.variables[variable];
        let is_fixed = ty.space() == Space::Constant || ty.qualifiers.is_const;
        match initializer {
            Some(Initializer::Data(data)) if is_fixed => {
                Some((data, offset_bytes.try_into().ok()?))
            }
            _ => None,
        }
    }

    fn address(&self, lvalue: ExprId) -> Option<Constant> {
        match self.exprs[lvalue].kind {
            ExprKind::Variable(id) if self.variables[id].ty.is_static() => {
                Some(Constant::Address(id, 0))
            }
            ExprKind::Deref(pointer) => self.evaluate_scalar(pointer),
            ExprKind::Member { base, offset_bytes } => {
                Some(with_stack(|| self.address(base))?.moved(offset_bytes.into()))
            }
            _ => None,
        }
    }
}

/// A pointer counts as a `ulong`.
fn convert(value: Constant, from: Scalar, to: Scalar) -> Option<Constant> {
    let Constant::Bits(bits) = value else {
        return match to {
            Scalar::Bool => Some(Constant::Bits(1)),
            Scalar::Long | Scalar::Ulong => Some(value),
            _ => None,
        };
    };
    let mask = to.ir().mask();
    let converted = if from.is_float() {
        let number = from.ir().float_value(bits);
        match to {
            Scalar::Bool => u64::from(number != 0.0),
            _ if to.is_float() => to.ir().float_bits(number),
            // By way of an `int`, as at run time.
            _ if to.ir().bits() < 32 => number as i32 as u64 & mask,
            _ if to.is_signed() => {
                let largest = (mask / 2) as i64;
                (number as i64).clamp(-largest - 1, largest) as u64 & mask
            }
            _ => (number as u64).min(mask),
        }
    } else {
        let number = from.integer_value(bits);
        match to {
            Scalar::Bool => u64::from(number != 0),
            // Going through a double would round twice.
            Scalar::Float => (number as f32).to_bits().into(),
            Scalar::Half | Scalar::Double => to.ir().float_bits(number as f64),
            _ => number as u64 & mask,
        }
    };
    Some(Constant::Bits(converted))
}

fn negate(bits: u64, scalar: Scalar) -> u64 {
    let ty = scalar.ir();
    if scalar.is_float() { bits ^ (1 << (ty.bits() - 1)) } else { bits.wrapping_neg() & ty.mask() }
}

fn binary(op: BinaryOp, left: Constant, right: Constant, scalar: Scalar) -> Option<Constant> {
    use Constant::{Address, Bits};
    match (left, op, right) {
        (Bits(a), _, Bits(b)) if scalar.is_float() => float_binary(op, a, b, scalar).map(Bits),
        (Bits(a), _, Bits(b)) => integer_binary(op, a, b, scalar).map(Bits),
        (Address(a, from), BinaryOp::Sub, Address(b, to)) if a == b => {
            Some(Bits(from.wrapping_sub(to) as u64))
        }
        (_, BinaryOp::Add, Bits(offset)) => Some(left.moved(offset as i64)),
        _ => None,
    }
}

/// A double has more than twice a float's precision, so rounding twice does no harm.
fn float_binary(op: BinaryOp, left: u64, right: u64, scalar: Scalar) -> Option<u64> {
    let (a, b) = (scalar.ir().float_value(left), scalar.ir().float_value(right));
    let result = match op {
        BinaryOp::Add => a + b,
        BinaryOp::Sub => a - b,
        BinaryOp::Mul => a * b,
        BinaryOp::Div => a / b,
        _ => return None,
    };
    // Hosts differ in the NaN that they make, and the output must not.
    Some(scalar.ir().float_bits(if result.is_nan() { f64::NAN } else { result }))
}

fn integer_binary(op: BinaryOp, left: u64, right: u64, scalar: Scalar) -> Option<u64> {
    let (a, b) = (scalar.integer_value(left), scalar.integer_value(right));
    let count = right % u64::from(scalar.ir().bits());
    let result = match op {
        BinaryOp::Add => a + b,
        BinaryOp::Sub => a - b,
        BinaryOp::Mul => a.wrapping_mul(b),
        BinaryOp::Div => a.checked_div(b)?,
        BinaryOp::Rem => a.checked_rem(b)?,
        BinaryOp::Shl => a << count,
        BinaryOp::Shr => a >> count,
        BinaryOp::BitAnd => a & b,
        BinaryOp::BitOr => a | b,
        BinaryOp::BitXor => a ^ b,
        _ => return None,
    };
    Some(result as u64 & scalar.ir().mask())
}

fn compare(op: BinaryOp, left: u64, right: u64, scalar: Scalar) -> bool {
    let order = if scalar.is_float() {
        scalar.ir().float_value(left).partial_cmp(&scalar.ir().float_value(right))
    } else {
        Some(scalar.integer_value(left).cmp(&scalar.integer_value(right)))
    };
    match op {
        BinaryOp::Lt => order.is_some_and(Ordering::is_lt),
        BinaryOp::Le => order.is_some_and(Ordering::is_le),
        BinaryOp::Gt => order.is_some_and(Ordering::is_gt),
        BinaryOp::Ge => order.is_some_and(Ordering::is_ge),
        BinaryOp::Eq => order == Some(Ordering::Equal),
        _ => order != Some(Ordering::Equal),
    }
}
