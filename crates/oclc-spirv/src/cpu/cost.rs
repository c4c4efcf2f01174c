//! What things cost on a CPU, in arithmetic instructions, for the choice of a schedule.

use oclc_interface::Processor;
use oclc_ir::{Function, Op, Space, Value};

/// A gather or a scatter of up to 64 bits for each lane.
const GATHER: f32 = 20.0;
/// CPUs have none for bytes and shorts, so there is a branch for each lane.
const NARROW_GATHER: f32 = 48.0;
/// A load that [`super::rows`] has rewritten.
const PLAIN_LOAD: f32 = 4.0;
/// Any other load of one element for all lanes, with its bounds check.
const SHARED_LOAD: f32 = 6.0;

/// What it takes to start a sub-group.
pub fn start_instructions(processor: Processor) -> f32 {
    if processor == Processor::EightLaneCpu { 30.0 } else { 150.0 }
}

/// `stride` is the distance in elements between the accesses of neighbouring lanes.
pub fn access_instructions(
    func: &Function,
    access: Value,
    stride: f32,
    processor: Processor,
) -> f32 {
    let (inst, ty) = (func.inst(access), func.accessed_type(access));
    let pieces = ty.size_bytes().div_ceil(8) as f32;
    if processor != Processor::EightLaneCpu {
        // An access is a loop over the lanes.
        return if stride == 0.0 { SHARED_LOAD } else { GATHER * (0.6 + 0.6 * pieces) };
    }
    let is_load = matches!(inst.op, Op::Load(_));
    let has_address = matches!(func.ty(inst.args[0]).space(), Space::Global | Space::Constant);
    let is_row = stride == 1.0 && pieces == 1.0;
    match () {
        () if is_load && has_address && (stride == 0.0 || is_row) => PLAIN_LOAD,
        () if is_load && stride == 0.0 => SHARED_LOAD * pieces,
        () if ty.size_bytes() < 4 => NARROW_GATHER,
        () => GATHER * pieces,
    }
}
