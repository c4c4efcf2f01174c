//! Records transfers, copies and fills into a batch, one step at a time.
//!
//! Each function takes the command's progress, adds one step, and says whether it was the last.

use ash::vk;
use smallvec::SmallVec;

use super::action::{Action, Download};
use super::batch::{Batch, STEP_STAGING_BYTES};
use crate::command::{BufferCopy, Direction, Fill, Transfer};
use crate::rect::Span;
use crate::{Result, parallel_copy};

const MAX_ROWS_PER_STEP: usize = 1024;

/// Stages as much of a transfer as the batch has room for; `progress` counts bytes.
pub(super) fn transfer(batch: &mut Batch, transfer: &Transfer, progress: &mut u64) -> Result<bool> {
    let Transfer { direction, memory, host, rect, .. } = transfer;
    let end = rect.size_bytes().min(*progress + batch.staging.room_bytes());
    let spans: SmallVec<[Span; 1]> = rect.spans(*progress..end).take(MAX_ROWS_PER_STEP).collect();
    let size_bytes = spans.iter().map(|span| span.size_bytes).sum();
    let piece = batch.staging.take(&batch.gpu, size_bytes)?;

    let mut regions = SmallVec::<[vk::BufferCopy; 1]>::new();
    let mut packed = 0;
    for Span { source, destination, size_bytes: size } in spans {
        let staged = piece.region.offset + packed;
        regions.push(match direction {
            Direction::ToHost => vk::BufferCopy { src_offset: source, dst_offset: staged, size },
            Direction::ToDevice => {
                // SAFETY: The maker of the command keeps the source valid, and the piece has room.
                unsafe {
                    let row = host.0.add(source as usize);
                    parallel_copy::copy(row, piece.host.0.add(packed as usize), size as usize);
                }
                vk::BufferCopy { src_offset: staged, dst_offset: destination, size }
            }
        });
        packed += size;
    }

    batch.access([(memory, transfer.device_range.clone(), *direction == Direction::ToDevice)]);
    match direction {
        Direction::ToDevice => copy_regions(batch, piece.region.buffer, memory.handle, &regions),
        Direction::ToHost => {
            copy_regions(batch, memory.handle, piece.region.buffer, &regions);
            batch.host_writes.push(transfer.host_addresses.clone());
            batch.actions.push(Action::Download(Download {
                staged: piece.host,
                host: *host,
                rect: *rect,
                bytes: *progress..*progress + size_bytes,
                _shadow: transfer.shadow.clone(),
            }));
        }
    }
    *progress += size_bytes;
    Ok(*progress == rect.size_bytes())
}

/// Copies some rows between buffers; `progress` counts bytes.
pub(super) fn copy(batch: &mut Batch, copy: &BufferCopy, progress: &mut u64) -> bool {
    let spans = copy.rect.spans(*progress..copy.rect.size_bytes()).take(MAX_ROWS_PER_STEP);
    let regions: SmallVec<[_; 1]> = spans
        .map(|s| vk::BufferCopy {
            src_offset: s.source,
            dst_offset: s.destination,
            size: s.size_bytes,
        })
        .collect();
    batch.access([
        (&copy.source, copy.source_range.clone(), false),
        (&copy.destination, copy.destination_range.clone(), true),
    ]);
    copy_regions(batch, copy.source.handle, copy.destination.handle, &regions);
    *progress += regions.iter().map(|region| region.size).sum::<u64>();
    *progress == copy.rect.size_bytes()
}

/// Fills the first row, or copies it to some others; `progress` counts bytes.
pub(super) fn fill(batch: &mut Batch, fill: &Fill, progress: &mut u64) -> Result<bool> {
    match &fill.rows {
        Some(rows) if *progress > 0 => Ok(copy(batch, rows, progress)),
        rows => {
            fill_row(batch, fill)?;
            *progress = fill.range.end - fill.range.start;
            Ok(rows.is_none())
        }
    }
}

fn fill_row(batch: &mut Batch, fill: &Fill) -> Result<()> {
    let Fill { memory, range, pattern, .. } = fill;
    let (start, size_bytes) = (range.start, range.end - range.start);
    batch.access([(memory, range.clone(), true)]);

    if let Some(word) = as_word(pattern)
        && start.is_multiple_of(4)
        && size_bytes.is_multiple_of(4)
    {
        // SAFETY: The batch is recording, and holds the memory, in which the range lies.
        unsafe {
            batch.gpu.raw.cmd_fill_buffer(batch.commands, memory.handle, start, size_bytes, word)
        };
        return Ok(());
    }

    // Vulkan fills only with aligned words. So upload the start, and double it on the device.
    let tile = pattern.repeat(size_bytes.min(STEP_STAGING_BYTES) as usize / pattern.len());
    let staged = batch.staging.upload(&batch.gpu, &tile)?.region;
    let mut done = tile.len() as u64;
    let first = vk::BufferCopy { src_offset: staged.offset, dst_offset: start, size: done };
    copy_regions(batch, staged.buffer, memory.handle, &[first]);
    while done < size_bytes {
        let size = done.min(size_bytes - done);
        batch.access([(memory, range.clone(), true)]);
        let next = vk::BufferCopy { src_offset: start, dst_offset: start + done, size };
        copy_regions(batch, memory.handle, memory.handle, &[next]);
        done += size;
    }
    Ok(())
}

/// The word that gives the same bytes as the pattern when both are repeated.
fn as_word(pattern: &[u8]) -> Option<u32> {
    let repeated = |index: usize| pattern[index % pattern.len()];
    let word: [u8; 4] = std::array::from_fn(repeated);
    (0..4 * pattern.len()).all(|i| repeated(i) == word[i % 4]).then(|| u32::from_ne_bytes(word))
}

fn copy_regions(batch: &Batch, from: vk::Buffer, to: vk::Buffer, regions: &[vk::BufferCopy]) {
    // SAFETY: The batch is recording and holds both buffers. The commands were checked for bounds
    // and overlap when they were made.
    unsafe { batch.gpu.raw.cmd_copy_buffer(batch.commands, from, to, regions) };
}
