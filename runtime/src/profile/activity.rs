//! What time is spent on.

use oclc_interface::Addressing;

use crate::command::{Direction, Operation};
use crate::vulkan::Shader;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Activity {
    /// From source to IR, for a whole program.
    #[cfg_attr(not(feature = "compiler"), expect(dead_code))]
    FrontEnd,
    /// From IR to SPIR-V.
    Module(Variant),
    /// From SPIR-V to machine code.
    Pipeline(Variant),
    Launch(Variant),
    Transfer(&'static str),
}

/// A kernel, as it was compiled for some launches.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Variant {
    pub kernel: String,
    pub assumptions: String,
}

impl Activity {
    /// What a command does, if anything, and how many bytes it moves.
    pub fn of_command(operation: &Operation) -> Option<(Activity, u64)> {
        let (kind, size_bytes) = match operation {
            Operation::Launch(launch) => {
                let activity =
                    if launch.is_rehearsal { Activity::Pipeline } else { Activity::Launch };
                return Some((activity(launch.pipeline.shader.as_ref().into()), 0));
            }
            Operation::Transfer(transfer) if transfer.in_place => return None,
            Operation::Transfer(transfer) => match transfer.direction {
                Direction::ToDevice => ("to the device", transfer.rect.size_bytes()),
                Direction::ToHost => ("to the host", transfer.rect.size_bytes()),
            },
            Operation::Copy(copy) => ("copy", copy.rect.size_bytes()),
            Operation::Fill(fill) => match &fill.rows {
                Some(rows) => ("fill", rows.rect.size_bytes()),
                None => ("fill", fill.range.end - fill.range.start),
            },
            Operation::Marker(_) => return None,
        };
        Some((Activity::Transfer(kind), size_bytes))
    }
}

impl From<&Shader> for Variant {
    fn from(Shader { layout, addressing, .. }: &Shader) -> Variant {
        let mut phrases = layout.assumptions();
        if phrases.is_empty() {
            phrases.push("general".into());
        }
        if *addressing == Addressing::Addresses {
            phrases.push("buffer addresses".into());
        }
        Variant { kernel: layout.signature.name.clone(), assumptions: phrases.join(", ") }
    }
}
