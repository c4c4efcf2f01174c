//! Runs a kernel that has more bindings than the device has descriptors. Vulkan guarantees four.
//!
//! The buffers of a dispatch are copied into one, the *bundle*, and those that may have been
//! written are copied back. The bundle starts with a table of where each of them lies, and the
//! module is rewritten to look there:
//!
//! ```text
//! layout(binding = 7) buffer { float a[]; };      layout(binding = 0) buffer { float a[]; };
//!                                           =>    layout(binding = 0) buffer { uint table[]; };
//! a[i] = 1;                                       a[table[SLOT_OF_7] / 4 + i] = 1;
//! ```

use std::collections::BTreeSet;
use std::mem;
use std::ops::Range;

use ash::vk;
use rspirv::dr::{self, Builder, InsertPoint, Operand};
use rspirv::spirv::{Decoration, Op, Word};
use rustc_hash::FxHashMap;

use super::WORD_BYTES;
use crate::snippets::StorageArray;
use crate::{Error, Result};

/// The table is written by `vkCmdUpdateBuffer`, which takes 64 KiB.
const MAX_SLOTS: usize = 1 << 14;

/// The bindings of a kernel, in the order of the table.
pub(crate) struct Bundle {
    slots: Vec<Slot>,
}

struct Slot {
    binding: u32,
    is_writable: bool,
}

/// Where the buffers of one dispatch lie in the bundle.
pub(crate) struct Packing {
    /// The byte offset of each slot.
    pub table: Vec<u32>,
    pub parcels: Vec<Parcel>,
    pub size_bytes: u64,
}

/// Bytes that are copied as one. Arguments that overlap share a parcel, and so still overlap.
pub(crate) struct Parcel {
    pub buffer: vk::Buffer,
    pub range: Range<u64>,
    pub bundle_offset: u64,
    pub is_writable: bool,
}

/// A variable through which the module reaches a buffer.
#[derive(Clone, Copy)]
struct View {
    slot: u32,
    stride_bytes: u32,
}

impl Bundle {
    /// The only binding of a rewritten module.
    pub const BINDING: u32 = 0;

    /// Rewrites a module for its kernel with these bindings.
    pub(super) fn rewrite(module: &mut dr::Module, bindings: &[u32]) -> Result<Bundle> {
        if bindings.len() > MAX_SLOTS {
            return Err(Error::Unsupported(format!("a kernel has more than {MAX_SLOTS} buffers")));
        }
        let unfit = || Error::InvalidModule("the module's buffers are not plain arrays".into());
        let views = find_views(module, bindings).ok_or_else(unfit)?;
        let mut slots: Vec<_> =
            bindings.iter().map(|&binding| Slot { binding, is_writable: false }).collect();
        for (&variable, view) in &views {
            slots[view.slot as usize].is_writable |=
                decoration(module, variable, Decoration::NonWritable).is_none();
        }
        *module = redirect(mem::take(module), &views).map_err(|_| unfit())?;
        Ok(Bundle { slots })
    }

    /// Finds places for a dispatch's descriptors, which may come in any order.
    pub fn pack(&self, descriptors: &[(u32, vk::DescriptorBufferInfo)]) -> Packing {
        let mut descriptors = descriptors.to_vec();
        descriptors.sort_by_key(|(_, region)| (region.buffer, region.offset));
        let mut table = vec![0; self.slots.len()];
        let mut parcels: Vec<Parcel> = Vec::new();
        let mut size_bytes = (size_of_val(&*table) as u64).next_multiple_of(WORD_BYTES);

        for (binding, vk::DescriptorBufferInfo { buffer, offset, range }) in descriptors {
            if !parcels.last().is_some_and(|it| it.buffer == buffer && offset < it.range.end) {
                let (range, bundle_offset) = (offset..offset, size_bytes);
                parcels.push(Parcel { buffer, range, bundle_offset, is_writable: false });
            }
            let parcel = parcels.last_mut().expect("one was there or has been added");
            let slot = self.slots.iter().position(|slot| slot.binding == binding);
            let slot = slot.expect("a dispatch has the bindings of its kernel");
            table[slot] = (parcel.bundle_offset + offset - parcel.range.start) as u32;
            parcel.is_writable |= self.slots[slot].is_writable;
            parcel.range.end = parcel.range.end.max(offset + range);
            let parcel_bytes = parcel.range.end - parcel.range.start;
            size_bytes = parcel.bundle_offset + parcel_bytes.next_multiple_of(WORD_BYTES);
        }
        Packing { table, parcels, size_bytes }
    }
}

/// The operands of a decoration, if the id has it.
fn decoration(module: &dr::Module, id: Word, wanted: Decoration) -> Option<&[Operand]> {
    let start = [Operand::IdRef(id), Operand::Decoration(wanted)];
    module.annotations.iter().find_map(|annotation| annotation.operands.strip_prefix(&start))
}

/// The variables with these bindings. Gives nothing if one is not a block that holds an array.
fn find_views(module: &dr::Module, bindings: &[u32]) -> Option<FxHashMap<Word, View>> {
    let globals: FxHashMap<Word, &dr::Instruction> =
        module.types_global_values.iter().filter_map(|it| Some((it.result_id?, it))).collect();
    let inner_type = |ty: Word| globals.get(&ty)?.operands.last()?.id_ref_any();
    let number = |id, wanted| match decoration(module, id, wanted)? {
        [Operand::LiteralBit32(number)] => Some(*number),
        _ => None,
    };
    let mut views = FxHashMap::default();
    for (&id, variable) in globals.iter().filter(|(_, it)| it.class.opcode == Op::Variable) {
        let binding = number(id, Decoration::Binding);
        if let Some(slot) = bindings.iter().position(|&it| Some(it) == binding) {
            let array = inner_type(inner_type(variable.result_type?)?)?;
            let stride_bytes = number(array, Decoration::ArrayStride)
                .filter(|&stride| WORD_BYTES.is_multiple_of(stride.into()))?;
            views.insert(id, View { slot: slot as u32, stride_bytes });
        }
    }
    Some(views)
}

/// Points the views at the bundle, and moves their accesses to their places in it.
fn redirect(
    mut module: dr::Module,
    views: &FxHashMap<Word, View>,
) -> Result<dr::Module, dr::Error> {
    for annotation in &mut module.annotations {
        if let [Operand::IdRef(id), Operand::Decoration(Decoration::Binding), binding] =
            &mut annotation.operands[..]
            && views.contains_key(id)
        {
            *binding = Bundle::BINDING.into();
        }
    }
    let mut b = Builder::new_from_module(module);
    let uint = b.type_int(32, 0);
    let table = StorageArray::declare(&mut b, Bundle::BINDING, uint, 4);
    b.decorate(table.variable, Decoration::NonWritable, []);
    if b.version() >= Some((1, 4)) {
        for entry_point in &mut b.module_mut().entry_points {
            entry_point.operands.push(Operand::IdRef(table.variable));
        }
    }
    for function in 0..b.module_ref().functions.len() {
        move_accesses(&mut b, function, views, &table)?;
    }
    Ok(b.module())
}

/// Adds to each index into a view where the view starts, which the function first looks up.
fn move_accesses(
    b: &mut Builder,
    function: usize,
    views: &FxHashMap<Word, View>,
    table: &StorageArray,
) -> Result<(), dr::Error> {
    let uint = b.type_int(32, 0);
    let blocks = &mut b.module_mut().functions[function].blocks;
    let mut bodies: Vec<_> = blocks.iter_mut().map(|it| mem::take(&mut it.instructions)).collect();
    let used = bodies.iter_mut().flatten().filter_map(|it| Some(access(it, views)?.0));
    let used: BTreeSet<Word> = used.collect();

    b.select_function(Some(function))?;
    let mut starts = FxHashMap::default();
    for (block, body) in bodies.into_iter().enumerate() {
        b.select_block(Some(block))?;
        // A function's variables must come first.
        let (variables, others): (Vec<_>, Vec<_>) =
            body.into_iter().partition(|it| it.class.opcode == Op::Variable);
        variables.into_iter().try_for_each(|it| b.insert_into_block(InsertPoint::End, it))?;
        if block == 0 {
            for &variable in &used {
                let View { slot, stride_bytes } = views[&variable];
                let [slot, stride_bytes] = [slot, stride_bytes].map(|n| b.constant_bit32(uint, n));
                let start_bytes = table.load(b, slot)?;
                starts.insert(variable, b.u_div(uint, None, start_bytes, stride_bytes)?);
            }
        }
        for mut instruction in others {
            if let Some((variable, index)) = access(&mut instruction, views) {
                *index = b.i_add(uint, None, starts[&variable], *index)?;
            }
            b.insert_into_block(InsertPoint::End, instruction)?;
        }
    }
    b.select_function(None)
}

/// The variable and the index, if the instruction picks an element of a view.
fn access<'a>(
    instruction: &'a mut dr::Instruction,
    views: &FxHashMap<Word, View>,
) -> Option<(Word, &'a mut Word)> {
    let is_chain = matches!(instruction.class.opcode, Op::AccessChain | Op::InBoundsAccessChain);
    let [Operand::IdRef(variable), _, Operand::IdRef(index), ..] = &mut instruction.operands[..]
    else {
        return None;
    };
    (is_chain && views.contains_key(variable)).then_some((*variable, index))
}
