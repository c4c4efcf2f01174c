//! The instructions of functions, which are written straight to words.
//!
//! They are most of a module, and holding each as an [`rspirv::dr::Instruction`] takes a tenth of a
//! compile.

use spirv::{Op, Word};

#[derive(Default)]
pub struct Code {
    pub words: Vec<Word>,
}

impl Code {
    /// Appends an instruction. `results` are its type and its id, as far as it has them.
    pub fn push(&mut self, op: Op, results: &[Word], operands: &[Word]) {
        let word_count = (1 + results.len() + operands.len()) as Word;
        self.words.push(word_count << 16 | op as Word);
        self.words.extend_from_slice(results);
        self.words.extend_from_slice(operands);
    }
}

/// A number as operands of `OpSwitch`.
pub fn literal_words(bits: u64, width: u32) -> impl Iterator<Item = Word> {
    [bits as Word, (bits >> 32) as Word].into_iter().take(width.div_ceil(32) as usize)
}
