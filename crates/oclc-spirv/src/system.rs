//! Gives a kernel the buffers that its source does not name: for `printf`, for the variables of
//! the program and for checks. From here on they are arguments that follow the real ones.

use cranelift_entity::SecondaryMap;
use oclc_interface::{DataType, Parameter, ParameterKind, ProgramVariables, Qualifiers};
use oclc_interface::{Signature, SystemBuffer};
use oclc_ir::*;
use oclc_opt::edit::{prepend, replace_insts};
use petgraph::unionfind::UnionFind;
use strum::IntoEnumIterator;

/// The argument index of a system buffer.
pub fn index_of(buffer: SystemBuffer, signature: &Signature) -> u32 {
    signature.parameters.len() as u32 + buffer as u32
}

/// The signature with a parameter for each system buffer. That of the variables has their size.
pub fn with_system_buffers(signature: &Signature, variables: &VariableOffsets) -> Signature {
    let size_of = |buffer| if buffer == SystemBuffer::Variables { variables.size_bytes } else { 0 };
    let mut extended = signature.clone();
    extended.parameters.extend(SystemBuffer::iter().map(|buffer| Parameter {
        name: buffer.to_string(),
        kind: ParameterKind::Global,
        type_name: String::new(),
        data: DataType { size_bytes: size_of(buffer), align_bytes: 1, numeric: None },
        qualifiers: Qualifiers { is_restrict: true, ..Qualifiers::default() },
        image: None,
    }));
    extended
}

/// Where each object lies in the buffer of variables. It is the same for all kernels.
pub struct VariableOffsets {
    by_global: SecondaryMap<Global, Option<u32>>,
    size_bytes: u32,
}

impl VariableOffsets {
    /// A constant joins the variables if a pointer in an initial value links it to one, because
    /// only this buffer's addresses mean the same to every kernel.
    pub fn of(program: &Module) -> VariableOffsets {
        let mut linked = UnionFind::new(program.globals.len() + 1);
        let variables = program.globals.len() as u32;
        for (id, data) in &program.globals {
            let targets = data.relocations.iter().map(|relocation| relocation.target.as_u32());
            for other in targets.chain((data.space == Space::Global).then_some(variables)) {
                linked.union(id.as_u32(), other);
            }
        }
        let mut offsets = VariableOffsets { by_global: SecondaryMap::new(), size_bytes: 0 };
        let members = program.globals.iter().filter(|(id, _)| linked.equiv(id.as_u32(), variables));
        for (id, data) in members {
            // Programs view arrays through wider types than they declared.
            let align_bytes = data.align_bytes.max(1 << data.size_bytes.clamp(1, 16).ilog2());
            let start = offsets.size_bytes.checked_next_multiple_of(align_bytes);
            offsets.by_global[id] = start;
            offsets.size_bytes = start.unwrap_or(u32::MAX).saturating_add(data.size_bytes);
        }
        offsets
    }

    pub fn size_bytes(&self) -> u32 {
        self.size_bytes
    }
}

/// What a program's buffer of variables holds before the first launch.
pub fn program_variables(program: &Module) -> ProgramVariables {
    let VariableOffsets { by_global, size_bytes } = VariableOffsets::of(program);
    let mut variables = ProgramVariables { size_bytes, ..ProgramVariables::default() };
    for (id, data) in &program.globals {
        let Some(start) = by_global[id] else { continue };
        if data.relocations.is_empty() && data.bytes.iter().all(|&byte| byte == 0) {
            continue;
        }
        variables.bytes.resize(start as usize, 0);
        variables.bytes.extend(&data.bytes);
        for relocation in &data.relocations {
            let target = u64::from(by_global[relocation.target].unwrap_or(0));
            let address = target.wrapping_add_signed(relocation.addend_bytes);
            let at = start + relocation.offset_bytes;
            variables.bytes[at as usize..][..8].copy_from_slice(&address.to_le_bytes());
            variables.pointer_offsets.push(at);
        }
    }
    variables
}

/// Replaces [`Op::System`] and the addresses of variables.
pub fn lower_system_buffers(func: &mut Function, offsets: &VariableOffsets, signature: &Signature) {
    let place = |value| match func.as_leaf(value)? {
        Leaf::Global(global) => Some((value, offsets.by_global[global]?)),
        _ => None,
    };
    let (addresses, starts): (Vec<Value>, Vec<u32>) = func.values.keys().filter_map(place).unzip();
    if !addresses.is_empty() {
        prepend(func, &addresses, |b| {
            let base = b.emit(Op::System(SystemBuffer::Variables), Type::Ptr(Space::Global), &[]);
            let point = |(&address, &start): (&Value, &u32)| {
                let (pointer, ty) = (b.offset(base, start.into()), b.ty(address));
                if ty == b.ty(pointer) { pointer } else { b.emit(Op::PtrCast, ty, &[pointer]) }
            };
            addresses.iter().zip(&starts).map(point).collect()
        });
    }
    if func.has_inst(|op| matches!(op, Op::System(_))) {
        replace_insts(func, |b, value| {
            if let Op::System(buffer) = b.inst(value).op {
                let index = index_of(buffer, signature);
                b.inst_mut(value).op = Op::Argument { index, distinct: true };
            }
            None
        });
    }
}
