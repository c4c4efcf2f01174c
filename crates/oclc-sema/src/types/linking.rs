//! Compares types of different translation units, each of which has records of its own.

use super::{PrototypeId, RecordId, Type, Types};

impl Types {
    /// Records agree if they have the same tag and layout, as far as both are known.
    pub fn agree_across_units(&self, mut left: Type, mut right: Type) -> bool {
        loop {
            (left, right) = match (left, right) {
                (Type::Pointer(a), Type::Pointer(b)) if self[a].space() == self[b].space() => {
                    (self[a].ty, self[b].ty)
                }
                (Type::Array(a), Type::Array(b))
                    if self[a].length.zip(self[b].length).is_none_or(|(a, b)| a == b) =>
                {
                    (self[a].element, self[b].element)
                }
                (Type::Record(a), Type::Record(b)) => return self.records_agree(a, b),
                _ => return left == right,
            };
        }
    }

    fn records_agree(&self, left: RecordId, right: RecordId) -> bool {
        let (left, right) = (&self.records[left], &self.records[right]);
        let bodies = left.body.as_ref().zip(right.body.as_ref());
        left.tag == right.tag && bodies.is_none_or(|(a, b)| a.layout == b.layout)
    }

    pub fn parameters_agree(&self, left: PrototypeId, right: PrototypeId) -> bool {
        let (left, right) = (&self[left].parameters, &self[right].parameters);
        left.len() == right.len()
            && left.iter().zip(right).all(|(&a, &b)| self.agree_across_units(a, b))
    }

    pub fn prototypes_agree(&self, left: PrototypeId, right: PrototypeId) -> bool {
        self.parameters_agree(left, right)
            && self.agree_across_units(self[left].result, self[right].result)
    }
}
