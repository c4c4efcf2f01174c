//! The objects that pointers lead to: their numbers, sizes and rights.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use oclc_interface::{CheckRequest, CheckedObject, Implicit, Signature};
use oclc_ir::*;
use rustc_hash::FxBuildHasher;

use super::bounds::{Bounds, rights};
use super::survey::{Survey, globals_of, is_library};
use crate::Request;
use crate::inputs::{Input, Inputs};
use crate::pointers::Root;

/// The least distance between the slots of the pool, so that a small overrun hits none of them.
const POOL_GAP_BYTES: u32 = 32;

pub struct Objects<'a> {
    all: IndexMap<Root, Object, FxBuildHasher>,
    /// Those that a pointer from memory or from an integer may lead to.
    pub addressable: Vec<Root>,
    /// A lookup needs the address of each addressable slot, whichever function has it. So those
    /// are parts of one slot of the entry point, the *pool*, which every function is given.
    pub pool: Option<SlotData>,
    /// The sizes of the arguments, where they are known.
    known_sizes: &'a BTreeMap<u32, u64>,
}

struct Object {
    description: CheckedObject,
    space: Space,
    is_writable: bool,
    home: Home,
}

#[derive(Clone, Copy)]
enum Home {
    Argument(Op),
    Leaf(Leaf),
    Pool { offset_bytes: u32 },
}

impl<'a> Objects<'a> {
    pub fn new(
        module: &Module,
        entry: FuncId,
        survey: &Survey,
        signature: &Signature,
        request: &Request<'a>,
        checks: &CheckRequest,
    ) -> Objects<'a> {
        let (all, addressable) = Default::default();
        let mut this =
            Objects { all, addressable, pool: None, known_sizes: &request.facts.arguments };
        let entry = &module.functions[entry];
        entry.body.for_each_inst(|value| {
            if let op @ Op::Argument { index, .. } = entry.inst(value).op {
                let (root, space) = (Root::Argument(index), entry.ty(value).space());
                let is_writable = space != Space::Constant && !checks.read_only.contains(&index);
                let description = CheckedObject::Argument(index);
                this.all.insert(
                    root,
                    Object { description, space, is_writable, home: Home::Argument(op) },
                );
                let is_buffer = signature.parameters[index as usize].kind.is_buffer();
                this.addressable
                    .extend((is_buffer || survey.escaped.contains(&root)).then_some(root));
            }
        });
        this.add_globals(module, survey);
        for (id, func) in module.functions.iter().filter(|(_, func)| !is_library(func)) {
            this.add_slots(id, func, survey);
        }
        this
    }

    fn add_globals(&mut self, module: &Module, survey: &Survey) {
        // Another kernel may have stored the address of any variable of the program.
        let variables = module.globals.keys().filter(|&g| module.globals[g].space == Space::Global);
        let mut addressable: BTreeSet<Global> = variables.collect();
        let named = module.functions.values().filter(|func| !is_library(func)).flat_map(globals_of);
        let mut pending: Vec<Global> = named.chain(addressable.iter().copied()).collect();
        while let Some(global) = pending.pop() {
            let (root, data) = (Root::Global(global), &module.globals[global]);
            let object =
                Object::variable(&data.name, data.space, data.size_bytes, Leaf::Global(global));
            if self.all.insert(root, object).is_none() {
                let targets = data.relocations.iter().map(|relocation| relocation.target);
                pending.extend(targets.clone());
                addressable.extend(targets.chain(survey.escaped.contains(&root).then_some(global)));
            }
        }
        self.addressable.extend(addressable.into_iter().map(Root::Global));
    }

    fn add_slots(&mut self, id: FuncId, func: &Function, survey: &Survey) {
        let names: BTreeMap<Slot, &str> = func.slot_names.iter().map(|(s, n)| (*s, &**n)).collect();
        for (slot, data) in &func.slots {
            let (root, name) =
                (Root::Slot(id, slot), names.get(&slot).copied().unwrap_or_default());
            let mut object =
                Object::variable(name, Space::Private, data.size_bytes, Leaf::Slot(slot));
            let escapes = [root, Root::AnySlot].iter().any(|it| survey.escaped.contains(it));
            if survey.looks_up_private && escapes {
                let pool = self.pool.get_or_insert(SlotData { size_bytes: 0, align_bytes: 16 });
                pool.align_bytes = pool.align_bytes.max(data.align_bytes);
                // A pool that saturates is refused later, as too large.
                let start = pool.size_bytes.saturating_add(POOL_GAP_BYTES);
                let offset_bytes =
                    start.checked_next_multiple_of(pool.align_bytes).unwrap_or(start);
                pool.size_bytes = offset_bytes.saturating_add(data.size_bytes);
                object.home = Home::Pool { offset_bytes };
                self.addressable.push(root);
            }
            self.all.insert(root, object);
        }
    }

    pub fn is_pooled(&self, root: Root) -> bool {
        self.all.get(&root).is_some_and(|object| matches!(object.home, Home::Pool { .. }))
    }

    /// What [`Bounds::object`] holds.
    pub fn number(&self, root: Root) -> u64 {
        1 + self.all.get_index_of(&root).expect("each object of the user's code is listed") as u64
    }

    pub fn local_arguments(&self) -> impl Iterator<Item = Root> {
        let locals = self.all.iter().filter(|(_, object)| object.space == Space::Local);
        locals.map(|(&root, _)| root).filter(|root| matches!(root, Root::Argument(_)))
    }

    /// Follows the casts that pointer lowering honours.
    pub fn rights(&self, root: Root) -> u64 {
        use rights::through;

        let Object { space, is_writable, .. } = self.all[&root];
        let spaces = match space {
            Space::Constant => through(Space::Constant) | through(Space::Global),
            Space::Global => through(space) | through(Space::Constant) | through(Space::Generic),
            Space::Local => through(space) | through(Space::Generic) | rights::WATCHED,
            Space::Private | Space::Generic => through(space) | through(Space::Generic),
        };
        if is_writable { spaces | rights::WRITE } else { spaces }
    }

    /// An `I64`.
    pub fn size_bytes(&self, b: &mut Builder, inputs: &mut Inputs, root: Root) -> Value {
        let object = &self.all[&root];
        match object.description {
            CheckedObject::Variable { size_bytes, .. } => b.constant(Type::I64, size_bytes.into()),
            CheckedObject::Argument(index) => match self.known_sizes.get(&index) {
                Some(&size_bytes) => b.constant(Type::I64, size_bytes),
                None if object.space == Space::Local => {
                    let size_bytes = inputs.read(b, Input::LocalBytes(index), Type::I32);
                    b.resize(size_bytes, Type::I64, false)
                }
                None => inputs.read(b, Input::Implicit(Implicit::ExactSize(index)), Type::I64),
            },
        }
    }

    /// The bounds of a pointer to the start of an object. That pointer is their base.
    pub fn bounds(
        &self,
        b: &mut Builder,
        inputs: &mut Inputs,
        root: Root,
        pool: Option<Value>,
    ) -> Bounds {
        let Object { space, home, .. } = self.all[&root];
        let base = match home {
            Home::Argument(op) => b.emit(op, Type::Ptr(space), &[]),
            Home::Leaf(leaf) => b.leaf(Type::Ptr(space), leaf),
            Home::Pool { offset_bytes } => {
                b.offset(pool.expect("every function is given the pool"), offset_bytes.into())
            }
        };
        Bounds {
            base,
            offset_bytes: b.constant(Type::I64, 0),
            size_bytes: self.size_bytes(b, inputs, root),
            object: b.constant(Type::I32, self.number(root)),
            rights: b.constant(Type::I32, self.rights(root)),
        }
    }

    pub fn describe(self) -> Vec<CheckedObject> {
        self.all.into_values().map(|object| object.description).collect()
    }
}

impl Object {
    fn variable(name: &str, space: Space, size_bytes: u32, leaf: Leaf) -> Object {
        let description =
            CheckedObject::Variable { name: name.to_owned(), space: space.to_string(), size_bytes };
        Object { description, space, is_writable: space != Space::Constant, home: Home::Leaf(leaf) }
    }
}
