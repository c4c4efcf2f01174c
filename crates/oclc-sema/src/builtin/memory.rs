//! `vload`, `vstore` and their forms for `half`.

use oclc_builtins::{Bindings, Conversion, Overload, Rounding, Special};
use oclc_interface::ScalarType;
use oclc_ir::{self as ir, Access, Builder, Op, Value, Values};
use oclc_source::Span;

use super::{Argument, instantiate};
use crate::check::Checker;
use crate::lower::Lowering;
use crate::tree::FunctionId;
use crate::types::Type;

/// How the vectors lie in memory.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    lane: ir::Scalar,
    stride_bytes: u32,
    align_bytes: u32,
    /// Converts a lane from or to the bits of a `half`, which need no support from the device.
    converter: Option<FunctionId>,
}

impl Layout {
    /// Gives `None` after an error.
    pub fn of(
        checker: &mut Checker,
        overload: &Overload,
        special: Special,
        span: Span,
    ) -> Option<Layout> {
        let rounding = overload.suffixes.rounding.unwrap_or(Rounding::ToNearestEven);
        let conversion = Some(Conversion { result: ScalarType::Half, rounding });
        let bindings = Bindings { conversion, ..Bindings::of(overload.element) };
        let mut converter = |name| instantiate::function(checker, name, bindings, span);
        let converter = match special {
            Special::LoadHalf | Special::LoadAlignedHalf => Some(converter("__from_half_bits")?),
            Special::StoreHalf | Special::StoreAlignedHalf => Some(converter("__to_half_bits")?),
            _ => None,
        };

        let lane = if converter.is_some() { ir::Scalar::I16 } else { overload.element.into() };
        let size_bytes = lane.size_bytes() * u32::from(overload.width);
        let (stride_bytes, align_bytes) = match special {
            Special::LoadAlignedHalf | Special::StoreAlignedHalf => {
                (size_bytes.next_power_of_two(), size_bytes.next_power_of_two())
            }
            _ => (size_bytes, lane.size_bytes()),
        };
        Some(Layout { lane, stride_bytes, align_bytes, converter })
    }

    fn address(self, b: &mut Builder, index: &Argument, base: &Argument) -> Value {
        let offset_bytes = b.binary_constant(Op::Mul, index.value(), self.stride_bytes.into());
        b.binary(Op::PtrAdd, base.value(), offset_bytes)
    }

    fn convert(self, lowering: &mut Lowering, lanes: Values) -> Values {
        let Some(converter) = self.converter else { return lanes };
        lanes.into_iter().flat_map(|lane| lowering.call(converter, &[lane])).collect()
    }
}

pub fn load(lowering: &mut Lowering, layout: Layout, arguments: &[Argument], ty: Type) -> Values {
    let [index, base] = arguments else { panic!("a load has two arguments") };
    let b = &mut lowering.builder;
    let address = layout.address(b, index, base);
    let access = Access::aligned(layout.align_bytes);
    let lanes = b.load_lanes(layout.lane, ty.lanes().into(), address, access);
    layout.convert(lowering, lanes)
}

pub fn store(lowering: &mut Lowering, layout: Layout, arguments: &[Argument]) -> Values {
    let [data, index, base] = arguments else { panic!("a store has three arguments") };
    let lanes = layout.convert(lowering, data.lanes.clone());
    let b = &mut lowering.builder;
    let address = layout.address(b, index, base);
    b.store_lanes(address, &lanes, Access::aligned(layout.align_bytes));
    Values::new()
}
