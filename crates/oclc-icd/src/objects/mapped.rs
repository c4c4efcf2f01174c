//! Regions that the host has mapped.

use std::ffi::c_void;

use oclc_runtime::{self as runtime, Command, MapAccess, Mapping, RawBuffer, Rect};

use super::Access;
use crate::boundary::HostPointer;

pub enum Mapped {
    Direct(Mapping),
    /// The region is copied to and from the same place in host memory of the object's layout.
    Mirrored {
        mirror: HostPointer,
        rect: Rect,
        access: MapAccess,
    },
}

impl Mapped {
    pub fn pointer(&self) -> *mut c_void {
        match self {
            Mapped::Direct(mapping) => mapping.as_ptr().cast(),
            Mapped::Mirrored { mirror, rect, .. } => mirror.at(rect.source.offset),
        }
    }

    /// The command that hands the region to the host.
    pub fn map(&self, buffer: &RawBuffer) -> runtime::Result<Command> {
        match self {
            Mapped::Direct(mapping) => Ok(mapping.map()),
            // This still comes after earlier commands that read the mirror.
            Mapped::Mirrored { mirror, access: MapAccess::Overwrite, .. } => {
                mirror.receive(buffer, Rect::linear(0, 0, 0))
            }
            Mapped::Mirrored { mirror, rect, .. } => mirror.receive(buffer, *rect),
        }
    }

    /// What [`Mapped::unmap`] does to the object.
    pub fn unmap_access(&self) -> Access {
        match self {
            Mapped::Mirrored { access: MapAccess::Read, .. } => Access::Read,
            _ => Access::Write,
        }
    }

    /// The command that hands the region back.
    pub fn unmap(self, buffer: &RawBuffer) -> runtime::Result<Command> {
        match self {
            Mapped::Direct(mapping) => Ok(mapping.unmap()),
            Mapped::Mirrored { mirror, access: MapAccess::Read, .. } => {
                mirror.send(buffer, Rect::linear(0, 0, 0))
            }
            Mapped::Mirrored { mirror, rect, .. } => mirror.send(buffer, rect),
        }
    }
}
