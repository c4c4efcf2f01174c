//! A rough model of how long a block takes. It only has to rank schedules, and the runtime measures
//! the close ones.
//!
//! A compute unit issues instructions for one sub-group at a time, and hides the wait for memory
//! behind as many other sub-groups as its registers hold.

use std::ops::{Add, Mul};

use cranelift_entity::SecondaryMap;
use oclc_interface::{DeviceShape, Processor};
use oclc_ir::*;
use oclc_opt::analysis::CountedLoop;
use rustc_hash::FxHashMap;

use super::grid::Grid;
use super::strides::strides;
use crate::cpu;

const LANES: f32 = 32.0;
const CACHE_LINE_BYTES: i64 = 128;
const BANKS: usize = 32;
/// The registers of a compute unit, for each lane.
const REGISTER_FILE: f32 = 2048.0;
const MAX_RESIDENT_SUBGROUPS: f32 = 64.0;
const MAX_RESIDENT_GROUPS: f32 = 32.0;
/// The registers that a compiler fills with loads before it waits for them.
const LOAD_REGISTERS: f32 = 64.0;
/// Code of this many statements runs at half speed, because it misses the instruction cache.
const LARGE_SIZE: f32 = 8_000.0;
/// What one compute unit can draw from memory.
const BYTES_PER_CYCLE: f32 = 20.0;
const LAUNCH_CYCLES: f32 = 4_000.0;
const UNKNOWN_TRIPS: f32 = 24.0;

/// Cycles.
#[derive(Clone, Copy, Default)]
struct Time {
    /// For which a sub-group occupies its compute unit.
    busy: f32,
    /// From its start to its end, if it has the compute unit to itself.
    elapsed: f32,
}

const START: Time = Time { busy: 6.0, elapsed: 400.0 };
const INSTRUCTION: Time = Time { busy: 0.25, elapsed: 2.0 };
const GLOBAL_WAIT: Time = Time { busy: 0.0, elapsed: 350.0 };
const LOCAL_WAIT: Time = Time { busy: 0.0, elapsed: 30.0 };

impl Add for Time {
    type Output = Time;

    fn add(self, other: Time) -> Time {
        Time { busy: self.busy + other.busy, elapsed: self.elapsed + other.elapsed }
    }
}

impl Mul<f32> for Time {
    type Output = Time;

    fn mul(self, factor: f32) -> Time {
        Time { busy: self.busy * factor, elapsed: self.elapsed * factor }
    }
}

/// The cycles that no schedule can go below: those of a launch, and of moving one element of each
/// buffer for each work-item.
pub fn least_cycles(work_item: &Function, items: u32, device: DeviceShape) -> f32 {
    let strides = work_item.params.iter().map(|&id| strides(work_item, id)).collect::<Vec<_>>();
    let mut sizes = FxHashMap::default();
    work_item.body.for_each_inst(|value| {
        if let Some((op @ (Op::Load(_) | Op::Store(_)), &[pointer, ..])) = work_item.def(value)
            && work_item.ty(pointer).space() == Space::Global
            && strides.iter().any(|strides| strides[pointer] != 0.0)
        {
            let key = (work_item.inst(pointer).op, matches!(op, Op::Store(_)));
            sizes.insert(key, work_item.accessed_type(value).size_bytes());
        }
    });
    let bytes = items as f32 * sizes.values().sum::<u32>() as f32;
    LAUNCH_CYCLES + bytes / BYTES_PER_CYCLE / device.compute_units.max(1) as f32
}

pub struct Cost {
    time: Time,
    registers: f32,
    device: DeviceShape,
}

impl Cost {
    /// The cost of a function whose parameters are the coordinates of an invocation.
    pub fn of(func: &Function, grid: &Grid, device: DeviceShape, processor: Processor) -> Cost {
        let group = grid.schedule.group;
        let rows = (0..3).find(|&d| d != grid.lanes() && group[d] > 1);
        let mut model = Model {
            func,
            width: rows.map_or(LANES as u32, |_| group[grid.lanes()]),
            along_row: strides(func, func.params[grid.lanes()]),
            between_rows: rows.map(|d| strides(func, func.params[d])).unwrap_or_default(),
            is_cpu: device.is_cpu,
            processor,
            carried: 0.0,
            registers: 0.0,
        };
        let start =
            if device.is_cpu { INSTRUCTION * cpu::start_instructions(processor) } else { START };
        let time =
            (start + model.region(&func.body)) * (1.0 + func.body.size() as f32 / LARGE_SIZE);
        Cost { time, registers: 20.0 + model.registers, device }
    }

    /// The cycles that so many invocations take, in workgroups of this size.
    pub fn cycles(&self, invocations: u32, group_size: u32) -> f32 {
        let (units, size) = (self.device.compute_units.max(1) as f32, group_size as f32);
        let groups_per_unit = (invocations as f32 / size / units).max(1.0);
        if self.device.is_cpu {
            return groups_per_unit * size * self.time.busy;
        }
        let per_group = (size / LANES).ceil();
        let subgroups = groups_per_unit * per_group;
        let resident = (REGISTER_FILE / self.registers)
            .min(MAX_RESIDENT_SUBGROUPS)
            .min(MAX_RESIDENT_GROUPS * per_group);
        let (busy, waiting) =
            (subgroups * self.time.busy, (subgroups / resident).max(1.0) * self.time.elapsed);
        busy.hypot(waiting)
    }
}

struct Model<'a> {
    func: &'a Function,
    /// The lanes of a sub-group that lie in one row.
    width: u32,
    along_row: SecondaryMap<Value, f32>,
    between_rows: SecondaryMap<Value, f32>,
    is_cpu: bool,
    processor: Processor,
    /// The registers that the enclosing loops carry.
    carried: f32,
    /// The most registers so far.
    registers: f32,
}

impl Model<'_> {
    fn region(&mut self, region: &Region) -> Time {
        let mut time = Time::default();
        // The registers that loads have filled since the last wait.
        let mut loading = 0.0;
        for stmt in &region.stmts {
            let Stmt::Inst(value) = *stmt else {
                loading = 0.0;
                time = time + self.control(stmt);
                continue;
            };
            time = time + self.inst(value);
            if let Some((Op::Load(_), &[pointer])) = self.func.def(value) {
                let is_local = self.func.ty(pointer).space() == Space::Local;
                if loading == 0.0 || loading >= LOAD_REGISTERS {
                    loading = 0.0;
                    time = time + if is_local { LOCAL_WAIT } else { GLOBAL_WAIT };
                }
                loading += self.func.ty(value).size_bytes().div_ceil(4) as f32;
                self.registers = self.registers.max(self.carried + loading);
            }
        }
        time
    }

    fn control(&mut self, stmt: &Stmt) -> Time {
        let Stmt::Construct(construct) = stmt else { return INSTRUCTION * 20.0 };
        let carried = construct.kind.params().len() as f32;
        self.carried += carried;
        self.registers = self.registers.max(self.carried);
        let mut arms: Vec<Time> = construct.arms.iter().map(|arm| self.region(arm)).collect();
        self.carried -= carried;

        // The cheapest arm that does anything: merging makes costly ones that rarely run.
        arms.retain(|arm| arm.busy > 0.0);
        let arm = arms.into_iter().min_by(|a, b| a.busy.total_cmp(&b.busy)).unwrap_or_default();
        (arm + INSTRUCTION * 3.0) * self.trips(construct)
    }

    fn trips(&self, construct: &Construct) -> f32 {
        let Kind::Loop { unroll, .. } = construct.kind else { return 1.0 };
        let counted = CountedLoop::of(self.func, construct);
        if let Some(trips) = counted.as_ref().and_then(|c| c.trips(self.func, construct)) {
            return trips as f32;
        }
        // An unrolled loop's step is its factor, if the source counted in ones.
        let step = counted.and_then(|counted| self.func.as_constant(counted.step));
        match unroll {
            Unroll::Remainder => 1.0,
            Unroll::Never => UNKNOWN_TRIPS / step.unwrap_or(1).clamp(1, 8) as f32,
            _ => UNKNOWN_TRIPS,
        }
    }

    fn inst(&self, value: Value) -> Time {
        use Op::*;

        let Inst { op, args } = self.func.inst(value);
        match op {
            Load(_) | Store(_) | Atomic(_) => self.access(value, args[0]),
            Element(_) | Extract(_) | Compose | Bitcast | Trunc | AtMost(_) | Opaque => {
                Time::default()
            }
            FDiv | Sqrt | InverseSqrt | Sin | Cos | Exp2 | Log2 => INSTRUCTION * 4.0,
            UDiv | SDiv | URem | Barrier(_) => INSTRUCTION * 8.0,
            _ if self.func.ty(value) == Type::F64 => INSTRUCTION * 2.0,
            _ => INSTRUCTION,
        }
    }

    fn access(&self, access: Value, pointer: Value) -> Time {
        let ty = self.func.accessed_type(access);
        if self.is_cpu {
            let stride = self.along_row[pointer];
            return INSTRUCTION
                * cpu::access_instructions(self.func, access, stride, self.processor);
        }
        let busy = match self.func.ty(pointer).space() {
            Space::Private => 1.0,
            Space::Local => {
                let mut per_bank = [0u8; BANKS];
                for word in self.touched(pointer, ty, 4) {
                    per_bank[word as usize % BANKS] += 1;
                }
                // Drivers join the loads that a whole row of lanes shares.
                let share = if self.along_row[pointer] == 0.0 { 0.5 } else { 1.0 };
                let least = ty.size_bytes().div_ceil(8) as f32;
                least.max(per_bank.into_iter().max().unwrap_or(1).into()) * share
            }
            _ => {
                let per_line = if self.func.ty(access) == Type::Void { 2.0 } else { 1.0 };
                1.0 + per_line * self.touched(pointer, ty, CACHE_LINE_BYTES).len() as f32
            }
        };
        Time { busy, ..INSTRUCTION }
    }

    /// The different units of memory in which the accesses of a sub-group start.
    fn touched(&self, pointer: Value, ty: Type, unit_bytes: i64) -> Vec<i64> {
        let strides = [self.along_row[pointer], self.between_rows[pointer]].map(f32::abs);
        let unit = |lane: u32| {
            let index = [lane % self.width, lane / self.width].map(|n| n as f32);
            let element = (index[0] * strides[0]) as i64 + (index[1] * strides[1]) as i64;
            element * i64::from(ty.size_bytes()) / unit_bytes
        };
        let mut units: Vec<i64> = (0..LANES as u32).map(unit).collect();
        units.sort_unstable();
        units.dedup();
        units
    }
}
