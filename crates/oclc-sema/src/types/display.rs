//! Spells types for messages.

use oclc_grammar::ast::RecordKind;
use oclc_source::Interner;

use super::{Qualified, Qualifiers, RecordId, Space, Type, Types};

impl Types {
    /// The type as a cast would write it, such as `const global float (*)[4]`.
    pub fn spell(&self, ty: impl Into<Qualified>, names: &Interner) -> String {
        let Qualified { mut ty, mut qualifiers } = ty.into();
        let mut declarator = String::new();
        let base = loop {
            match ty {
                Type::Pointer(id) => {
                    declarator = format!("*{}{declarator}", spell_qualifiers(qualifiers));
                    Qualified { ty, qualifiers } = self[id];
                    if matches!(ty, Type::Array(_)) {
                        declarator = format!("({})", declarator.trim_end());
                    }
                }
                Type::Array(id) => {
                    let length = self[id].length.map_or(String::new(), |n| n.to_string());
                    declarator = format!("{}[{length}]", declarator.trim_end());
                    ty = self[id].element;
                }
                Type::Function(id) => {
                    let parameters = self.spell_list(&self[id].parameters, names);
                    break format!("{} ({parameters})", self.spell(self[id].result, names));
                }
                Type::Error => break "<error>".to_string(),
                Type::Void => break "void".to_string(),
                Type::Scalar(scalar) => break scalar.to_string(),
                Type::Vector(scalar, lanes) => break format!("{scalar}{lanes}"),
                Type::Record(id) => break self.spell_record(id, names),
                Type::Event => break "event_t".to_string(),
                Type::Image(image) => break format!("{} {}", image.access, image.shape),
                Type::Sampler => break "sampler_t".to_string(),
                Type::Atomic(scalar) => break format!("atomic_{scalar}"),
            }
        };
        let gap = if declarator.starts_with(['*', '(']) { " " } else { "" };
        format!("{}{base}{gap}{}", spell_qualifiers(qualifiers), declarator.trim_end())
    }

    /// Types with commas between them.
    pub fn spell_list(&self, types: &[Type], names: &Interner) -> String {
        types.iter().map(|&ty| self.spell(ty, names)).collect::<Vec<_>>().join(", ")
    }

    fn spell_record(&self, id: RecordId, names: &Interner) -> String {
        let record = &self.records[id];
        let keyword = if record.kind == RecordKind::Struct { "struct" } else { "union" };
        match (record.tag, record.alias) {
            (Some(tag), _) => format!("{keyword} {}", &names[tag]),
            (None, Some(alias)) => names[alias].to_string(),
            (None, None) => format!("{keyword} (unnamed)"),
        }
    }
}

/// Each qualifier with a space after it. `private` is the default, so it is left out.
fn spell_qualifiers(qualifiers: Qualifiers) -> String {
    let words = [
        (qualifiers.is_const, "const "),
        (qualifiers.is_volatile, "volatile "),
        (qualifiers.is_restrict, "restrict "),
    ];
    let text: String = words.iter().filter(|word| word.0).map(|word| word.1).collect();
    match qualifiers.space {
        None | Some(Space::Private) => text,
        Some(space) => format!("{text}{space} "),
    }
}
