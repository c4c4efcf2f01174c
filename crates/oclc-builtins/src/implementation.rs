//! What a call of a builtin becomes.

use std::str::FromStr;

use oclc_ir::{AtomicOp, Op, Order, Query, Space};
use strum::EnumString;

/// The last column of the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Implementation {
    /// A call of this library definition for each lane.
    EachLane(&'static str),
    /// One call of this library definition, with whole vectors.
    Whole(&'static str),
    /// One call of this library definition, with an image, its shape, and four coordinates.
    Image(&'static str),
    /// One call of this definition of a relaxed atomic function, between the fences of its order.
    Fenced(&'static str),
    /// Gives a pointer if it points into this space, and else null.
    ToSpace(Space),
    /// This operation for each lane.
    Ir(Op),
    Query(Query),
    /// A fence with this order, unless an argument gives one.
    Fence(Order),
    /// An atomic operation. Some builtins, such as `atomic_inc`, have no parameter for its operand.
    Atomic {
        op: AtomicOp,
        implied_operand: Option<u8>,
    },
    Special(Special),
}

/// A builtin whose instructions depend on more than the type of one lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Special {
    Nothing,
    Barrier,
    SubGroupBarrier,
    Printf,
    Dot,
    Any,
    All,
    Select,
    Shuffle,
    Convert,
    /// Takes any argument of the size of its result.
    Reinterpret,
    Load,
    Store,
    LoadHalf,
    LoadAlignedHalf,
    StoreHalf,
    StoreAlignedHalf,
    AtomicInit,
    /// Of floating-point numbers.
    AtomicSubtract,
    /// C11's, which passes the expected value by address.
    CompareExchange,
}

impl Implementation {
    pub(crate) fn parse(text: &'static str, builtin_name: &'static str) -> Implementation {
        match text.split_once(' ') {
            None if text.is_empty() => Implementation::EachLane(builtin_name),
            None if text == "whole" => Implementation::Whole(builtin_name),
            None => Implementation::EachLane(text),
            Some(("image", name)) => Implementation::Image(name),
            Some(("fenced", name)) => Implementation::Fenced(name),
            Some(("space", name)) => Implementation::ToSpace(named(name)),
            Some(("whole", name)) => Implementation::Whole(name),
            Some(("ir", name)) => Implementation::Ir(named(name)),
            Some(("query", name)) => Implementation::Query(named(name)),
            Some(("fence", name)) => Implementation::Fence(named(name)),
            Some(("atomic", rest)) => {
                let mut words = rest.split(' ');
                let op = named(words.next().expect("splitting gives at least one piece"));
                Implementation::Atomic { op, implied_operand: words.next().map(named) }
            }
            Some(("special", name)) => Implementation::Special(named(name)),
            Some(_) => panic!("'{text}' is not an implementation"),
        }
    }
}

fn named<T: FromStr>(name: &str) -> T {
    name.parse().unwrap_or_else(|_| panic!("the table names something unknown, '{name}'"))
}
