//! Initialisers: braces, designators and strings.
//!
//! An initialiser becomes a flat list of values at offsets. Within one pair of braces, a stack of
//! [`Level`]s names the current subobject. A designator resets the stack, and a value that is too
//! small for an aggregate descends into it, which is how inner braces may be left out.

use std::collections::BTreeMap;
use std::ops::Range;

use oclc_grammar::ast::{self, Designator, Initializer, RecordKind};
use oclc_source::Span;
use rustc_hash::FxHashMap;

use super::Checker;
use super::conversion::Purpose;
use crate::tree::{ExprId, Part};
use crate::types::{MAX_OBJECT_BYTES, RecordId, Scalar, Type};

/// A subobject.
#[derive(Clone, Copy)]
struct Slot {
    ty: Type,
    offset_bytes: u32,
}

/// An aggregate, and the index of its current element or member.
#[derive(Clone, Copy)]
struct Level {
    slot: Slot,
    index: u32,
}

/// A range designator: the current element is to be copied to `count` elements before it.
struct Repeat {
    count: u32,
    stride_bytes: u32,
}

#[derive(Default)]
struct Parts {
    /// The size and the value of each part, by offset.
    values: BTreeMap<u32, (u32, ExprId)>,
    /// The member that each union holds, by the union's offset.
    active_members: FxHashMap<(u32, RecordId), u32>,
}

impl Parts {
    /// Forgets every part that overlaps the bytes.
    fn clear(&mut self, bytes: Range<u32>) {
        while let Some((&start, &(size_bytes, _))) = self.values.range(..bytes.end).next_back()
            && start + size_bytes > bytes.start
            && !bytes.is_empty()
        {
            self.values.remove(&start);
        }
    }

    fn set(&mut self, offset_bytes: u32, size_bytes: u32, value: ExprId) {
        self.clear(offset_bytes..offset_bytes + size_bytes);
        if size_bytes > 0 {
            self.values.insert(offset_bytes, (size_bytes, value));
        }
    }
}

impl Checker<'_> {
    /// Gives the type, with a length if it is an array that had none, and the parts.
    pub(super) fn initializer(&mut self, ty: Type, initializer: Initializer) -> (Type, Vec<Part>) {
        let mut parts = Parts::default();
        let slot = Slot { ty, offset_bytes: 0 };
        let (length, span) = match initializer {
            Initializer::List(list) => (self.braces(slot, list, &mut parts), self.unit[list].span),
            Initializer::Expr(expr) if matches!(ty, Type::Array(_)) => {
                let span = self.unit[expr].span;
                let Some(length) = self.string_initializer(slot, expr, &mut parts) else {
                    let message = "an array's initializer must be in braces or be a string";
                    return (self.invalid_type(span, message).ty, Vec::new());
                };
                (length, span)
            }
            Initializer::Expr(expr) => {
                let value = self.value(expr);
                return (ty, vec![(0, self.initial_value(value, ty))]);
            }
        };
        let ty = match ty {
            Type::Array(id) if self.program.types[id].length.is_none() => {
                self.array_of(self.program.types[id].element, Some(length), span)
            }
            _ => ty,
        };
        (ty, parts.values.into_iter().map(|(offset, (_, value))| (offset, value)).collect())
    }

    /// If a string initialises the slot, gives the length that it needs.
    fn string_initializer(
        &mut self,
        slot: Slot,
        expr: ast::ExprId,
        parts: &mut Parts,
    ) -> Option<u32> {
        let Type::Array(id) = slot.ty else { return None };
        let array = self.program.types[id];
        let syntax = self.without_parentheses(expr);
        let (ast::ExprKind::String(text), Type::Scalar(Scalar::Char | Scalar::Uchar)) =
            (&syntax.kind, array.element)
        else {
            return None;
        };
        let room = array.length.map_or(text.len(), |length| length as usize);
        if text.len() > room {
            self.warn("excess-initializers", syntax.span, "the string is too long for the array");
        }
        parts.clear(self.bytes_of(slot));
        let count = if self.spend_nodes(room.min(text.len()), syntax.span) { room } else { 0 };
        let mut nodes = FxHashMap::default();
        for (offset_bytes, &byte) in (slot.offset_bytes..).zip(text.iter().take(count)) {
            let new_node = || self.integer_node(byte.into(), array.element, syntax.span);
            parts.set(offset_bytes, 1, *nodes.entry(byte).or_insert_with(new_node));
        }
        Some(text.len() as u32 + 1)
    }

    fn bytes_of(&self, slot: Slot) -> Range<u32> {
        slot.offset_bytes..slot.offset_bytes + self.program.types.size_bytes(slot.ty)
    }

    /// Initialises a slot from a list, and gives how many of an array's elements that reaches.
    fn braces(&mut self, slot: Slot, list: ast::InitializerListId, parts: &mut Parts) -> u32 {
        let list = &self.unit[list];
        self.nested(list.span, |checker| checker.list_items(slot, list, parts)).unwrap_or(0)
    }

    fn list_items(&mut self, slot: Slot, list: &ast::InitializerList, parts: &mut Parts) -> u32 {
        parts.clear(self.bytes_of(slot));
        if !slot.ty.is_aggregate() {
            self.braced_value(slot, list, parts);
            return 0;
        }
        if let [ast::InitializerItem { designators, value: Initializer::Expr(expr) }] =
            &list.items[..]
            && designators.is_empty()
            && let Some(length) = self.string_initializer(slot, *expr, parts)
        {
            return length;
        }

        let mut levels = vec![Level { slot, index: 0 }];
        let mut length = 0;
        for item in &list.items {
            let Some(repeats) = self.designate(&mut levels, &item.designators) else { break };
            let Some(filled) = self.item(&mut levels, item.value, parts) else { break };
            self.repeat(filled, &repeats, parts, list.span);
            length = length.max(levels[0].index + 1);
            self.advance(&mut levels);
        }
        length
    }

    /// Braces around a scalar, or around the lanes of a vector.
    fn braced_value(&mut self, slot: Slot, list: &ast::InitializerList, parts: &mut Parts) {
        if slot.ty.is_error() {
            return;
        }
        if list.items.iter().any(|item| !item.designators.is_empty()) {
            return self
                .error(list.span, format!("'{}' has no parts to designate", self.spell(slot.ty)));
        }
        if let Type::Vector(lane, _) = slot.ty {
            let pieces = list.items.iter().map(|item| match item.value {
                Initializer::Expr(expr) => self.value(expr),
                braced => match self.initializer(Type::Scalar(lane), braced).1[..] {
                    [(_, value)] => value,
                    _ => self.integer_node(0, Type::Scalar(lane), list.span),
                },
            });
            let mut pieces: Vec<ExprId> = pieces.collect();
            let given: usize =
                pieces.iter().map(|&piece| usize::from(self.ty(piece).lanes())).sum();
            for _ in given..slot.ty.lanes().into() {
                pieces.push(self.integer_node(0, Type::Scalar(lane), list.span));
            }
            let vector = self.concatenate(slot.ty, pieces, list.span);
            return self.store_part(slot, vector, parts);
        }
        match list.items.first().map(|item| item.value) {
            Some(Initializer::List(inner)) => _ = self.braces(slot, inner, parts),
            Some(Initializer::Expr(expr)) => {
                let value = self.value(expr);
                self.store_part(slot, value, parts);
            }
            None => {}
        }
        if let Some(excess) = list.items.get(1) {
            self.warn_about_excess(excess.value);
        }
    }

    fn store_part(&mut self, slot: Slot, value: ExprId, parts: &mut Parts) {
        let value = self.initial_value(value, slot.ty);
        parts.set(slot.offset_bytes, self.program.types.size_bytes(slot.ty), value);
    }

    /// Converts a value for an object of this type.
    pub(super) fn initial_value(&mut self, value: ExprId, ty: Type) -> ExprId {
        let ty = if let Type::Atomic(scalar) = ty { Type::Scalar(scalar) } else { ty };
        self.convert_for(Purpose::Initializing, value, ty)
    }

    fn warn_about_excess(&mut self, value: Initializer) {
        let span = match value {
            Initializer::Expr(expr) => self.unit[expr].span,
            Initializer::List(list) => self.unit[list].span,
        };
        self.warn("excess-initializers", span, "the initializer has too many elements");
    }

    /// Initialises the current subobject, or its first part that suits the value, and gives that.
    fn item(
        &mut self,
        levels: &mut Vec<Level>,
        value: Initializer,
        parts: &mut Parts,
    ) -> Option<Slot> {
        let mut checked = None;
        loop {
            let Some(slot) = self.enter(levels, parts) else {
                self.warn_about_excess(value);
                return None;
            };
            let expr = match value {
                Initializer::Expr(expr) => expr,
                Initializer::List(list) => {
                    self.braces(slot, list, parts);
                    return Some(slot);
                }
            };
            if self.string_initializer(slot, expr, parts).is_some() {
                return Some(slot);
            }
            let value = *checked.get_or_insert_with(|| self.value(expr));
            if !slot.ty.is_aggregate() || slot.ty == self.ty(value) || self.ty(value).is_error() {
                self.store_part(slot, value, parts);
                return Some(slot);
            }
            if self.bytes_of(slot).is_empty() {
                // The value goes to what follows, without a visit to each empty element.
                self.advance(levels);
                if !self.spend_nodes(1, self.span(value)) {
                    return None;
                }
            } else {
                levels.push(Level { slot, index: 0 });
            }
        }
    }

    /// Leaves the aggregates that are full, and gives the current subobject if one remains.
    fn enter(&mut self, levels: &mut Vec<Level>, parts: &mut Parts) -> Option<Slot> {
        let slot = loop {
            match self.current(*levels.last()?, levels.len() == 1) {
                Some(slot) => break slot,
                None if levels.len() == 1 => return None,
                None => {
                    levels.pop();
                    self.advance(levels);
                }
            }
        };
        for level in levels.iter() {
            if let Some(id) = self.as_union(level.slot.ty) {
                let previous =
                    parts.active_members.insert((level.slot.offset_bytes, id), level.index);
                if previous != Some(level.index) {
                    parts.clear(self.bytes_of(level.slot));
                }
            }
        }
        Some(slot)
    }

    pub(super) fn as_union(&self, ty: Type) -> Option<RecordId> {
        let Type::Record(id) = ty else { return None };
        (self.program.types.records[id].kind == RecordKind::Union).then_some(id)
    }

    /// The subobject that a level points at. Only the outermost array may grow.
    fn current(&self, Level { slot, index }: Level, is_outermost: bool) -> Option<Slot> {
        let (ty, offset_bytes) = match slot.ty {
            Type::Array(id) => {
                let array = self.program.types[id];
                let may_grow = is_outermost && slot.offset_bytes == 0;
                let longest =
                    if may_grow { MAX_OBJECT_BYTES / array.stride_bytes().max(1) } else { 0 };
                (index < array.length.unwrap_or(longest))
                    .then(|| (array.element, index * array.stride_bytes()))?
            }
            Type::Record(id) => {
                let field = self.program.types.fields(id).get(index as usize)?;
                self.program
                    .types
                    .is_complete(field.ty.ty)
                    .then_some((field.ty.ty, field.offset_bytes))?
            }
            _ => return None,
        };
        Some(Slot { ty, offset_bytes: slot.offset_bytes + offset_bytes })
    }

    fn advance(&self, levels: &mut [Level]) {
        if let Some(level) = levels.last_mut() {
            let is_union = self.as_union(level.slot.ty).is_some();
            level.index = if is_union { u32::MAX } else { level.index + 1 };
        }
    }

    /// Moves to the designated subobject, if there are designators. Gives `None` after an error.
    fn designate(
        &mut self,
        levels: &mut Vec<Level>,
        designators: &[Designator],
    ) -> Option<Vec<Repeat>> {
        let mut repeats = Vec::new();
        let mut slot = levels[0].slot;
        if !designators.is_empty() {
            levels.clear();
        }
        for &designator in designators {
            let (first, last) = match designator {
                Designator::Index(index) => (index, None),
                Designator::Range(first, last) => (first, Some(last)),
                Designator::Field(name) => {
                    slot = self.designate_field(levels, slot, name)?;
                    continue;
                }
            };
            let span = self.unit[first].span;
            let Type::Array(id) = slot.ty else {
                if !slot.ty.is_error() {
                    self.error(span, format!("'{}' is not an array", self.spell(slot.ty)));
                }
                return None;
            };
            let first = self.required_integer(first, "a designator")?;
            let last =
                last.map_or(Some(first), |last| self.required_integer(last, "a designator"))?;
            let level = Level { slot, index: u32::try_from(last).unwrap_or(u32::MAX) };
            let element = self.current(level, levels.is_empty());
            let Some(element) = element.filter(|_| (0..=last).contains(&first)) else {
                self.error(
                    span,
                    format!("the designator names no element of '{}'", self.spell(slot.ty)),
                );
                return None;
            };
            let stride_bytes = self.program.types[id].stride_bytes();
            repeats.extend(
                (first < last).then_some(Repeat { count: (last - first) as u32, stride_bytes }),
            );
            levels.push(level);
            slot = element;
        }
        Some(repeats)
    }

    /// Descends to a member, through any anonymous members that hold it.
    fn designate_field(
        &mut self,
        levels: &mut Vec<Level>,
        mut slot: Slot,
        name: ast::Ident,
    ) -> Option<Slot> {
        self.find_member(slot.ty, name)?;
        while let Type::Record(id) = slot.ty {
            let index = self.program.types.field_index(id, name.symbol)?;
            let level = Level { slot, index: index as u32 };
            let Some(member) = self.current(level, false) else {
                self.error(name.span, "an array without a length cannot be initialized");
                return None;
            };
            levels.push(level);
            slot = member;
            if self.program.types.fields(id)[index].name.is_some() {
                break;
            }
        }
        Some(slot)
    }

    /// Copies what was just put in `filled` to the other elements that ranges designate.
    fn repeat(&mut self, filled: Slot, repeats: &[Repeat], parts: &mut Parts, span: Span) {
        if repeats.is_empty() {
            return;
        }
        let bytes = self.bytes_of(filled);
        let values: Vec<_> =
            parts.values.range(bytes.clone()).map(|(&at, &part)| (at, part)).collect();
        let copies =
            repeats.iter().fold(1, |n: usize, repeat| n.saturating_mul(repeat.count as usize + 1));
        if !self.spend_nodes(copies.saturating_mul(values.len().max(1)), span) {
            return;
        }
        for &(_, (_, value)) in &values {
            let is_repeatable =
                self.program.is_speculatable(value) || self.program.evaluate(value).is_some();
            if !is_repeatable && self.static_space.is_none() && !self.ty(value).is_error() {
                return self.error(
                    self.span(value),
                    "the value for a range must be a constant or a variable",
                );
            }
        }

        let mut distances = vec![0];
        for repeat in repeats {
            let steps = (0..=repeat.count).map(|step| step * repeat.stride_bytes);
            distances = steps
                .flat_map(|step| distances.iter().map(move |earlier| earlier + step))
                .collect();
        }
        for distance in distances {
            parts.clear(bytes.start - distance..bytes.end - distance);
            parts.values.extend(values.iter().map(|&(at, part)| (at - distance, part)));
        }
    }
}
