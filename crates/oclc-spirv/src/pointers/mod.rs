//! Replaces pointers with integers, and accesses through them with accesses to array elements.
//!
//! Vulkan's pointers are typed and cannot be cast, stored or chosen freely, so none of the
//! source's pointers becomes one. Instead:
//!
//! 1. [`roots`] finds the objects that each pointer may reach, and copies each function once for
//!    each combination of roots that it is called with.
//! 2. [`plan`] gives each object an address and each piece of storage an element type.
//! 3. [`rewrite`] turns each pointer into a 64-bit integer: an offset if it reaches exactly one
//!    buffer descriptor, and otherwise its full address.
//! 4. [`dispatch`] picks the storage of an access, at run time if there are several.
//! 5. [`elements`] splits or joins the access to suit the storage's elements, and [`exchange`]
//!    has the atomics that need a loop. [`alignment`] spares packed structs from needless splits.
//!
//! Requires: optimised code, without gotos.
//! Ensures: the only pointers are results of [`oclc_ir::Op::Element`], which only accesses use. The
//! entry point is the first function.

use oclc_interface::Signature;
use oclc_ir::{FuncId, Module};

use crate::inputs::Inputs;
use crate::memory::Memory;
use crate::{Request, Unsupported};

mod alignment;
mod dispatch;
mod elements;
mod exchange;
mod plan;
mod rewrite;
mod roots;

pub use elements::{float_add_feature, natural_element, update_bits};
pub use roots::{Root, instantiate};

pub fn lower(
    module: &mut Module,
    entry: FuncId,
    signature: &Signature,
    inputs: &mut Inputs,
    request: &Request,
) -> Result<Memory, Unsupported> {
    alignment::raise_alignments(module);
    let instances = roots::instantiate(module, entry);
    let mut plan = plan::Plan::make(module, &instances, signature, request)?;
    let mut searches = dispatch::Searches::new(instances.len());
    let lower = |instance: &roots::Instance| {
        let source = &module.functions[instance.source];
        rewrite::rewrite(source, instance, &mut plan, inputs, &mut searches)
    };
    module.functions = instances.iter().map(lower).collect();
    searches.functions.into_values().for_each(|func| _ = module.functions.push(func));
    Ok(plan.memory)
}
