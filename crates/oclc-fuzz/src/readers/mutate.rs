//! The ways in which an input is damaged.

use crate::dice::Dice;

/// Words that are rare in sound programs, or that sit at the edge of a range.
const ODD_WORDS: &str = "0 -1 256 0x7fffffff 0x80000000 4294967296 0xffffffffffffffff 1e999 0x1p-200f \
    '' \"\" void bool half double16 size_t event_t sampler_t image2d_t struct union enum typedef \
    static extern inline volatile const kernel local constant global sizeof vec_step default \
    __attribute__((aligned(0))) __attribute__((packed)) __VA_ARGS__ __LINE__ _Pragma defined \
    __VA_OPT__( __auto_type __label__ typeof( __builtin_add_overflow __builtin_shufflevector \
    # ## ... [] {} () * & \\ /* \" '";

/// Makes a few edits to the tokens of `original`, some with tokens of `donor`.
pub fn text(dice: &Dice, original: &[u8], donor: &[u8]) -> Vec<u8> {
    let (mut tokens, donor) = (split(original), split(donor));
    let odd_words: Vec<&[u8]> = ODD_WORDS.split(' ').map(str::as_bytes).collect();
    for _ in 0..dice.pick(&[1, 1, 2, 4]) {
        let at = dice.number(..tokens.len());
        let run = at..tokens.len().min(at + dice.number(1..6));
        let (replaced, new) = match dice.number(..12) {
            0 => (run, vec![&b" "[..]]),
            1 => (at..at, tokens[run].repeat(dice.pick(&[1, 1, 2, 30, 3_000]))),
            2 | 3 => {
                let start = dice.number(..donor.len());
                (at..at, donor[start..donor.len().min(start + dice.number(1..30))].to_vec())
            }
            4 => (at..at + 1, vec![dice.pick(&odd_words), b" "]),
            5 => (at..at, vec![dice.pick(&odd_words), b" "]),
            // A token of the same kind often leaves a program that parses.
            _ => {
                let source = if dice.one_in(4) { &donor } else { &tokens };
                let candidates = (0..20).map(|_| dice.pick(source));
                let mut alike = candidates.filter(|other| kind(other[0]) == kind(tokens[at][0]));
                (at..at + 1, vec![alike.next().unwrap_or(b" ")])
            }
        };
        tokens.splice(replaced, new);
    }

    let mut bytes = tokens.concat();
    let at = dice.number(..bytes.len());
    match dice.number(..24) {
        0 => bytes.truncate(at),
        1 => bytes[at] = dice.bits() as u8,
        _ => {}
    }
    bytes
}

/// Splits text into words and single characters, each with the spaces after it.
fn split(text: &[u8]) -> Vec<&[u8]> {
    let in_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    text.chunk_by(|&left, &right| right == b' ' || in_word(left) && in_word(right)).collect()
}

/// What the first byte of a token says about it.
fn kind(byte: u8) -> (bool, bool, bool) {
    (byte.is_ascii_digit(), byte.is_ascii_alphabetic(), b"+-*/%&|^<>".contains(&byte))
}

/// Makes a few edits to a SPIR-V module, some aimed at the numbers in its reflection.
pub fn words(dice: &Dice, original: &[u8]) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for _ in 0..dice.number(1..=3) {
        let at = dice.number(..bytes.len());
        let word = at / 4 * 4..at / 4 * 4 + 4;
        match dice.number(..6) {
            0 => _ = bytes.drain(word),
            1 => bytes[word].fill(dice.pick(&[0, 1, 0xff])),
            2 | 3 => bytes[at] ^= 1 << dice.number(..8),
            _ => {
                let value = bytes[at..].windows(3).position(|text| text.starts_with(b"\":"));
                if let Some(offset) = value {
                    bytes[at + offset + 2] = dice.pick(b"0123456789");
                }
            }
        }
    }
    if dice.one_in(10) {
        bytes.truncate(dice.number(..bytes.len()));
    }
    bytes
}
