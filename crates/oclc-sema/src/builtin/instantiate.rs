//! Parses and checks the library's items when they are first needed.

use std::collections::BTreeSet;
use std::rc::Rc;

use oclc_builtins::{Bindings, Instance, LibraryName, Overload};
use oclc_grammar::Snippet;
use oclc_grammar::ast::Ident;
use oclc_interface::{Feature, ScalarType};
use oclc_ir::Inline;
use oclc_source::{Span, Symbol};
use rustc_hash::FxHashMap;

use super::Operation;
use super::check::{base_type, call_node, first_space, without_pointer};
use super::printf::Printf;
use super::subnormal::SoftOperators;
use crate::check::Checker;
use crate::precompiled;
use crate::tree::{ExprId, FunctionId, VariableId};
use crate::types::{Qualified, Scalar, Space};

/// What one compile remembers about the library.
#[derive(Debug, Default)]
pub struct Library {
    /// By name, and by whether library code asked.
    pub(super) overloads: FxHashMap<(Symbol, bool), Rc<[Overload]>>,
    pub(super) divisions: FxHashMap<Scalar, FunctionId>,
    pub soft_operators: SoftOperators,
    pub(super) printfs: Vec<Printf>,
    /// The features that library code has asked about.
    pub asked_features: BTreeSet<Feature>,
    /// The instances that are only declared, because their IR is precompiled.
    declared: FxHashMap<Instance, FunctionId>,
    /// `None` for an instance that has errors.
    instances: FxHashMap<Instance, Option<LibraryItem>>,
    /// The instances being checked. Each was asked for by the one before it.
    open: Vec<Instance>,
}

/// An instance that has been checked.
#[derive(Clone, Copy, Debug)]
pub enum LibraryItem {
    Function(FunctionId),
    Table(VariableId),
    Typedef(Qualified),
}

/// The library function for some bindings, or `None` after an error.
///
/// Where there is no definition for `half`, this is the one for `float`. Its pointer parameter
/// is then private, so that the caller can round the result before it stores it.
pub fn function(
    checker: &mut Checker,
    name: &str,
    bindings: Bindings,
    span: Span,
) -> Option<FunctionId> {
    let instance = find(checker, name, bindings, span)?;
    let private =
        Bindings { space: Space::Private, second_space: Space::Private, ..instance.bindings };
    let declared = instance.with_bindings(private);
    if let Some(&known) = checker.library.declared.get(&declared) {
        return Some(known);
    }
    let Some(finished) = precompiled::find(checker.options, name, private) else {
        return instantiate_function(checker, instance);
    };
    let function = as_function(check_text(checker, declared, &declared.prototype(), &[], &[])?);
    checker.program.functions[function].precompiled = Some(finished.ir);
    checker.library.declared.insert(declared, function);
    Some(function)
}

/// Whether the code being checked is a part of the library that a constant condition skips.
/// Nothing is instantiated for it, so that options that are off cost no time.
pub fn is_skipped(checker: &Checker) -> bool {
    checker.in_library && checker.is_dead()
}

fn find(checker: &mut Checker, name: &str, bindings: Bindings, span: Span) -> Option<Instance> {
    let items = LibraryName::find(name);
    let in_float = Bindings { element: ScalarType::Float, space: Space::Private, ..bindings };
    let instance = items.and_then(|items| match items.instance(bindings) {
        None if bindings.element == ScalarType::Half => items.instance(in_float),
        found => found,
    });
    if instance.is_none() {
        checker.error(span, format!("the library has no '{name}' for '{}'", bindings.element));
    }
    instance
}

fn instantiate_function(checker: &mut Checker, instance: Instance) -> Option<FunctionId> {
    instantiate(checker, instance).map(as_function)
}

fn as_function(item: LibraryItem) -> FunctionId {
    match item {
        LibraryItem::Function(function) => function,
        _ => panic!("the library calls {item:?}, which is not a function"),
    }
}

/// Checks library code's call of a function that is not in the table.
pub fn check_helper_call(
    checker: &mut Checker,
    name: Ident,
    arguments: &[ExprId],
    span: Span,
) -> ExprId {
    let text = checker.name(name.symbol).to_owned();
    let caller = checker.library.open.last().expect("only the library sees its helpers");
    let mut bindings = Bindings { space: first_space(checker, arguments), ..caller.bindings };
    let position = LibraryName::find(&text).and_then(|items| items.deducing_parameter());
    if let Some(&argument) = position.and_then(|position| arguments.get(position)) {
        let ty = without_pointer(checker, argument);
        let element = ty.lane().and_then(Scalar::host_type).unwrap_or(bindings.element);
        bindings = Bindings { element, width: ty.lanes(), ..bindings };
    }
    let Some(instance) = find(checker, &text, bindings, span) else {
        return checker.erroneous(span);
    };
    if let Some(result) = instance.number_result().filter(|_| is_skipped(checker)) {
        return call_node(checker, Operation::Nothing, [].into(), base_type(result), span);
    }
    match instantiate_function(checker, instance) {
        Some(function) => checker.call_function(function, name, arguments, span),
        None => checker.erroneous(span),
    }
}

fn instantiate(checker: &mut Checker, instance: Instance) -> Option<LibraryItem> {
    if let Some(&known) = checker.library.instances.get(&instance) {
        return known;
    }
    let name = instance.name();
    assert!(!checker.library.open.contains(&instance), "the library's '{name}' is recursive");
    checker.library.open.push(instance);
    let item = parse_and_check(checker, instance);
    checker.library.open.pop();

    if let Some(LibraryItem::Function(function)) = item {
        let function = &mut checker.program.functions[function];
        function.name = checker.context.names.intern(&instance.unique_name());
        if instance.is_noinline() {
            function.inline = Inline::Never;
        }
    }
    checker.library.instances.insert(instance, item);
    item
}

fn parse_and_check(checker: &mut Checker, instance: Instance) -> Option<LibraryItem> {
    let mut scope = Vec::new();
    let mut type_names = Vec::new();
    for object in instance.typedefs_and_tables() {
        let item = instantiate(checker, object)?;
        if matches!(item, LibraryItem::Typedef(_)) {
            type_names.push(object.name());
        }
        scope.push((checker.context.names.intern(object.name()), item));
    }

    let text = instance.source(checker.options.math());
    check_text(checker, instance, &text, &type_names, &scope)
}

fn check_text(
    checker: &mut Checker,
    instance: Instance,
    text: &str,
    type_names: &[&str],
    scope: &[(Symbol, LibraryItem)],
) -> Option<LibraryItem> {
    let name = instance.declared_name();
    let snippet = Snippet { name: &format!("<builtin {name}>"), text, type_names, defines: &[] };
    let unit = oclc_grammar::parse_snippet(checker.context, &snippet)?;
    let name = checker.context.names.intern(&name);
    checker.check_library(&unit, scope, name)
}
