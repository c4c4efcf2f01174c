//! Declares a kernel's variables as its code first uses them.

use oclc_interface::{ArgumentLayout, Feature, Implicit, Target, VulkanVersion};
use oclc_ir::{Space, Type};
use rspirv::dr::Operand;
use rustc_hash::FxHashMap;
use spirv::{BuiltIn, Decoration, Op, StorageClass, Word};

use super::declarations::{Declarations, ids};
use super::limits::MAX_VARIABLES;
use crate::memory::{Arena, Array, Storage};
use crate::pipeline::Legal;

/// The size that a `local` argument has if the host does not specialise it.
const DEFAULT_LOCAL_BYTES: u32 = 16;

/// How to reach the elements of an array.
#[derive(Clone, Copy)]
pub enum Base {
    /// A variable that is the array.
    Array(Word, StorageClass),
    /// A variable whose only member is the array.
    Block(Word, StorageClass),
    /// The type of the variable that each function declares for itself.
    FunctionVariable(Word),
    /// The type of a pointer to a block whose only member is one element.
    DevicePointer(Word),
}

pub struct Variables<'a> {
    pub kernel: &'a Legal,
    arrays: FxHashMap<u32, Base>,
    argument_block: Option<Base>,
    /// Each buffer argument's variables, with its parameter index.
    views: Vec<(u32, Word)>,
    built_ins: Vec<(BuiltIn, Word)>,
    others: Vec<Word>,
}

impl<'a> Variables<'a> {
    pub fn new(kernel: &'a Legal) -> Variables<'a> {
        let (arrays, argument_block, views, built_ins, others) = Default::default();
        Variables { kernel, arrays, argument_block, views, built_ins, others }
    }

    /// Decorates the buffers, now that all views are known, and returns the entry point's interface.
    pub fn finish(self, out: &mut Declarations) -> Vec<Word> {
        for &(index, variable) in &self.views {
            let buffer = self.kernel.memory.buffers[index as usize];
            let view_count = self.views.iter().filter(|view| view.0 == index).count();
            let aliased = buffer.aliased || buffer.written && view_count > 1;
            out.decorate(
                variable,
                if aliased { Decoration::Aliased } else { Decoration::Restrict },
                &[],
            );
            if buffer.is_immutable() {
                out.decorate(variable, Decoration::NonWritable, &[]);
            }
            if buffer.coherent {
                out.decorate(variable, Decoration::Coherent, &[]);
            }
        }
        out.limit(self.others.len(), MAX_VARIABLES, "objects in a kernel's memory");
        let mut interface: Vec<Word> = self.built_ins.iter().map(|built_in| built_in.1).collect();
        // From SPIR-V 1.4 on, the interface lists every variable, not only inputs.
        if out.request.target.vulkan >= VulkanVersion::V1_2 {
            interface.extend(self.others);
        }
        interface
    }

    pub fn built_in(&mut self, out: &mut Declarations, built_in: BuiltIn, ty: Word) -> Word {
        if let Some(&(_, variable)) = self.built_ins.iter().find(|known| known.0 == built_in) {
            return variable;
        }
        let variable = declare_variable(out, StorageClass::Input, ty);
        out.decorate(variable, Decoration::BuiltIn, &[built_in.into()]);
        self.built_ins.push((built_in, variable));
        variable
    }

    pub fn local_bytes(&self, out: &mut Declarations, parameter: u32) -> Word {
        let ArgumentLayout::Local { spec_id } = self.kernel.layout.arguments[parameter as usize]
        else {
            panic!("only a local parameter has a size");
        };
        out.spec_constant(spec_id, DEFAULT_LOCAL_BYTES)
    }

    pub fn implicit_offset(&self, implicit: Implicit) -> u32 {
        let mut placed = self.kernel.layout.implicit_arguments.iter();
        placed.find(|argument| argument.value == implicit).expect("it is in the layout").offset
    }

    /// The argument block, as an array of words.
    pub fn argument_block(&mut self, out: &mut Declarations) -> Base {
        if let Some(base) = self.argument_block {
            return base;
        }
        let block = self.kernel.layout.argument_block;
        let base = match block.binding {
            Some(binding) => self.read_only_buffer(out, binding, Type::I32, "arguments"),
            None => {
                let (word, length) = (out.ty(Type::I32), out.word(block.size_bytes / 4));
                let array = out.declare(Op::TypeArray, None, ids(&[word, length]));
                out.decorate(array, Decoration::ArrayStride, &[4u32.into()]);
                let ty = block_type(out, array, Decoration::Block);
                let variable = self.variable(out, StorageClass::PushConstant, ty);
                out.name(variable, "arguments");
                Base::Block(variable, StorageClass::PushConstant)
            }
        };
        *self.argument_block.insert(base)
    }

    /// The array with this id in [`oclc_ir::Op::Element`].
    pub fn array(&mut self, out: &mut Declarations, id: u32) -> Base {
        if let Some(&base) = self.arrays.get(&id) {
            return base;
        }
        let Array { storage, element } = self.kernel.memory.arrays[id as usize];
        let base = match storage {
            Storage::Buffer(index) => self.buffer_view(out, index, element),
            Storage::Arena(index) => self.arena(out, &self.kernel.memory.arenas[index], element),
            Storage::Device { coherent, immutable } => {
                out.require(Feature::BufferAddress);
                let element = buffer_element(out, element);
                let block = block_type(out, element, Decoration::Block);
                // Without the model, this is what GLSL's compilers write.
                if coherent && !out.has_vulkan_model() {
                    out.decorate_member(block, Decoration::Coherent, &[]);
                }
                if immutable {
                    out.decorate_member(block, Decoration::NonWritable, &[]);
                }
                Base::DevicePointer(out.pointer_type(StorageClass::PhysicalStorageBuffer, block))
            }
        };
        self.arrays.insert(id, base);
        base
    }

    fn buffer_view(&mut self, out: &mut Declarations, index: u32, element: Type) -> Base {
        let layout = &self.kernel.layout;
        let (binding, name) = match layout.system_buffers.iter().find(|b| b.index == index) {
            Some(system) => (system.binding, system.buffer.to_string()),
            None => match layout.arguments[index as usize] {
                ArgumentLayout::Buffer { binding, .. } => {
                    (binding, layout.signature.parameters[index as usize].name.clone())
                }
                _ => panic!("only a buffer has views"),
            },
        };
        let variable = self.buffer(out, binding.expect("a viewed buffer is bound"), element);
        out.name(variable, &name);
        self.views.push((index, variable));
        Base::Block(variable, buffer_class(out.request.target))
    }

    fn read_only_buffer(
        &mut self,
        out: &mut Declarations,
        binding: u32,
        element: Type,
        name: &str,
    ) -> Base {
        let variable = self.buffer(out, binding, element);
        out.name(variable, name);
        out.decorate(variable, Decoration::NonWritable, &[]);
        out.decorate(variable, Decoration::Restrict, &[]);
        Base::Block(variable, buffer_class(out.request.target))
    }

    fn buffer(&mut self, out: &mut Declarations, binding: u32, element: Type) -> Word {
        let element_id = buffer_element(out, element);
        let array = out.declare(Op::TypeRuntimeArray, None, ids(&[element_id]));
        out.decorate(array, Decoration::ArrayStride, &[element.size_bytes().into()]);
        let class = buffer_class(out.request.target);
        let is_uniform = class == StorageClass::Uniform;
        let kind = if is_uniform { Decoration::BufferBlock } else { Decoration::Block };
        let ty = block_type(out, array, kind);
        let variable = self.variable(out, class, ty);
        out.decorate(variable, Decoration::DescriptorSet, &[0u32.into()]);
        out.decorate(variable, Decoration::Binding, &[binding.into()]);
        variable
    }

    fn arena(&mut self, out: &mut Declarations, arena: &Arena, element: Type) -> Base {
        if let (Space::Constant, Some(data)) = (arena.space, &self.kernel.layout.program_data) {
            return self.read_only_buffer(out, data.binding, element, "program_data");
        }
        let operands = ids(&[out.ty(element), self.arena_length(out, arena, element.size_bytes())]);
        let ty = out.declare_once(Op::TypeArray, None, operands);
        let class = match arena.space {
            Space::Local => StorageClass::Workgroup,
            _ if arena.is_function_local => {
                return Base::FunctionVariable(out.pointer_type(StorageClass::Function, ty));
            }
            _ => StorageClass::Private,
        };
        Base::Array(self.variable(out, class, ty), class)
    }

    /// The number of elements. It follows the places that pointer lowering gives `local` arguments.
    fn arena_length(&self, out: &mut Declarations, arena: &Arena, element_bytes: u32) -> Word {
        let mut length = out.word(arena.fixed_bytes.div_ceil(element_bytes));
        for (position, &parameter) in arena.local_arguments.iter().enumerate() {
            let is_last = position + 1 == arena.local_arguments.len();
            let unit_bytes = if is_last { element_bytes } else { arena.align_bytes };
            let size = self.local_bytes(out, parameter);
            let [slack, unit, per_unit] =
                [unit_bytes - 1, unit_bytes, unit_bytes / element_bytes].map(|n| out.word(n));
            let padded = out.spec_op(Op::IAdd, size, slack);
            let units = out.spec_op(Op::UDiv, padded, unit);
            let elements = out.spec_op(Op::IMul, units, per_unit);
            length = out.spec_op(Op::IAdd, length, elements);
        }
        length
    }

    fn variable(&mut self, out: &mut Declarations, class: StorageClass, ty: Word) -> Word {
        let variable = declare_variable(out, class, ty);
        self.others.push(variable);
        variable
    }
}

fn declare_variable(out: &mut Declarations, class: StorageClass, ty: Word) -> Word {
    let pointer = out.pointer_type(class, ty);
    out.declare(Op::Variable, Some(pointer), vec![class.into()])
}

/// Vulkan 1.0 has the class `StorageBuffer` only through an extension, which 8-bit storage implies.
pub fn buffer_class(target: &Target) -> StorageClass {
    let has_class = target.vulkan >= VulkanVersion::V1_1 || target.has(Feature::Storage8);
    if has_class { StorageClass::StorageBuffer } else { StorageClass::Uniform }
}

fn block_type(out: &mut Declarations, member: Word, kind: Decoration) -> Word {
    let block = out.declare(Op::TypeStruct, None, vec![Operand::IdRef(member)]);
    out.decorate(block, kind, &[]);
    out.decorate_member(block, Decoration::Offset, &[0u32.into()]);
    block
}

fn buffer_element(out: &mut Declarations, element: Type) -> Word {
    match element.bits() {
        8 => out.require(Feature::Storage8),
        16 => out.require(Feature::Storage16),
        _ => {}
    }
    out.ty(element)
}
