//! The shape of a read, write or copy.

use std::ops::Range;

use crate::{Error, Result};

/// A box of bytes and where it lies in a source and a destination.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    /// Bytes in a row, rows in a slice, and slices.
    pub size: [u64; 3],
    pub source: RectLayout,
    pub destination: RectLayout,
}

/// Where the rows of a [`Rect`] lie in one piece of memory, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RectLayout {
    pub offset: u64,
    pub row_pitch: u64,
    pub slice_pitch: u64,
}

/// Bytes of one row, which are consecutive on both sides.
pub(crate) struct Span {
    pub source: u64,
    pub destination: u64,
    pub size_bytes: u64,
}

impl RectLayout {
    /// The bytes from the start of the first row to the end of the last.
    pub(crate) fn extent(self, [width, rows, slices]: [u64; 3]) -> Result<Range<u64>> {
        let overflow = Error::InvalidRegion("its end exceeds 64 bits");
        let span = |count: u64, pitch, last_bytes| match count {
            0 => Some(0),
            _ => (count - 1).checked_mul(pitch)?.checked_add(last_bytes),
        };
        let slice_bytes = span(rows, self.row_pitch, width).ok_or(overflow.clone())?;
        if (rows > 1 && self.row_pitch < width) || (slices > 1 && self.slice_pitch < slice_bytes) {
            return Err(Error::InvalidRegion("a pitch is so small that rows overlap"));
        }
        let size_bytes = span(slices, self.slice_pitch, slice_bytes);
        let end = size_bytes.and_then(|size_bytes| size_bytes.checked_add(self.offset));
        Ok(self.offset..end.ok_or(overflow)?)
    }

    pub(crate) fn is_packed(self, [width, rows, slices]: [u64; 3]) -> bool {
        (rows == 1 || self.row_pitch == width) && (slices == 1 || self.slice_pitch == width * rows)
    }
}

impl Rect {
    /// Consecutive bytes.
    pub fn linear(source_offset: u64, destination_offset: u64, size_bytes: u64) -> Rect {
        let at = |offset| RectLayout { offset, row_pitch: size_bytes, slice_pitch: size_bytes };
        Rect {
            size: [size_bytes, 1, 1],
            source: at(source_offset),
            destination: at(destination_offset),
        }
    }

    /// The ranges that enclose the source and the destination. The methods below may be used once
    /// this has succeeded.
    pub(crate) fn extents(&self) -> Result<(Range<u64>, Range<u64>)> {
        let size = if self.size.contains(&0) { [0, 1, 1] } else { self.size };
        Ok((self.source.extent(size)?, self.destination.extent(size)?))
    }

    pub(crate) fn size_bytes(&self) -> u64 {
        if self.size.contains(&0) { 0 } else { self.size.iter().product() }
    }

    /// The rows that hold `bytes`, which counts the box's bytes row after row.
    pub(crate) fn spans(&self, mut bytes: Range<u64>) -> impl Iterator<Item = Span> + use<> {
        let Rect { mut size, source, destination } = *self;
        if !bytes.is_empty() && source.is_packed(size) && destination.is_packed(size) {
            size = [self.size_bytes(), 1, 1];
        }
        let [width, rows, _] = size;
        std::iter::from_fn(move || {
            if bytes.is_empty() {
                return None;
            }
            let (row, column) = (bytes.start / width, bytes.start % width);
            let place = |side: RectLayout| {
                side.offset + row / rows * side.slice_pitch + row % rows * side.row_pitch + column
            };
            let size_bytes = (width - column).min(bytes.end - bytes.start);
            bytes.start += size_bytes;
            Some(Span { source: place(source), destination: place(destination), size_bytes })
        })
    }

    /// Whether a source row meets a destination row, when both lie in the same memory.
    pub(crate) fn overlaps_itself(&self) -> bool {
        let all = 0..self.size_bytes();
        let mut sources = self.spans(all.clone()).peekable();
        // Both sides ascend, so one merging walk meets every pair that could overlap.
        self.spans(all).any(|row| {
            while sources.next_if(|s| s.source + s.size_bytes <= row.destination).is_some() {}
            sources.peek().is_some_and(|s| s.source < row.destination + row.size_bytes)
        })
    }
}
