//! Replaces slots, aggregates included, with SSA values.
//!
//! Requires: no gotos.
//! Ensures: each remaining slot has an access at a variable offset, or an address that is passed
//! on. Promoting a slot that held such an address can make another run worthwhile.
//!
//! Each slot is cut into cells, and each cell is a variable. With structured control flow, SSA
//! construction is one walk (Brandis and Mössenböck, 1994): a construct gets a result, and a loop
//! also a parameter, for each variable that is assigned inside it.

use oclc_ir::*;
use rustc_hash::FxHashMap;

use crate::Changed;
use crate::edit::{Substitution, operands_mut};
use cells::{Cells, SlotAccess};

mod cells;

pub fn promote_slots(func: &mut Function) -> Changed {
    let Some(cells) = Cells::find(func) else { return false };
    let merged = merged_cells(func, &cells);
    let current = cells.cells.iter().map(|cell| func.undefined(cell.ty)).collect();
    Builder::rewrite(func, |b, body| {
        let (substitution, overwritten) = Default::default();
        Promoter { b, cells: &cells, merged: &merged, current, overwritten, substitution }
            .region(body)
    });
    true
}

/// The cells that each construct must merge.
type MergedCells = FxHashMap<Label, Vec<usize>>;

/// Finds the cells that are assigned in each construct. It leaves out a cell whose whole life lies
/// in one region inside the construct, which holds for most variables.
fn merged_cells(func: &Function, cells: &Cells) -> MergedCells {
    struct Finder<'a> {
        func: &'a Function,
        cells: &'a Cells,
        /// Accesses that the walk has not reached yet.
        remaining: Vec<u32>,
        seen: Vec<bool>,
        merged: MergedCells,
    }

    impl Finder<'_> {
        /// The cells that the region assigns and that outlive it.
        fn region(&mut self, region: &Region) -> Vec<usize> {
            let (mut assigned, mut born) = (Vec::new(), Vec::new());
            for stmt in &region.stmts {
                if let Stmt::Construct(construct) = stmt {
                    let inner = construct.arms.iter().flat_map(|arm| self.region(arm)).collect();
                    let inner = sorted_set(inner);
                    assigned.extend(&inner);
                    self.merged.insert(construct.label, inner);
                } else if let Stmt::Inst(value) = *stmt
                    && let Some(access) = self.cells.access(self.func, value)
                {
                    let is_store = self.func.ty(value) == Type::Void;
                    let size_bytes = self.func.accessed_type(value).size_bytes();
                    for cell in access.cells {
                        let bytes = self.cells.cells[cell].bytes();
                        let covered = access.offset_bytes <= bytes.start
                            && bytes.end <= access.offset_bytes + size_bytes;
                        assigned.extend(is_store.then_some(cell));
                        born.extend((is_store && covered && !self.seen[cell]).then_some(cell));
                        self.seen[cell] = true;
                        self.remaining[cell] -= 1;
                    }
                }
            }
            let born = sorted_set(born);
            assigned.retain(|cell| self.remaining[*cell] > 0 || born.binary_search(cell).is_err());
            assigned
        }
    }

    let mut remaining = vec![0; cells.cells.len()];
    func.body.for_each_inst(|value| {
        let touched = cells.access(func, value).map(|access| access.cells);
        touched.unwrap_or_default().for_each(|cell| remaining[cell] += 1);
    });
    let seen = vec![false; remaining.len()];
    let mut finder = Finder { func, cells, remaining, seen, merged: MergedCells::default() };
    finder.region(&func.body);
    finder.merged
}

fn sorted_set(mut cells: Vec<usize>) -> Vec<usize> {
    cells.sort_unstable();
    cells.dedup();
    cells
}

struct Promoter<'a> {
    b: &'a mut Builder,
    cells: &'a Cells,
    merged: &'a MergedCells,
    /// Each cell's value at this point of the walk.
    current: Vec<Value>,
    /// Earlier values of cells, to restore at the end of a region.
    overwritten: Vec<(usize, Value)>,
    substitution: Substitution,
}

impl Promoter<'_> {
    fn region(&mut self, region: Region) -> Region {
        let Region { stmts, mut exit } = region;
        let start = self.overwritten.len();
        self.b.begin_region();
        for stmt in stmts {
            self.stmt(stmt);
        }
        self.substitution.apply(&mut exit.args);
        if let Target::Break(label) | Target::Continue(label) = exit.target {
            exit.args.extend(self.merged[&label].iter().map(|&cell| self.current[cell]));
        }
        for (cell, value) in self.overwritten.drain(start..).rev() {
            self.current[cell] = value;
        }
        self.b.end_region(exit.target, &exit.args)
    }

    fn stmt(&mut self, mut stmt: Stmt) {
        // Asked first, because a substitution can turn a loaded pointer into a slot's address.
        let access = match stmt {
            Stmt::Inst(value) => self.cells.access(self.b, value).map(|access| (value, access)),
            _ => None,
        };
        self.substitution.apply(operands_mut(self.b, &mut stmt));
        if let Some((value, access)) = access {
            self.b.location = self.b.values[value].location;
            return match self.b.ty(value) {
                Type::Void => self.store(&access, self.b.inst(value).args[1]),
                ty => {
                    let loaded = self.load(&access, ty);
                    self.substitution.insert(value, loaded);
                }
            };
        }
        if let Stmt::Construct(construct) = &mut stmt {
            self.construct(construct);
        }
        self.b.push(stmt);
    }

    fn construct(&mut self, construct: &mut Construct) {
        let merged = &self.merged[&construct.label];
        if let Kind::Loop { params, initial, .. } = &mut construct.kind {
            initial.extend(merged.iter().map(|&cell| self.current[cell]));
            params.extend(merged.iter().map(|&cell| self.rebind(cell)));
        }
        for arm in &mut construct.arms {
            *arm = self.region(std::mem::take(arm));
        }
        construct.results.extend(merged.iter().map(|&cell| self.rebind(cell)));
    }

    fn rebind(&mut self, cell: usize) -> Value {
        let value = self.b.new_bound(self.cells.cells[cell].ty);
        self.assign(cell, value);
        value
    }

    fn assign(&mut self, cell: usize, value: Value) {
        self.overwritten.push((cell, std::mem::replace(&mut self.current[cell], value)));
    }

    fn load(&mut self, access: &SlotAccess, ty: Type) -> Value {
        let lane = if ty.is_vector() { ty.scalar().into() } else { ty };
        let pieces = &self.current[access.cells.clone()];
        let mut lanes = Values::new();
        for index in 0..ty.lanes() {
            lanes.push(if pieces.is_empty() {
                self.b.undefined(lane)
            } else {
                let start = access.offset_bytes - self.cells.cells[access.cells.start].offset_bytes;
                self.b.extract_bytes(pieces, start + index * lane.size_bytes(), lane)
            });
        }
        self.b.join_lanes(&lanes)
    }

    fn store(&mut self, access: &SlotAccess, value: Value) {
        let stored = access.offset_bytes..access.offset_bytes + self.b.ty(value).size_bytes();
        let lanes = self.b.split_lanes(value);
        for index in access.cells.clone() {
            let cell = self.cells.cells[index];
            let start = cell.offset_bytes.max(stored.start);
            let end = cell.bytes().end.min(stored.end);
            let mut new = self.current[index];
            if (start..end) == cell.bytes() {
                new = self.b.extract_bytes(&lanes, start - stored.start, cell.ty);
            } else {
                let size_bytes = if end - start == 2 { 2 } else { 1 };
                for at in (start..end).step_by(size_bytes as usize) {
                    let part_type = Type::int_of_size(size_bytes);
                    let part = self.b.extract_bytes(&lanes, at - stored.start, part_type);
                    let shift = self.b.constant(cell.ty, u64::from(at - cell.offset_bytes) * 8);
                    new = self.b.insert_bits(new, part, shift);
                }
            }
            self.assign(index, new);
        }
    }
}
