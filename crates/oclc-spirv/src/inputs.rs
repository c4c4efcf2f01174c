//! The numbers that a work-item gets from Vulkan and from the host, and the work-item functions in
//! terms of them.

use indexmap::IndexSet;
use oclc_interface::{Implicit, NARROW_ID_LIMIT};
use oclc_ir::*;
use oclc_opt::edit::replace_insts;
use rustc_hash::FxBuildHasher;
use spirv::BuiltIn;

use crate::Request;

/// No device allows a larger work-group in any dimension.
pub const MAX_LOCAL_SIZE: u32 = 1 << 16;
/// Vulkan's limit.
const MAX_SUBGROUP_SIZE: u32 = 128;

/// The meaning of an [`Op::Input`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// One dimension of an id.
    BuiltIn(BuiltIn, u32),
    /// A built-in that describes the sub-group.
    Subgroup(BuiltIn),
    /// One dimension of the work-group size, which is a specialisation constant.
    LocalSize(u32),
    /// The size of the `local` parameter with this index, which is a specialisation constant.
    LocalBytes(u32),
    /// One or two words at this offset of the argument block.
    ArgumentBytes(u32),
    /// A by-value argument with these bits, which the optimiser is not yet to see.
    Known(u64),
    /// It gets a place in the argument block if it is still used after optimisation.
    Implicit(Implicit),
}

/// The inputs of one kernel, by id.
#[derive(Default)]
pub struct Inputs(IndexSet<Input, FxBuildHasher>);

impl Inputs {
    pub fn get(&self, id: u32) -> Input {
        self.0[id as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = Input> {
        self.0.iter().copied()
    }

    pub fn read(&mut self, b: &mut Builder, input: Input, ty: Type) -> Value {
        let (id, _) = self.0.insert_full(input);
        b.emit(Op::Input(id as u32), ty, &[])
    }
}

/// Replaces [`Op::Query`].
pub fn lower_queries(func: &mut Function, inputs: &mut Inputs, request: &Request, kernel: &Kernel) {
    if !func.has_inst(|op| matches!(op, Op::Query(_))) {
        return;
    }
    replace_insts(func, |b, value| match *b.inst(value) {
        Inst { op: Op::Query(query), ref args } => {
            let dimension = args[0];
            Some(Queries { b, inputs, request, kernel }.any_dimension(query, dimension))
        }
        _ => None,
    });
}

struct Queries<'a> {
    b: &'a mut Builder,
    inputs: &'a mut Inputs,
    request: &'a Request<'a>,
    kernel: &'a Kernel,
}

impl Queries<'_> {
    fn any_dimension(&mut self, query: Query, dimension: Value) -> Value {
        let result = match self.b.as_constant(dimension) {
            _ if !query.has_dimension() => self.in_dimension(query, 0),
            Some(known @ 0..3) => self.in_dimension(query, known as u32),
            _ => self.choose_dimension(query, dimension),
        };
        self.b.resize(result, Type::I64, false)
    }

    fn choose_dimension(&mut self, query: Query, dimension: Value) -> Value {
        use Query::*;

        let is_size = matches!(query, GlobalSize | LocalSize | EnqueuedLocalSize | GroupCount);
        let ty = self.id_type();
        let mut result = self.b.constant(ty, is_size.into());
        for candidate in 0..3 {
            let chosen = self.b.binary_constant(Op::Eq, dimension, candidate.into());
            let value = self.in_dimension(query, candidate);
            result = self.b.select(chosen, value, result);
        }
        result
    }

    fn id_type(&self) -> Type {
        if self.request.facts.wide_ids { Type::I64 } else { Type::I32 }
    }

    fn in_dimension(&mut self, query: Query, d: u32) -> Value {
        let known_size = self.request.local_size(self.kernel).map(|size| size[d as usize]);
        let may_be_partial =
            self.kernel.signature.allows_non_uniform_groups && !self.request.facts.starts_at_origin;
        let (value, max) = match query {
            Query::LocalId => {
                let id = self.narrow_input(Input::BuiltIn(BuiltIn::LocalInvocationId, d));
                (id, Some(known_size.unwrap_or(MAX_LOCAL_SIZE) - 1))
            }
            Query::EnqueuedLocalSize if may_be_partial => {
                (self.implicit(Implicit::EnqueuedLocalSize(d)), Some(MAX_LOCAL_SIZE))
            }
            Query::LocalSize | Query::EnqueuedLocalSize => match known_size {
                Some(size) => (self.b.func.constant(self.id_type(), size.into()), Some(size)),
                None => (self.narrow_input(Input::LocalSize(d)), Some(MAX_LOCAL_SIZE)),
            },
            Query::GlobalId => {
                let id = self.id_in_dispatch(d);
                (self.after_origin(id, Implicit::FirstGlobalId(d)), None)
            }
            Query::GroupId => {
                let id = self.narrow_input(Input::BuiltIn(BuiltIn::WorkgroupId, d));
                let max = known_size.filter(|_| !self.request.facts.wide_ids);
                let max = max.map(|size| (NARROW_ID_LIMIT as u32 / size).saturating_sub(1));
                (self.after_origin(id, Implicit::FirstGroupId(d)), max)
            }
            Query::GlobalOffset => {
                let zero = self.b.func.constant(self.id_type(), 0);
                (self.after_origin(zero, Implicit::GlobalOffset(d)), None)
            }
            Query::GlobalSize => (self.implicit(Implicit::GlobalSize(d)), None),
            Query::GroupCount => (self.implicit(Implicit::GroupCount(d)), None),
            Query::WorkDim => (self.narrow_input(Input::Implicit(Implicit::WorkDim)), Some(3)),
            Query::MaxSubGroupSize => self.subgroup(BuiltIn::SubgroupSize, MAX_SUBGROUP_SIZE),
            Query::SubGroupCount => self.subgroup(BuiltIn::NumSubgroups, MAX_LOCAL_SIZE),
            Query::SubGroupId => self.subgroup(BuiltIn::SubgroupId, MAX_LOCAL_SIZE),
            Query::SubGroupLocalId => {
                self.subgroup(BuiltIn::SubgroupLocalInvocationId, MAX_SUBGROUP_SIZE - 1)
            }
        };
        let narrow_max = (!self.request.facts.wide_ids).then_some(NARROW_ID_LIMIT as u32);
        max.or(narrow_max).map_or(value, |max| self.b.unary(Op::AtMost(max), value))
    }

    fn subgroup(&mut self, built_in: BuiltIn, max: u32) -> (Value, Option<u32>) {
        (self.narrow_input(Input::Subgroup(built_in)), Some(max))
    }

    fn id_in_dispatch(&mut self, d: u32) -> Value {
        if !self.request.facts.wide_ids {
            return self.narrow_input(Input::BuiltIn(BuiltIn::GlobalInvocationId, d));
        }
        let group = self.narrow_input(Input::BuiltIn(BuiltIn::WorkgroupId, d));
        let size = self.in_dimension(Query::LocalSize, d);
        let first = self.b.binary(Op::Mul, group, size);
        let local = self.in_dimension(Query::LocalId, d);
        self.b.binary(Op::Add, first, local)
    }

    fn after_origin(&mut self, value: Value, origin: Implicit) -> Value {
        if self.request.facts.starts_at_origin {
            return value;
        }
        let origin = self.implicit(origin);
        self.b.binary(Op::Add, value, origin)
    }

    fn implicit(&mut self, implicit: Implicit) -> Value {
        let ty = self.id_type();
        self.inputs.read(self.b, Input::Implicit(implicit), ty)
    }

    fn narrow_input(&mut self, input: Input) -> Value {
        let (value, ty) = (self.inputs.read(self.b, input, Type::I32), self.id_type());
        self.b.resize(value, ty, false)
    }
}
