//! Reads a `printf` buffer, which a faulty kernel may have filled with anything.

use oclc_interface::{PRINTF_HEADER_WORDS, PrintfArgument, PrintfFormat, ScalarType};
use smallvec::SmallVec;

/// An argument of a call.
pub(super) enum Value<'a> {
    /// The zero-extended bits of each lane.
    Number(ScalarType, SmallVec<[u64; 4]>),
    String(&'a [u8]),
}

/// The format string and the arguments of each call.
pub(super) struct Records<'a> {
    words: &'a [u32],
    formats: &'a [PrintfFormat],
}

impl<'a> Records<'a> {
    pub fn new(buffer: &'a [u32], formats: &'a [PrintfFormat]) -> Self {
        let (header, words) = buffer.split_at(PRINTF_HEADER_WORDS as usize);
        Records { words: words.get(..header[0] as usize).unwrap_or(words), formats }
    }

    fn word(&mut self) -> Option<u32> {
        self.words.split_off_first().copied()
    }

    fn value(&mut self, argument: PrintfArgument) -> Option<Value<'a>> {
        match argument {
            PrintfArgument::Number(number) => {
                let lane = |_| {
                    let low = u64::from(self.word()?);
                    let high = if number.scalar.size_bytes() == 8 { self.word()? } else { 0 };
                    Some(u64::from(high) << 32 | low)
                };
                let lanes = (0..number.lanes).map(lane).collect::<Option<_>>()?;
                Some(Value::Number(number.scalar, lanes))
            }
            PrintfArgument::String => {
                let size_bytes = self.word()? as usize;
                let words = self.words.split_off(..size_bytes.div_ceil(4))?;
                Some(Value::String(&bytemuck::cast_slice(words)[..size_bytes]))
            }
        }
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = (&'a [u8], Vec<Value<'a>>);

    fn next(&mut self) -> Option<Self::Item> {
        let index = self.word()?.checked_sub(1)?;
        let call = self.formats.get(index as usize)?;
        let values = call.arguments.iter().map(|&argument| self.value(argument));
        Some((&call.format, values.collect::<Option<_>>()?))
    }
}
