//! Finds the library's items and fills in their templates.

use std::fmt::Write;
use std::ops::Range;

use oclc_interface::ScalarType;
use oclc_ir::Space;

use crate::index::{ITEMS, Item, ItemKind, range_named};
use crate::types::{Variables, list_has};
use crate::{Base, Fold, Rounding};

/// The build options that library code can ask about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct MathOptions {
    pub fast_relaxed_math: bool,
    pub finite_math_only: bool,
    pub denorms_are_zero: bool,
    pub correctly_rounded_divide_sqrt: bool,
}

/// The values of a template's words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bindings {
    /// `T`.
    pub element: ScalarType,
    /// `N`.
    pub width: u8,
    /// `SPACE`.
    pub space: Space,
    /// `SECOND_SPACE`.
    pub second_space: Space,
    pub conversion: Option<Conversion>,
    /// `FOLD` and `IDENTITY`.
    pub fold: Option<Fold>,
}

/// `R` and `ROUNDING`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Conversion {
    pub result: ScalarType,
    pub rounding: Rounding,
}

impl Bindings {
    /// For a scalar `T` and nothing else.
    pub fn of(element: ScalarType) -> Bindings {
        let space = Space::Private;
        Bindings { element, width: 1, space, second_space: space, conversion: None, fold: None }
    }

    fn variables(self) -> Variables {
        let result = self.conversion.map(|conversion| conversion.result);
        Variables { element: self.element, width: self.width, result }
    }
}

/// The library's items that share one name.
#[derive(Clone, Debug)]
pub struct LibraryName(Range<usize>);

impl LibraryName {
    pub fn find(name: &str) -> Option<LibraryName> {
        let positions = range_named(ITEMS, name, |item| item.name);
        (!positions.is_empty()).then_some(LibraryName(positions))
    }

    pub fn kind(&self) -> ItemKind {
        self.first().kind
    }

    /// The position of the parameter whose argument gives `T` and `N`, if there is one.
    pub fn deducing_parameter(&self) -> Option<usize> {
        let item = self.first();
        let (_, after_name) = item.text.split_once('(').filter(|_| !item.types.is_empty())?;
        let (params, _) = after_name.split_once(')')?;
        params.split(',').position(|param| {
            words(param).any(|word| match word.parse() {
                Ok(scalar) => list_has(item.types, scalar),
                Err(_) => matches!(word, "T" | "TN" | "T2" | "T3" | "T4"),
            })
        })
    }

    /// The item for the bindings' `T`, if there is one.
    pub fn instance(&self, bindings: Bindings) -> Option<Instance> {
        let fits = |item: &Item| item.types.is_empty() || list_has(item.types, bindings.element);
        let position = self.0.clone().find(|&position| fits(&ITEMS[position]))?;
        // What is not a template has one instance, whoever asks for it.
        let Bindings { space, second_space, .. } = bindings;
        let plain = Bindings { space, second_space, ..Bindings::of(ScalarType::Int) };
        let bindings = if ITEMS[position].types.is_empty() { plain } else { bindings };
        Some(Instance { position, bindings })
    }

    fn first(&self) -> &'static Item {
        &ITEMS[self.0.start]
    }
}

/// An item of the library with values for its words. Equal instances have equal source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instance {
    position: usize,
    pub bindings: Bindings,
}

impl Instance {
    pub fn name(self) -> &'static str {
        ITEMS[self.position].name
    }

    /// The same item with other values for its words, among which `T` must stay the same.
    pub fn with_bindings(self, bindings: Bindings) -> Instance {
        Instance { bindings, ..self }
    }

    /// The name that [`Instance::source`] declares. A function's has its type added, so that it
    /// does not hide the other overloads from its own body.
    pub fn declared_name(self) -> String {
        let item = &ITEMS[self.position];
        match item.kind {
            ItemKind::Function if !item.types.is_empty() => {
                format!("{}_of_{}", item.name, self.bindings.element)
            }
            _ => item.name.to_owned(),
        }
    }

    /// A name that no other instance has.
    pub fn unique_name(self) -> String {
        let Bindings { width, space, second_space, conversion, fold, .. } = self.bindings;
        let mut parts = vec![self.declared_name()];
        parts.extend((width > 1).then(|| width.to_string()));
        if [space, second_space] != [Space::Private; 2] {
            parts.push(format!("{space}_{second_space}"));
        }
        parts.extend(conversion.map(|it| format!("to_{}_{:?}", it.result, it.rounding)));
        parts.extend(fold.map(|fold| format!("{fold:?}")));
        parts.join("_")
    }

    /// Whether a function is rarely reached, and too large to copy to each call.
    pub fn is_noinline(self) -> bool {
        ITEMS[self.position].is_noinline
    }

    /// A function's result type, if it is a scalar or a vector. Finding it needs no parser.
    pub fn number_result(self) -> Option<Base> {
        let word = words(ITEMS[self.position].text).next()?;
        let scalar = || word.parse().ok().map(|scalar| Base::Number(scalar, 1));
        self.bindings.variables().number(word).or_else(scalar)
    }

    /// The other items that must be in scope when this one is checked.
    pub fn typedefs_and_tables(self) -> Vec<Instance> {
        let bindings = Bindings::of(self.bindings.element);
        let text = ITEMS[self.position].text;
        let private_words =
            text.match_indices("__").filter_map(|(at, _)| words(&text[at..]).next());
        let mut found = Vec::new();
        for name in private_words.filter(|&word| word != self.name()).filter_map(LibraryName::find)
        {
            if matches!(name.kind(), ItemKind::Table | ItemKind::Typedef) {
                found.extend(name.instance(bindings).filter(|new| !found.contains(new)));
            }
        }
        found
    }

    /// The item in OpenCL C, with the library's macros and words replaced.
    pub fn source(self, options: MathOptions) -> String {
        self.filled_in(ITEMS[self.position].text, options)
    }

    /// A function's declaration, without its body.
    pub fn prototype(self) -> String {
        let (head, _) = ITEMS[self.position].text.split_once('{').expect("a function has a body");
        self.filled_in(head, MathOptions::default()) + ";"
    }

    fn filled_in(self, text: &str, options: MathOptions) -> String {
        let item = &ITEMS[self.position];
        let mut source = String::with_capacity(text.len() * 5 / 4);
        self.substitute(text, options, &mut source);
        match item.kind {
            ItemKind::Function => {
                let head = format!("{}(", item.name);
                source.replacen(&head, &format!("{}(", self.declared_name()), 1)
            }
            _ => source,
        }
    }

    fn substitute(self, text: &str, options: MathOptions, out: &mut String) {
        let mut rest = text;
        while let Some(start) = rest.bytes().position(is_word_byte) {
            let length = rest.bytes().skip(start).take_while(|&byte| is_word_byte(byte)).count();
            out.push_str(&rest[..start]);
            self.substitute_word(&rest[start..start + length], options, out);
            rest = &rest[start + length..];
        }
        out.push_str(rest);
    }

    fn substitute_word(self, word: &str, options: MathOptions, out: &mut String) {
        if word.starts_with("as_") || word.starts_with("convert_") || word.ends_with("_FOLD") {
            for part in word.split_inclusive('_') {
                self.substitute_word(part.trim_end_matches('_'), options, out);
                out.push_str(if part.ends_with('_') { "_" } else { "" });
            }
            return;
        }
        if !may_be_item(word) {
            return out.push_str(word);
        }
        match (word, self.bindings.fold.map(|fold| fold.on(self.bindings.element))) {
            ("FOLD", Some((combine, _))) => return out.push_str(&combine.to_string()),
            ("IDENTITY", Some((_, identity))) => return self.substitute(identity, options, out),
            _ => {}
        }
        let mut show = |value: &dyn std::fmt::Display| {
            write!(out, "{value}").expect("writing to a string cannot fail");
        };
        match (word, self.bindings.conversion) {
            ("N", _) => show(&self.bindings.width),
            ("SPACE", _) => show(&self.bindings.space),
            ("SECOND_SPACE", _) => show(&self.bindings.second_space),
            ("ROUNDING", Some(conversion)) => show(&(conversion.rounding as u8)),
            ("__FAST_RELAXED_MATH", _) => show(&u8::from(options.fast_relaxed_math)),
            ("__FINITE_MATH_ONLY", _) => show(&u8::from(options.finite_math_only)),
            ("__DENORMS_ARE_ZERO", _) => show(&u8::from(options.denorms_are_zero)),
            ("__CORRECTLY_ROUNDED_DIVIDE_SQRT", _) => {
                show(&u8::from(options.correctly_rounded_divide_sqrt));
            }
            _ if word.starts_with('_') => out.push_str(word),
            _ => match self.bindings.variables().number(word) {
                Some(ty) => show(&ty),
                None => match LibraryName::find(word) {
                    Some(name) => self.substitute(self.macro_body(name.first().text), options, out),
                    None => out.push_str(word),
                },
            },
        }
    }

    /// Chooses from `BY_SIZE(...)`, whose entries are for sizes of `T` that double up to 8 bytes.
    fn macro_body(self, text: &'static str) -> &'static str {
        let Some(list) = text.strip_prefix("BY_SIZE(").and_then(|rest| rest.strip_suffix(')'))
        else {
            return text;
        };
        let halvings = (8 / self.bindings.element.size_bytes()).ilog2() as usize;
        list.rsplit(", ").take(halvings + 1).last().expect("splitting gives at least one piece")
    }
}

/// Whether a word may be a template's variable, a macro or an option.
fn may_be_item(word: &str) -> bool {
    word.starts_with(|c: char| c == '_' || c.is_ascii_uppercase())
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !u8::try_from(c).is_ok_and(is_word_byte)).filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use strum::IntoEnumIterator;

    use super::*;

    fn source(name: &str, bindings: Bindings) -> String {
        let instance = LibraryName::find(name).unwrap().instance(bindings).unwrap();
        instance.source(MathOptions::default())
    }

    #[test]
    fn replaces_words_and_macros() {
        let upsample = source("upsample", Bindings::of(ScalarType::Short));
        let expected = "int upsample_of_short(short high, ushort low) \
                        { return ((int)high << 16) | low; }\n";
        assert_eq!(upsample, expected);
        let signbit = source("signbit", Bindings::of(ScalarType::Double));
        assert_eq!(signbit, "int signbit_of_double(double x) { return as_long(x) < 0; }\n");
    }

    #[test]
    fn no_item_hides_another() {
        for (position, item) in ITEMS.iter().enumerate() {
            let name = LibraryName::find(item.name).unwrap();
            let claims = |scalar| item.types.is_empty() || list_has(item.types, scalar);
            for scalar in ScalarType::iter().filter(|&scalar| claims(scalar)) {
                let found = name.instance(Bindings::of(scalar)).unwrap();
                assert_eq!(found.position, position, "'{}' is defined twice", item.name);
            }
            let alone = LibraryName(position..position + 1);
            assert_eq!(alone.deducing_parameter(), name.deducing_parameter(), "{}", item.name);
            assert_eq!(alone.kind(), name.kind(), "{}", item.name);
        }
    }
}
