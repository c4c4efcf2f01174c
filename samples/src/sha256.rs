//! SHA-256 of many short messages.

use anyhow::Result;
use oclc_runtime::{Device, NdRange, Program, args};
use sha2::{Digest, Sha256};

use crate::check::{equal, random, spot_checks};

pub const SOURCE: &str = include_str!("../kernels/sha256.cl");
pub const LOCAL_SIZE: usize = 64;
/// The bytes in each message. It is odd, and leaves no room for the padding in its block.
pub const LENGTH: usize = 61;

/// Hashes `count` messages.
pub fn run(device: &Device, program: &Program, count: usize) -> Result<()> {
    let problem = Problem::new(count);
    let kernel = program.kernel("sha256")?;
    let messages = device.buffer_from(&problem.messages)?;
    let digests = device.buffer::<u32>(8 * count)?;

    let queue = device.queue();
    let range = NdRange::new([count.next_multiple_of(LOCAL_SIZE)]).local([LOCAL_SIZE]);
    let arguments = args![&messages, LENGTH as u32, u32::try_from(count)?, &digests];
    queue.launch(&kernel, range, &arguments)?;
    problem.check(queue.read(&digests)?.as_chunks().0)
}

pub struct Problem {
    pub count: usize,
    pub messages: Vec<u8>,
}

impl Problem {
    pub fn new(count: usize) -> Problem {
        Problem { count, messages: random(1, count * LENGTH, |rng| rng.u8(..)) }
    }

    pub fn check(&self, digests: &[[u32; 8]]) -> Result<()> {
        for i in spot_checks(self.count, 20_000) {
            let expected = Sha256::digest(&self.messages[i * LENGTH..][..LENGTH]);
            let got = digests[i].map(u32::to_be_bytes);
            equal(&format!("digests[{i}]"), got.as_flattened(), &expected)?;
        }
        Ok(())
    }
}
