//! Passes the contents of private objects to a function, in place of their addresses.
//!
//! Requires: optimised code that still has its pointers.
//! Ensures: slots that [`oclc_opt::promote_slots`] can put in registers, on both sides of the call.
//!
//! ```text
//! call f(&state)   =>   state.a = call f(state.a, state.b)
//! ```
//!
//! The callee must only access fixed places through its private pointers, and each call must pass
//! slots in which no written place overlaps another.

use std::collections::BTreeSet;
use std::mem;

use cranelift_entity::SecondaryMap;
use oclc_ir::*;
use oclc_opt::edit::{operands, prepend};
use rustc_hash::FxHashMap;

/// SPIR-V's limit.
const MAX_PARAMS: usize = 255;

pub fn pass_by_value(module: &mut Module, callees_first: &[FuncId]) {
    let mut callers = SecondaryMap::<FuncId, BTreeSet<FuncId>>::new();
    let mut may_find_pointers = SecondaryMap::<FuncId, bool>::new();
    for &id in callees_first {
        may_find_pointers[id] = finds_pointers(&module.functions[id]);
        module.functions[id].body.for_each_call(|call| {
            callers[call.callee].insert(id);
            may_find_pointers[id] |= may_find_pointers[call.callee];
        });
    }
    for &id in callees_first.iter().filter(|&&id| !may_find_pointers[id]) {
        let Some(fields) = fields_of(&module.functions[id]) else { continue };
        let is_unfit = |&caller: &FuncId| {
            let func = &module.functions[caller];
            func.body.has_stmt(|stmt| {
                matches!(stmt, Stmt::Call(call) if call.callee == id && !are_separate(func, call, &fields))
            })
        };
        if !callers[id].is_empty() && !callers[id].iter().any(is_unfit) {
            receive(&mut module.functions[id], &fields);
            callers[id].iter().for_each(|&caller| send(&mut module.functions[caller], id, &fields));
        }
    }
}

/// Bytes that a function accesses through one of its parameters.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Field {
    param: usize,
    offset_bytes: u32,
    ty: Type,
    is_read_only: bool,
}

impl Field {
    fn load(&self, b: &mut Builder, pointers: &[Value]) -> Value {
        let pointer = b.offset(pointers[self.param], self.offset_bytes.into());
        b.load(self.ty, pointer, Access::aligned(self.ty.size_bytes()))
    }

    fn store(&self, b: &mut Builder, pointers: &[Value], value: Value) {
        let pointer = b.offset(pointers[self.param], self.offset_bytes.into());
        b.store(pointer, value, Access::aligned(self.ty.size_bytes()));
    }
}

fn written(fields: &[Field]) -> impl Iterator<Item = &Field> {
    fields.iter().filter(|field| !field.is_read_only)
}

fn may_be_private(ty: Type) -> bool {
    matches!(ty, Type::Ptr(Space::Private | Space::Generic))
}

/// Whether the function may reach a caller's objects other than through its parameters.
fn finds_pointers(func: &Function) -> bool {
    func.body.has_stmt(|stmt| {
        matches!(stmt, Stmt::Inst(value) if may_be_private(func.ty(*value))
            && matches!(func.inst(*value).op, Op::Load(_) | Op::IntToPtr))
    })
}

/// A pointer without its constant offset.
fn split(func: &Function, pointer: Value) -> (Value, u64) {
    match func.def(pointer) {
        Some((Op::PtrAdd, &[base, offset])) => {
            func.as_constant(offset).map_or((pointer, 0), |offset| (base, offset))
        }
        _ => (pointer, 0),
    }
}

/// `None` if there are none, or a private pointer parameter has another use.
fn fields_of(func: &Function) -> Option<Vec<Field>> {
    let pointers = func.params.iter().enumerate().filter(|(_, p)| may_be_private(func.ty(**p)));
    let params: FxHashMap<Value, usize> = pointers.map(|(index, &param)| (param, index)).collect();
    let is_derived = |&value: &Value| params.contains_key(&split(func, value).0);
    let (mut fields, mut escapes) = (Vec::new(), false);
    func.body.for_each_region(&mut |region| escapes |= region.exit.args.iter().any(is_derived));
    func.body.for_each_stmt(&mut |stmt| {
        let mut others = operands(func, stmt);
        if let (&Stmt::Inst(value), Some((first, rest))) = (stmt, others.split_first()) {
            let (base, offset) = split(func, *first);
            match (func.inst(value).op, params.get(&base), u32::try_from(offset)) {
                _ if is_derived(&value) => others = rest,
                (op @ (Op::Load(_) | Op::Store(_)), Some(&param), Ok(offset_bytes)) => {
                    let (ty, is_read_only) = (func.accessed_type(value), matches!(op, Op::Load(_)));
                    escapes |= ty.is_vector() || offset_bytes % ty.size_bytes() != 0;
                    fields.push(Field { param, offset_bytes, ty, is_read_only });
                    others = rest;
                }
                _ => {}
            }
        }
        escapes |= others.iter().any(is_derived);
    });
    // Of a field's accesses, a store sorts first.
    fields.sort_unstable();
    fields.dedup_by_key(|field| (field.param, field.offset_bytes, field.ty));
    let is_private = params.keys().all(|&param| func.ty(param).space() == Space::Private);
    let fits = !fields.is_empty() && func.params.len() + fields.len() <= MAX_PARAMS;
    (fits && is_private && !escapes).then_some(fields)
}

/// Whether each field lies in a slot of the caller, and shares no byte with a written one.
fn are_separate(caller: &Function, call: &Call, fields: &[Field]) -> bool {
    let place = |field: &Field| {
        let (base, offset) = split(caller, call.args[field.param]);
        let Leaf::Slot(slot) = caller.as_leaf(base)? else { return None };
        let start = offset.checked_add(field.offset_bytes.into())?;
        let end = start.checked_add(field.ty.size_bytes().into())?;
        let is_aligned = start % u64::from(field.ty.size_bytes()) == 0
            && caller.slots[slot].align_bytes >= field.ty.size_bytes();
        let is_inside = end <= caller.slots[slot].size_bytes.into();
        (is_aligned && is_inside).then_some((slot, start..end, field.is_read_only))
    };
    let Some(places) = fields.iter().map(place).collect::<Option<Vec<_>>>() else { return false };
    places.iter().enumerate().all(|(index, (slot, bytes, is_read_only))| {
        places[..index].iter().all(|other| {
            let overlaps =
                other.0 == *slot && other.1.start < bytes.end && bytes.start < other.1.end;
            !overlaps || *is_read_only && other.2
        })
    })
}

/// Makes the callee work on copies, and return the fields that it writes.
fn receive(func: &mut Function, fields: &[Field]) {
    let old = mem::take(&mut func.params);
    let mut copies = old.clone();
    for (index, &param) in old.iter().enumerate() {
        if may_be_private(func.ty(param)) {
            let own = fields.iter().filter(|field| field.param == index);
            let end = own.map(|field| field.offset_bytes + field.ty.size_bytes()).max();
            copies[index] = func.new_slot(end.unwrap_or(1), 8);
        } else {
            func.params.push(param);
        }
    }
    func.specialized_params.clear();
    func.results.extend(written(fields).map(|field| field.ty));
    prepend(func, &old, |b| {
        for field in fields {
            let value = b.new_param(field.ty);
            field.store(b, &copies, value);
        }
        copies.clone()
    });
    Builder::rewrite(func, |b, mut body| {
        body.for_each_region_mut(&mut |region| {
            if region.exit.target == Target::Return {
                b.begin_region();
                region.exit.args.extend(written(fields).map(|field| field.load(b, &copies)));
                region.stmts.extend(b.end_region(Target::Unreachable, &[]).stmts);
            }
        });
        body
    });
}

/// Loads the fields before each call of `callee`, and stores the written ones after it.
fn send(func: &mut Function, callee: FuncId, fields: &[Field]) {
    Builder::rewrite(func, |b, mut body| {
        body.for_each_region_mut(&mut |region| {
            b.begin_region();
            for stmt in mem::take(&mut region.stmts) {
                match stmt {
                    Stmt::Call(call) if call.callee == callee => send_once(b, *call, fields),
                    other => b.push(other),
                }
            }
            region.stmts = b.end_region(Target::Unreachable, &[]).stmts;
        });
        body
    });
}

fn send_once(b: &mut Builder, mut call: Call, fields: &[Field]) {
    b.location = call.location;
    let pointers = call.args.clone();
    call.args.retain(|arg| !may_be_private(b.ty(*arg)));
    call.args.extend(fields.iter().map(|field| field.load(b, &pointers)));
    let results: Values = written(fields).map(|field| b.new_bound(field.ty)).collect();
    call.results.extend_from_slice(&results);
    b.push(Stmt::Call(Box::new(call)));
    written(fields).zip(results).for_each(|(field, result)| field.store(b, &pointers, result));
}
