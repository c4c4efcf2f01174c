//! Functions and their values.

use std::hash::{Hash, Hasher};

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;
use strum::{Display, EnumString};

use crate::{Global, Label, Location, Mark, Op, Region, Slot, Space, Stmt, Type, Value, Values};

#[derive(Clone, Debug, Default)]
pub struct Function {
    /// For people; need not be unique.
    pub name: String,
    pub location: Location,
    pub inline: Inline,
    /// Scalars and pointers. A vector is one parameter per lane, and an aggregate is a private
    /// pointer to a copy that the callee may change.
    pub params: Values,
    /// The indices of the parameters, such as images and samplers, for whose constant arguments the
    /// function should be copied, because much of it then folds away.
    pub specialized_params: Vec<usize>,
    /// Scalars and pointers.
    pub results: Vec<Type>,
    pub slots: PrimaryMap<Slot, SlotData>,
    /// For reports of faults. Inlining does not keep them.
    pub slot_names: Vec<(Slot, String)>,
    pub body: Region,
    /// Every value ever made, so also those that no statement mentions any more.
    pub values: PrimaryMap<Value, ValueData>,
    leaves: FxHashMap<(Type, Leaf), Value>,
    label_count: u32,
    mark_count: u32,
}

/// What the source asks about inlining a function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Inline {
    #[default]
    Auto,
    Never,
    Always,
    /// Part of the builtin library. Small ones are inlined even without optimisation.
    Builtin,
}

/// A slot's contents are undefined until they are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SlotData {
    pub size_bytes: u32,
    pub align_bytes: u32,
}

#[derive(Clone, Debug, Hash)]
pub struct ValueData {
    pub ty: Type,
    pub location: Location,
    pub def: Def,
}

#[derive(Clone, Debug, Hash)]
pub enum Def {
    /// Visible everywhere and defined by no statement. Equal leaves are one value.
    Leaf(Leaf),
    /// A parameter of the function or of a loop, or a result of a call or a construct.
    Bound,
    /// Defined by exactly one [`crate::Stmt::Inst`].
    Inst(Inst),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Leaf {
    /// The bits of a scalar or a pointer, zero-extended.
    Constant(u64),
    /// Any value of a scalar or pointer type.
    Undefined,
    /// The address of a slot.
    Slot(Slot),
    /// The address of a global.
    Global(Global),
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Inst {
    pub op: Op,
    pub args: Values,
}

impl Clone for Inst {
    /// The derived method would clone the operands one by one, which shows in profiles.
    fn clone(&self) -> Inst {
        Inst { op: self.op, args: Values::from_slice(&self.args) }
    }
}

impl Hash for Function {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // The leaves are only an index into the values.
        let Function {
            name,
            location,
            inline,
            params,
            specialized_params,
            results,
            slots,
            slot_names,
            body,
            values,
            leaves: _,
            label_count,
            mark_count,
        } = self;
        (name, location, inline, params, specialized_params, results).hash(state);
        (slots, slot_names, body, values, label_count, mark_count).hash(state);
    }
}

impl Function {
    pub fn new(name: impl Into<String>) -> Function {
        Function { name: name.into(), ..Function::default() }
    }

    pub fn ty(&self, value: Value) -> Type {
        self.values[value].ty
    }

    /// The instruction that defines the value, if one does.
    pub fn def(&self, value: Value) -> Option<(Op, &[Value])> {
        match &self.values[value].def {
            Def::Inst(inst) => Some((inst.op, &inst.args)),
            _ => None,
        }
    }

    /// The instruction behind a [`crate::Stmt::Inst`].
    pub fn inst(&self, value: Value) -> &Inst {
        match &self.values[value].def {
            Def::Inst(inst) => inst,
            _ => panic!("{value} is not an instruction"),
        }
    }

    pub fn inst_mut(&mut self, value: Value) -> &mut Inst {
        match &mut self.values[value].def {
            Def::Inst(inst) => inst,
            _ => panic!("{value} is not an instruction"),
        }
    }

    pub fn as_leaf(&self, value: Value) -> Option<Leaf> {
        match self.values[value].def {
            Def::Leaf(leaf) => Some(leaf),
            _ => None,
        }
    }

    pub fn as_constant(&self, value: Value) -> Option<u64> {
        match self.values[value].def {
            Def::Leaf(Leaf::Constant(bits)) => Some(bits),
            _ => None,
        }
    }

    pub fn is_undefined(&self, value: Value) -> bool {
        self.as_leaf(value) == Some(Leaf::Undefined)
    }

    pub fn leaf(&mut self, ty: Type, leaf: Leaf) -> Value {
        let data = ValueData { ty, location: Location::NONE, def: Def::Leaf(leaf) };
        *self.leaves.entry((ty, leaf)).or_insert_with(|| self.values.push(data))
    }

    /// The constant with these bits, cut to the width of the type.
    pub fn constant(&mut self, ty: Type, bits: u64) -> Value {
        self.leaf(ty, Leaf::Constant(bits & ty.mask()))
    }

    /// The constant of a floating-point type that is nearest to `value`.
    pub fn float(&mut self, ty: Type, value: f64) -> Value {
        self.constant(ty, ty.float_bits(value))
    }

    pub fn boolean(&mut self, value: bool) -> Value {
        self.constant(Type::BOOL, value.into())
    }

    pub fn undefined(&mut self, ty: Type) -> Value {
        self.leaf(ty, Leaf::Undefined)
    }

    pub fn global_address(&mut self, global: Global, space: Space) -> Value {
        self.leaf(Type::Ptr(space), Leaf::Global(global))
    }

    /// Makes the function refer to other globals. Different globals must stay different.
    pub fn rename_globals(&mut self, mut rename: impl FnMut(Global) -> Global) {
        self.leaves.retain(|(_, leaf), _| !matches!(leaf, Leaf::Global(_)));
        for (value, data) in &mut self.values {
            if let Def::Leaf(Leaf::Global(global)) = &mut data.def {
                *global = rename(*global);
                self.leaves.insert((data.ty, Leaf::Global(*global)), value);
            }
        }
    }

    /// Adds a slot and gives its address.
    pub fn new_slot(&mut self, size_bytes: u32, align_bytes: u32) -> Value {
        let slot = self.slots.push(SlotData { size_bytes, align_bytes });
        self.leaf(Type::Ptr(Space::Private), Leaf::Slot(slot))
    }

    /// Names the slot with this address.
    pub fn name_slot(&mut self, address: Value, name: &str) {
        if let Some(Leaf::Slot(slot)) = self.as_leaf(address) {
            self.slot_names.push((slot, name.to_owned()));
        }
    }

    /// A value for the caller to bind as a parameter or a result.
    pub fn new_bound(&mut self, ty: Type) -> Value {
        self.values.push(ValueData { ty, location: Location::NONE, def: Def::Bound })
    }

    /// One new bound value for each of `values`, with the same type.
    pub fn new_bound_like(&mut self, values: &[Value]) -> Values {
        values.iter().map(|&value| self.new_bound(self.ty(value))).collect()
    }

    /// Adds a parameter to the function.
    pub fn new_param(&mut self, ty: Type) -> Value {
        let param = self.new_bound(ty);
        self.params.push(param);
        param
    }

    /// An instruction for the caller to place in a region.
    pub fn new_inst(&mut self, op: Op, ty: Type, args: &[Value], location: Location) -> Value {
        let def = Def::Inst(Inst { op, args: Values::from_slice(args) });
        self.values.push(ValueData { ty, location, def })
    }

    pub fn new_label(&mut self) -> Label {
        self.label_count += 1;
        Label::from_u32(self.label_count - 1)
    }

    pub fn new_mark(&mut self) -> Mark {
        self.mark_count += 1;
        Mark::from_u32(self.mark_count - 1)
    }

    /// Whether a mark was ever made, so that the function may hold a goto.
    pub fn may_have_gotos(&self) -> bool {
        self.mark_count > 0
    }

    /// Whether the body has an instruction whose operation `wanted` accepts.
    pub fn has_inst(&self, wanted: impl Fn(Op) -> bool) -> bool {
        self.body.has_stmt(|stmt| matches!(stmt, Stmt::Inst(value) if wanted(self.inst(*value).op)))
    }

    /// The type of the memory that a load, store or atomic touches.
    pub fn accessed_type(&self, access: Value) -> Type {
        match self.ty(access) {
            Type::Void => self.ty(self.inst(access).args[1]),
            loaded => loaded,
        }
    }
}
