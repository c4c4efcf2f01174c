//! The features and types of one program.
//!
//! Each program uses a random part of what the generator knows (swarm testing: Groce et al., 2012).
//! Otherwise nearly every object would escape and be accessed through mixed types, and the
//! compiler's paths for tidy code would never run.

use oclc_interface::ScalarType;
use strum::{Display, EnumIter, IntoEnumIterator};

use super::memory::{OBJECT_BYTES, WINDOW_BYTES};
use crate::dice::Dice;
use crate::draft::removable_line;
use crate::numeric::{INTEGERS, Numeric};

#[derive(Clone, Copy, PartialEq, Eq, EnumIter)]
pub enum Feature {
    Vectors,
    Floats,
    Builtins,
    Structs,
    Unions,
    Arrays,
    /// Accesses whose offsets are known only at run time.
    VariableIndices,
    /// Pointers in tables and integers.
    StoredPointers,
    Switches,
    Gotos,
    Atomics,
    Barriers,
    /// Volatile accesses and global fences. Without them, buffer arguments may overlap.
    Coherence,
}

#[derive(Clone, Copy, PartialEq, Eq, Display, EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum Space {
    Private,
    Local,
    Global,
    Constant,
}

pub struct Member {
    pub ty: Numeric,
    /// Whether it is an array of two.
    pub is_pair: bool,
}

pub struct Palette {
    features: Vec<Feature>,
    pub spaces: Vec<Space>,
    pub scalars: Vec<ScalarType>,
    /// The types that memory is accessed through. Objects are declared with the first.
    pub memory_scalars: Vec<ScalarType>,
    pub float: Numeric,
    /// Those of the struct `Record`, which fits a window.
    pub members: Vec<Member>,
    pub is_packed: bool,
    /// Most programs are small, since a driver's time grows faster than their size.
    most_statements: usize,
}

impl Palette {
    pub fn new(dice: &Dice) -> Palette {
        let scalars = dice.subset(&INTEGERS);
        let mut palette = Palette {
            features: dice.subset(&Feature::iter().collect::<Vec<_>>()),
            spaces: dice.subset(&Space::iter().collect::<Vec<_>>()),
            memory_scalars: (0..dice.number(1..=3)).map(|_| dice.pick(&INTEGERS)).collect(),
            scalars,
            float: ScalarType::Float.into(),
            members: Vec::new(),
            is_packed: dice.one_in(2),
            most_statements: dice.pick(&[4, 4, 6, 6, 10, 20]),
        };
        if palette.has(Feature::Floats) && dice.one_in(3) {
            palette.float = ScalarType::Double.into();
        }
        let count = dice.pick(&[2, 4]);
        while palette.members.len() < count {
            let ty = Numeric { scalar: dice.pick(&INTEGERS), lanes: dice.pick(&[1, 1, 1, 2, 4]) };
            let is_pair = dice.one_in(4);
            if ty.size_bytes() << usize::from(is_pair) <= WINDOW_BYTES / count {
                palette.members.push(Member { ty, is_pair });
            }
        }
        palette
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    /// How many statements to give a helper.
    pub fn statements(&self, dice: &Dice) -> usize {
        dice.number(self.most_statements / 2..=self.most_statements)
    }

    /// The type of the elements of objects, and how many an object has.
    pub fn object_elements(&self) -> (Numeric, usize) {
        let element = Numeric::from(self.memory_scalars[0]);
        (element, OBJECT_BYTES / element.size_bytes())
    }

    /// What comes before the generated functions.
    pub fn declarations(&self, dice: &Dice) -> String {
        let mut text = "#pragma OPENCL FP_CONTRACT OFF\n".to_owned();
        let members = self.members.iter().enumerate().map(|(index, Member { ty, is_pair })| {
            format!("{ty} m{index}{}; ", if *is_pair { "[2]" } else { "" })
        });
        let packed = if self.is_packed { "__attribute__((packed)) " } else { "" };
        let (element, length) = self.object_elements();
        let table: Vec<_> =
            (0..length).map(|_| (dice.bits() & element.max()).to_string()).collect();
        let mut lines = vec![
            "#define ALIGNED __attribute__((aligned(16)))".to_owned(),
            format!("typedef struct {packed}{{ {}}} Record;", members.collect::<String>()),
            "typedef struct { uchar tag; Record one, two[2]; } Nest;".to_owned(),
            "typedef union { ulong l; uint w[2]; short s[4]; uchar b[8]; uchar4 v; float f; } Mix;"
                .to_owned(),
            format!("constant {element} table[] ALIGNED = {{ {}u }};", table.join("u, ")),
        ];
        for space in &self.spaces {
            let pointer = format!("{space} uchar *");
            lines.push(format!(
                "{}{pointer}pick_{space}(int first, {pointer}a, {pointer}b) {{ return first ? a : b; }}",
                inlining(dice)
            ));
            lines.push(format!(
                "{}void swap_{space}({pointer}*a, {pointer}*b) {{ {pointer}t = *a; *a = *b; *b = t; }}",
                inlining(dice)
            ));
        }
        text.extend(lines.iter().map(|line| removable_line(line)));
        text
    }
}

/// The attribute that a function's definition starts with, if any.
pub fn inlining(dice: &Dice) -> &'static str {
    dice.sometimes(2, "__attribute__((noinline)) ")
}
