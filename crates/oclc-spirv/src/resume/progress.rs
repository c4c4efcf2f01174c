//! The buffer in which the host says what a workgroup is to do, and the group keeps its state.
//!
//! A slot holds the stop word, then the local arrays, then a row for each word that an invocation
//! saves. The stop word is zero until an invocation has stopped.

use std::array::from_fn;

use oclc_interface::{Addressing, Implicit, SystemBuffer, TICKET_WORDS};
use oclc_ir::*;
use oclc_opt::edit::replace_uses;
use spirv::BuiltIn;

use super::Context;
use super::variables::Variable;
use crate::inputs::Input;
use crate::memory::{Buffer, Storage};
use crate::system;

/// Whether the input means something else once tickets say which group a workgroup is.
pub fn is_group_dependent(input: Input) -> bool {
    matches!(input, Input::BuiltIn(BuiltIn::WorkgroupId | BuiltIn::GlobalInvocationId, _))
}

/// Its values are defined at the start of the entry point.
pub struct Progress<'a, 'c> {
    pub context: &'a mut Context<'c>,
    group_id: [Value; 3],
    global_id: [Value; 3],
    /// The index of the slot's first word.
    pub slot: Value,
    /// False for the lanes that pad a row of the workgroup, which read zeros from memory.
    pub has_ticket: Value,
    pub has_begun: Value,
    /// The invocation's index in its workgroup, and their number.
    pub invocation: Value,
    pub invocations: Value,
}

impl<'a, 'c> Progress<'a, 'c> {
    /// Makes the buffer part of the kernel's interface.
    pub fn declare(context: &mut Context) {
        let index = buffer_index(context) as usize;
        context.memory.buffers[index] =
            Buffer { read: true, written: true, coherent: true, ..Buffer::default() };
    }

    /// Reads the workgroup's ticket.
    pub fn open(b: &mut Builder, context: &'a mut Context<'c>) -> Progress<'a, 'c> {
        let mut id = |built_in, d| context.inputs.read(b, Input::BuiltIn(built_in, d), Type::I32);
        let workgroup = id(BuiltIn::WorkgroupId, 0);
        let local_id = [0, 1, 2].map(|d| id(BuiltIn::LocalInvocationId, d));
        let size: [Value; 3] = from_fn(|d| match context.local_size {
            Some(size) => b.constant(Type::I32, size[d].into()),
            None => context.inputs.read(b, Input::LocalSize(d as u32), Type::I32),
        });
        let ticket = load(b, context, Type::with_lanes(Scalar::I32, TICKET_WORDS), workgroup);
        let ticket = b.split_lanes(ticket);

        let row = multiply_add(b, local_id[2], size[1], local_id[1]);
        let rows = b.binary(Op::Mul, size[1], size[2]);
        let has_begun = b.binary_constant(Op::And, ticket[3], 1);
        Progress {
            context,
            group_id: from_fn(|d| ticket[d]),
            global_id: from_fn(|d| multiply_add(b, ticket[d], size[d], local_id[d])),
            slot: b.binary_constant(Op::LShr, ticket[3], 1),
            has_ticket: b.binary_constant(Op::Ne, ticket[3], 0),
            has_begun: b.binary_constant(Op::Ne, has_begun, 0),
            invocation: multiply_add(b, row, size[0], local_id[0]),
            invocations: b.binary(Op::Mul, rows, size[0]),
        }
    }

    /// Gives the body the ids of the group on the ticket.
    pub fn replace_ids(&self, func: &mut Function, body: &mut Region) {
        let (mut old, mut new) = (Vec::new(), Vec::new());
        body.for_each_inst(|value| {
            let Op::Input(input) = func.inst(value).op else { return };
            new.push(match self.context.inputs.get(input) {
                Input::BuiltIn(BuiltIn::WorkgroupId, d) => self.group_id[d as usize],
                Input::BuiltIn(BuiltIn::GlobalInvocationId, d) => self.global_id[d as usize],
                _ => return,
            });
            old.push(value);
        });
        replace_uses(func, body, &old, &new);
    }

    pub fn stop_word(&mut self, b: &mut Builder) -> Value {
        self.load(b, self.slot)
    }

    pub fn announce_stop(&mut self, b: &mut Builder, epoch: Variable) {
        let epoch = epoch.load(b);
        self.store(b, self.slot, epoch);
    }

    pub fn load(&mut self, b: &mut Builder, index: Value) -> Value {
        load(b, self.context, Type::I32, index)
    }

    pub fn store(&mut self, b: &mut Builder, index: Value, word: Value) {
        let pointer = element(b, self.context, Type::I32, index);
        b.store(pointer, word, Access::aligned(4));
    }
}

pub fn multiply_add(b: &mut Builder, left: Value, right: Value, addend: Value) -> Value {
    let product = b.binary(Op::Mul, left, right);
    b.binary(Op::Add, product, addend)
}

fn buffer_index(context: &Context) -> u32 {
    system::index_of(SystemBuffer::Progress, &context.kernel.signature)
}

fn load(b: &mut Builder, context: &mut Context, ty: Type, index: Value) -> Value {
    let pointer = element(b, context, ty, index);
    b.load(ty, pointer, Access::aligned(ty.size_bytes()))
}

fn element(b: &mut Builder, context: &mut Context, ty: Type, index: Value) -> Value {
    let buffer = buffer_index(context);
    let (storage, index) = match context.request.target.addressing {
        Addressing::Descriptors => (Storage::Buffer(buffer), index),
        Addressing::Addresses => {
            let base =
                context.inputs.read(b, Input::Implicit(Implicit::BufferBase(buffer)), Type::I64);
            let offset = b.binary_constant(Op::Mul, index, ty.size_bytes().into());
            let offset = b.resize(offset, Type::I64, false);
            (Storage::Device { coherent: true, immutable: false }, b.binary(Op::Add, base, offset))
        }
    };
    b.emit(Op::Element(context.memory.array(storage, ty)), Type::Ptr(Space::Global), &[index])
}
