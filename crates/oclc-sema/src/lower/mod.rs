//! Lowers the typed tree to the IR.
//!
//! Requires: the program has no errors.
//! Ensures: the module holds the kernels and exactly the functions and globals that they reach.
//!
//! A scalar or vector is one IR value per lane, and a `bool` is an IR `Bool`. An aggregate is
//! always in memory. It is passed as a private pointer to the caller's copy, and returned through
//! a private pointer that comes before the other parameters.

mod aggregate;
mod arithmetic;
mod expression;
mod global;
mod import;
mod place;
mod statement;
mod surplus;
mod switch;

use oclc_ir::{self as ir, Builder, FuncId, Location, Mark, Module, Value, Values};
use oclc_source::{Context, Interner, Loc, Span};
use rustc_hash::FxHashMap;

use crate::builtin::Library;
use crate::link::Unit;
use crate::tree::{Definition, Function, FunctionId, LabelId, Program, Variable, VariableId};
use crate::types::{Space, Type};
use crate::{Options, limits};
pub use import::Importer;
pub use place::Memory;
use place::Place;
use surplus::DIRECT_LANES;

/// Lowers one function after another into a module.
pub struct Lowering<'a> {
    pub program: &'a Program,
    /// This and the next belong to the unit of the current function.
    pub options: &'a Options,
    pub library: &'a Library,
    /// Builds the current function.
    pub builder: Builder,
    pub module: Module,
    names: &'a Interner,
    functions: FxHashMap<FunctionId, FuncId>,
    globals: FxHashMap<VariableId, ir::Global>,
    /// What has an id in the module but no contents yet.
    pending_functions: Vec<FunctionId>,
    pending_globals: Vec<VariableId>,
    /// One for each unit.
    importers: Vec<Importer>,
    /// Towards [`limits::INSTRUCTIONS`], without the values of the current function.
    spent: usize,
    frame: Frame,
}

/// The state of the current function.
#[derive(Default)]
struct Frame {
    variables: FxHashMap<VariableId, Place>,
    marks: FxHashMap<LabelId, Mark>,
    /// Where a record result goes.
    result: Option<Memory>,
    break_target: ir::Target,
    continue_target: ir::Target,
    /// The targets of the enclosing updates, each with its old value once that is read.
    updates: Vec<(Place, Values)>,
    /// How many lanes of its arguments have come through memory.
    surplus_lanes: usize,
    is_kernel: bool,
    has_goto: bool,
    in_library: bool,
}

/// The first functions of the module are `roots`. Gives `None` if the program passes a limit.
pub fn lower_program(
    program: &Program,
    context: &mut Context,
    units: &[Unit],
    roots: &[FunctionId],
) -> Option<Module> {
    let Some(Unit { options, library, .. }) = units.first() else { return Some(Module::default()) };
    let Context { names, diagnostics, .. } = context;
    let mut lowering = Lowering {
        program,
        options,
        library,
        builder: Builder::new(ir::Function::default()),
        names,
        module: Module::default(),
        functions: FxHashMap::default(),
        globals: FxHashMap::default(),
        pending_functions: Vec::new(),
        pending_globals: Vec::new(),
        importers: units.iter().map(|_| Importer::default()).collect(),
        spent: 0,
        frame: Frame::default(),
    };
    roots.iter().for_each(|&root| _ = lowering.function_id(root));
    for (kernel, signature) in &program.kernels {
        let function = lowering.function_id(*kernel);
        lowering.module.kernels.push(ir::Kernel { function, signature: signature.clone() });
    }
    while let Some(function) = lowering.pending_functions.pop() {
        let unit = &units[program.functions[function].unit];
        (lowering.options, lowering.library) = (&unit.options, &unit.library);
        let func = lowering.function(function);
        let (depth, place) = (func.body.depth(), Loc::from_raw(func.location.0));
        if depth > ir::MAX_NESTING {
            let problem = format!("control flow in '{}' is nested too deeply", func.name);
            diagnostics.stop_at_limit(place, &problem, ir::MAX_NESTING);
        } else if lowering.is_exhausted() {
            let problem = format!("with '{}', the program has too many instructions", func.name);
            diagnostics.stop_at_limit(place, &problem, limits::INSTRUCTIONS);
        }
        lowering.module.functions[lowering.functions[&function]] = func;
        if diagnostics.is_full() {
            drop_module(lowering.module);
            return None;
        }
    }
    while let Some(variable) = lowering.pending_globals.pop() {
        lowering.fill_global(variable);
    }
    Some(lowering.module)
}

/// Drops a module without recursion, so that a small stack is enough.
pub fn drop_module(mut module: Module) {
    let bodies = module.functions.values_mut().map(|func| std::mem::take(&mut func.body));
    let mut regions: Vec<_> = bodies.collect();
    while let Some(mut region) = regions.pop() {
        regions.extend(region.stmts.iter_mut().flat_map(ir::Stmt::arms_mut).map(std::mem::take));
    }
}

impl Lowering<'_> {
    /// Calls a function that returns no record. Arguments and results are lists of lanes.
    pub fn call(&mut self, function: FunctionId, arguments: &[Value]) -> Values {
        let function = self.program.defining_function(function);
        let callee = self.function_id(function);
        let result_types = self.result_types(function);
        if arguments.len() > DIRECT_LANES && !self.program.functions[function].is_kernel {
            let packed = self.pack_arguments(arguments);
            return self.builder.call(callee, &packed, &result_types);
        }
        self.builder.call(callee, arguments, &result_types)
    }

    /// The IR type of each lane of a value. `void` has none.
    pub fn lane_types(&self, ty: Type) -> Vec<ir::Type> {
        match self.program.types.ir_lane(ty) {
            ir::Type::Void => Vec::new(),
            lane => vec![lane; ty.lanes().into()],
        }
    }

    fn result_types(&self, function: FunctionId) -> Vec<ir::Type> {
        let result = self.program.types[self.program.functions[function].prototype].result;
        if result.is_aggregate() { Vec::new() } else { self.lane_types(result) }
    }

    fn function_id(&mut self, function: FunctionId) -> FuncId {
        let function = self.program.defining_function(function);
        *self.functions.entry(function).or_insert_with(|| {
            if let Function { precompiled: Some(text), unit, .. } = self.program.functions[function]
            {
                return self.importers[unit].import_text(&mut self.module, text);
            }
            self.pending_functions.push(function);
            self.module.functions.push(ir::Function::default())
        })
    }

    /// Whether the program has passed its limit. What is lowered from then on is thrown away.
    fn is_exhausted(&self) -> bool {
        self.spent + self.builder.values.len() > limits::INSTRUCTIONS
    }

    fn function(&mut self, id: FunctionId) -> ir::Function {
        let program = self.program;
        let function = &program.functions[id];
        let definition = function.definition.as_ref().expect("a called function is defined");
        let Definition { has_goto, in_library, .. } = *definition;
        self.frame =
            Frame { has_goto, in_library, is_kernel: function.is_kernel, ..Frame::default() };
        self.builder = Builder::new(ir::Function::new(&self.names[function.name]));
        self.locate(function.span);
        self.builder.func.location = self.builder.location;
        self.builder.inline = function.inline;
        self.builder.results = self.result_types(id);

        let result = program.types[function.prototype].result;
        if result.is_aggregate() {
            let pointer = self.builder.new_param(ir::Type::Ptr(Space::Private));
            self.frame.result = Some(self.memory_at(pointer, result.into()));
        }
        for &parameter in &definition.parameters {
            self.parameter(parameter);
        }
        self.statement(definition.body);

        let results = self.undefined_results();
        let builder = std::mem::replace(&mut self.builder, Builder::new(ir::Function::default()));
        self.spent += builder.values.len();
        builder.finish(&results)
    }

    fn parameter(&mut self, id: VariableId) {
        let Variable { ty, is_specialized, .. } = self.program.variables[id];
        let index = self.builder.params.len();
        if is_specialized && index < DIRECT_LANES {
            self.builder.specialized_params.push(index);
        }
        let lanes: Values =
            self.lane_types(ty.ty).into_iter().map(|lane| self.next_argument(lane)).collect();
        if ty.ty.is_aggregate() {
            let copy = self.memory_at(lanes[0], ty);
            self.frame.variables.insert(id, Place::Memory(copy));
        } else {
            self.bind_or_store(id, lanes);
        }
    }

    /// What a function gives when it ends without returning a value.
    fn undefined_results(&mut self) -> Values {
        let types = self.builder.results.clone();
        types.into_iter().map(|ty| self.builder.undefined(ty)).collect()
    }

    /// Gives the next instructions this place. Library code takes the place of its call instead.
    fn locate(&mut self, span: Span) {
        if !self.frame.in_library {
            self.builder.location = Location(span.start.raw());
        }
    }
}
