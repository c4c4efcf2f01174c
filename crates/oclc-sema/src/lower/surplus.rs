//! Passes through private memory the arguments that a SPIR-V function has no room for.

use oclc_ir::{self as ir, Access, Op, Value, Values};

use super::{Lowering, Memory};
use crate::types::Space;

/// The lanes that a function takes as parameters. One more points to the others. SPIR-V allows 255.
pub const DIRECT_LANES: usize = 250;
const LANE_BYTES: u32 = 8;

impl Lowering<'_> {
    /// What a call passes for these lanes.
    pub(super) fn pack_arguments(&mut self, lanes: &[Value]) -> Values {
        let (direct, surplus) = lanes.split_at(DIRECT_LANES);
        let pointer = self.builder.new_slot(surplus.len() as u32 * LANE_BYTES, LANE_BYTES);
        for (index, &lane) in surplus.iter().enumerate() {
            let memory = self.surplus_lane(pointer, index);
            self.store(memory, &[lane]);
        }
        direct.iter().copied().chain([pointer]).collect()
    }

    /// The next lane of the current function's arguments. A kernel's are all direct.
    pub(super) fn next_argument(&mut self, ty: ir::Type) -> Value {
        if self.frame.is_kernel || self.builder.params.len() < DIRECT_LANES {
            return self.builder.new_param(ty);
        }
        if self.frame.surplus_lanes == 0 {
            self.builder.new_param(ir::Type::Ptr(Space::Private));
        }
        let Memory { pointer, access } =
            self.surplus_lane(self.builder.params[DIRECT_LANES], self.frame.surplus_lanes);
        self.frame.surplus_lanes += 1;
        if ty != ir::Type::BOOL {
            return self.builder.load(ty, pointer, access);
        }
        let byte = self.builder.load(ir::Type::I8, pointer, access);
        self.builder.binary_constant(Op::Ne, byte, 0)
    }

    fn surplus_lane(&mut self, pointer: Value, index: usize) -> Memory {
        let all = Memory { pointer, access: Access::aligned(LANE_BYTES) };
        self.part_of(all, index as u32 * LANE_BYTES)
    }
}
