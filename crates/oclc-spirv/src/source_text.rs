//! Puts the source's text into a module, where debuggers and the validation layer look for it.

use rspirv::binary::Assemble;
use rspirv::dr::{self, Instruction, Operand};
use spirv::{Op, SourceLanguage};

/// SPIR-V limits a string to 65,535 characters.
const PIECE_BYTES: usize = 60_000;
/// Version 0 stands for an unknown one.
const LANGUAGE_VERSION: u32 = 0;

/// Adds an `OpSource` for each file that the module's lines name, if `text_of` knows it.
pub fn with_source_text(words: &[u32], text_of: impl Fn(&str) -> Option<String>) -> Vec<u32> {
    let mut module = dr::load_words(words).expect("generated modules are well formed");
    let mut sources = Vec::new();
    for string in &module.debug_string_source {
        let (Some(file), [Operand::LiteralString(name)]) = (string.result_id, &string.operands[..])
        else {
            continue;
        };
        let text = text_of(name).unwrap_or_default().replace('\0', " ");
        let mut head =
            Some([SourceLanguage::OpenCL_C.into(), LANGUAGE_VERSION.into(), Operand::IdRef(file)]);
        let mut rest = text.as_str();
        while !rest.is_empty() {
            let piece;
            (piece, rest) = rest.split_at(rest.floor_char_boundary(PIECE_BYTES));
            let op = if head.is_some() { Op::Source } else { Op::SourceContinued };
            let operands = head.take().into_iter().flatten().chain([piece.into()]).collect();
            sources.push(Instruction::new(op, None, None, operands));
        }
    }
    module.debug_string_source.extend(sources);
    module.assemble()
}
