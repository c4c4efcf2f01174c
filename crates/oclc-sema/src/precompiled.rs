//! The math and image functions of the library, compiled to IR when oclc itself is built.
//!
//! Parsing, checking and optimising `sin` and its helpers takes longer than a whole small kernel.
//! A call uses the finished IR if that was made with the same math options, and with the same
//! answers to all that its source asks about the device. Any other call compiles the source.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use oclc_builtins::{Bindings, Implementation, MathOptions, Overload};
use oclc_grammar::ast::TranslationUnit;
use oclc_interface::{Feature, ScalarType};
use oclc_ir::{FuncId, Module, Space};
use oclc_source::{Context, Span};

use crate::Options;
use crate::builtin::{self, Library};
use crate::check::Checker;
use crate::link::{Symbols, Unit};
use crate::lower::{Importer, lower_program};
use crate::tree::Program;

/// One library function for one type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Precompiled<'a> {
    pub name: &'a str,
    pub element: ScalarType,
    pub width: u8,
    pub math: MathOptions,
    /// The features that its source asks about, and whether the device had each.
    pub answers: &'a [(Feature, bool)],
    /// A module whose last function it is. Its pointer parameters are private.
    pub ir: &'a str,
}

/// The finished function that can stand for an instance of the library, if there is one.
pub fn find(options: &Options, name: &str, bindings: Bindings) -> Option<Precompiled<'static>> {
    if bindings.conversion.is_some() {
        return None;
    }
    let math = options.math();
    let holds = |&(feature, had): &(Feature, bool)| options.features.contains(&feature) == had;
    options.precompiled.iter().copied().find(|it| {
        (it.element, it.width, it.math) == (bindings.element, bindings.width, math)
            && it.name == name
            && it.answers.iter().all(holds)
    })
}

/// Compiles each function for each set of options that makes a difference to it.
pub fn precompile(
    variants: &[Options],
    optimize: impl Fn(&mut Module, FuncId),
    mut take: impl FnMut(Precompiled),
) {
    for (name, element, width) in functions() {
        let mut done: Vec<(MathOptions, Vec<(Feature, bool)>)> = Vec::new();
        for options in variants {
            let answer = |feature| (feature, options.features.contains(&feature));
            let math = options.math();
            let holds = |answers: &[(Feature, bool)]| answers.iter().all(|&it| answer(it.0) == it);
            if done.iter().any(|earlier| earlier.0 == math && holds(&earlier.1)) {
                continue;
            }
            let bindings = Bindings { width, ..Bindings::of(element) };
            let (mut module, asked) = compile_alone(name, bindings, options);
            optimize(&mut module, FuncId::default());
            let mut reached = Module::default();
            Importer::default().import(&mut reached, module, FuncId::default());
            let answers: Vec<_> = asked.into_iter().map(answer).collect();
            take(Precompiled {
                name,
                element,
                width,
                math,
                answers: &answers,
                ir: &reached.to_string(),
            });
            done.push((math, answers));
        }
    }
}

/// The name, the type and the width of each definition to compile.
fn functions() -> IndexSet<(&'static str, ScalarType, u8)> {
    /// What later versions added is not math.
    const VERSION: u32 = 120;
    let definition = |overload: Overload| {
        let Overload { element, width, .. } = overload;
        let mut pointers = overload.params.iter().filter_map(|param| param.pointer);
        let is_math = matches!(element, ScalarType::Float | ScalarType::Double)
            && overload.needs.is_none()
            && pointers.all(|it| it.spaces.contains(&Space::Private));
        match overload.implementation {
            Implementation::EachLane(name) if is_math => Some((name, element, 1)),
            Implementation::Whole(name) if is_math => Some((name, element, width)),
            Implementation::Image(name) => {
                let channel = overload.suffixes.result.filter(|&it| it != ScalarType::Half)?;
                Some((name, channel, 1))
            }
            _ => None,
        }
    };
    let names = oclc_builtins::names(VERSION).into_iter().filter(|it| !it.starts_with("convert_"));
    let overloads = names.flat_map(|name| oclc_builtins::overloads(&name, VERSION, |_| true));
    let operators = builtin::operator_definitions().map(|(name, element)| (name, element, 1));
    overloads.filter_map(definition).chain(operators).collect()
}

/// A module whose first function is this one, and the features that its source asks about.
fn compile_alone(name: &str, bindings: Bindings, options: &Options) -> (Module, BTreeSet<Feature>) {
    let (mut context, mut program) = (Context::default(), Program::default());
    let (syntax, mut library) = (TranslationUnit::default(), Library::default());
    let mut checker = Checker::new(&syntax, &mut context, options, &mut program, &mut library);
    let root = builtin::library_function(&mut checker, name, bindings, Span::NONE);
    let root = root.filter(|_| !context.diagnostics.has_errors());
    let root = root.unwrap_or_else(|| panic!("'{name}' has errors: {:?}", context.diagnostics));

    let asked = std::mem::take(&mut library.asked_features);
    let unit = Unit { options: options.clone(), library, symbols: Symbols::default() };
    let module = lower_program(&program, &mut context, &[unit], &[root]);
    (module.expect("the library is within the limits"), asked)
}
