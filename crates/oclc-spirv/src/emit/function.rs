//! Writes one function: its signature, its calls and its control flow.

use cranelift_entity::SecondaryMap;
use oclc_ir::{Call, Construct, Exit, Function, Kind, Leaf, Location, Region, Stmt};
use oclc_ir::{MAX_CASES, Target, Type, Unroll, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::{FunctionControl, LoopControl, Op, SelectionControl, StorageClass, Word};

use super::code::{Code, literal_words};
use super::declarations::{Declarations, ids};
use super::limits::{MAX_BRANCHES, MAX_PARAMETERS};
use super::variables::Variables;

pub type Words = SmallVec<[Word; 6]>;

/// The block that an exit target stands for, and the branches to it so far.
struct Junction {
    label: Word,
    /// The block that each branch comes from, with its arguments.
    incoming: Vec<(Word, Words)>,
}

pub struct FunctionWriter<'a, 'r, 'k> {
    pub out: &'a mut Declarations<'r>,
    pub variables: &'a mut Variables<'k>,
    pub func: &'a Function,
    /// The variables of the function's own arenas, by array id.
    locals: FxHashMap<u32, Word>,
    local_declarations: Code,
    function_ids: &'a [Word],
    values: SecondaryMap<Value, Word>,
    /// What follows the declarations in the first block.
    body: Code,
    /// The label of the open block.
    label: Word,
    junctions: FxHashMap<Target, Junction>,
    /// The location of the last `OpLine` in this block.
    line: Location,
}

impl<'a, 'r, 'k> FunctionWriter<'a, 'r, 'k> {
    pub fn write(
        out: &'a mut Declarations<'r>,
        variables: &'a mut Variables<'k>,
        function_ids: &'a [Word],
        func: &'a Function,
        id: Word,
        code: &mut Code,
    ) {
        out.location = func.location;
        out.name(id, &func.name);
        let (locals, local_declarations, values, body, label, junctions, line) = Default::default();
        let mut writer = FunctionWriter {
            out,
            variables,
            func,
            locals,
            local_declarations,
            function_ids,
            values,
            body,
            label,
            junctions,
            line,
        };

        let parameters = writer.enter();
        let first_label = writer.label;
        writer.region(&func.body);

        let FunctionWriter { out, local_declarations, body, .. } = writer;
        begin_function(out, code, id, &func.results, &parameters);
        code.push(Op::Label, &[first_label], &[]);
        code.words.extend(local_declarations.words);
        code.words.extend(body.words);
        code.push(Op::FunctionEnd, &[], &[]);
    }

    pub fn write_empty(out: &mut Declarations, id: Word, code: &mut Code) {
        let label = out.new_id();
        begin_function(out, code, id, &[], &[]);
        code.push(Op::Label, &[label], &[]);
        code.push(Op::Return, &[], &[]);
        code.push(Op::FunctionEnd, &[], &[]);
    }

    /// Starts the first block, and returns the type and the id of each parameter.
    fn enter(&mut self) -> Vec<[Word; 2]> {
        let params = &self.func.params;
        let bundle = self.bundle_type(params);
        let mut declarations = Vec::new();
        let mut declare = |out: &mut Declarations, ty| {
            let id = out.new_id();
            declarations.push([ty, id]);
            id
        };
        let bundle = bundle.map(|ty| declare(self.out, ty));
        for &param in params.iter().filter(|_| bundle.is_none()) {
            let ty = self.out.ty(self.func.ty(param));
            self.values[param] = declare(self.out, ty);
        }
        self.label = self.out.new_id();
        if let Some(bundle) = bundle {
            self.define_members(params, bundle);
        }
        declarations
    }

    /// The struct in which arguments travel if there are more than a function can take.
    fn bundle_type(&mut self, args: &[Value]) -> Option<Word> {
        (args.len() > MAX_PARAMETERS).then(|| {
            let types: Vec<Type> = args.iter().map(|&arg| self.func.ty(arg)).collect();
            self.out.struct_type(&types)
        })
    }

    fn define_members(&mut self, values: &[Value], composite: Word) {
        for (index, &value) in (0..).zip(values) {
            let member = self.extract(self.func.ty(value), composite, index);
            self.define(value, member);
        }
    }

    pub fn define(&mut self, value: Value, id: Word) {
        self.values[value] = id;
    }

    pub fn value(&mut self, value: Value) -> Word {
        let ty = self.func.ty(value);
        match self.func.as_leaf(value) {
            None => self.values[value],
            Some(Leaf::Constant(bits)) => self.out.constant(ty, bits),
            // `OpUndef` may differ at each use, which ranges computed from it would not survive.
            Some(Leaf::Undefined) => self.out.constant(ty, 0),
            Some(Leaf::Slot(_) | Leaf::Global(_)) => panic!("pointers must be lowered first"),
        }
    }

    pub fn values(&mut self, values: &[Value]) -> Words {
        values.iter().map(|&value| self.value(value)).collect()
    }

    /// The function's own variable for an array.
    pub fn local(&mut self, array: u32, pointer_type: Word) -> Word {
        *self.locals.entry(array).or_insert_with(|| {
            let (id, class) = (self.out.new_id(), StorageClass::Function as Word);
            self.local_declarations.push(Op::Variable, &[pointer_type, id], &[class]);
            id
        })
    }

    /// Appends an instruction with a result.
    pub fn compute(&mut self, op: Op, ty: Word, operands: &[Word]) -> Word {
        let id = self.out.new_id();
        self.body.push(op, &[ty, id], operands);
        id
    }

    /// Appends an instruction without a result.
    pub fn perform(&mut self, op: Op, operands: &[Word]) {
        self.body.push(op, &[], operands);
    }

    fn begin_block(&mut self, label: Word) {
        self.body.push(Op::Label, &[label], &[]);
        (self.label, self.line) = (label, Location::NONE);
    }

    fn locate(&mut self, location: Location) {
        if location == Location::NONE || location == self.line {
            return;
        }
        (self.line, self.out.location) = (location, location);
        if let Some(source) = self.out.request.source_lines.and_then(|resolve| resolve(location)) {
            let file = self.out.file_name(source.file);
            self.perform(Op::Line, &[file, source.line, source.column]);
        }
    }

    fn region(&mut self, region: &Region) {
        for stmt in &region.stmts {
            match stmt {
                Stmt::Inst(value) => {
                    self.locate(self.func.values[*value].location);
                    self.inst(*value);
                }
                Stmt::Call(call) => self.call(call),
                Stmt::Construct(construct) => {
                    if !self.construct(construct) {
                        return self.perform(Op::Unreachable, &[]);
                    }
                }
                Stmt::Mark(_) => panic!("gotos must be removed first"),
            }
        }
        self.exit(&region.exit);
    }

    fn call(&mut self, call: &Call) {
        self.locate(call.location);
        let types: Vec<Type> = call.results.iter().map(|&result| self.func.ty(result)).collect();
        let mut operands = self.values(&call.args);
        if let Some(bundle) = self.bundle_type(&call.args) {
            operands =
                Words::from_slice(&[self.compute(Op::CompositeConstruct, bundle, &operands)]);
        }
        operands.insert(0, self.function_ids[call.callee.as_u32() as usize]);
        let ty = result_type(self.out, &types);
        let returned = self.compute(Op::FunctionCall, ty, &operands);
        match call.results[..] {
            [result] => self.define(result, returned),
            _ => self.define_members(&call.results, returned),
        }
    }

    pub fn extract(&mut self, ty: Type, composite: Word, index: u32) -> Word {
        let ty = self.out.ty(ty);
        self.compute(Op::CompositeExtract, ty, &[composite, index])
    }

    fn exit(&mut self, exit: &Exit) {
        let args = self.values(&exit.args);
        match (exit.target, &args[..]) {
            (Target::Return, []) => self.perform(Op::Return, &[]),
            (Target::Return, [_]) => self.perform(Op::ReturnValue, &args),
            (Target::Return, _) => {
                let ty = result_type(self.out, &self.func.results);
                let members = self.compute(Op::CompositeConstruct, ty, &args);
                self.perform(Op::ReturnValue, &[members]);
            }
            (Target::Unreachable, _) => self.perform(Op::Unreachable, &[]),
            (target, _) => {
                let label = self.arrive(target, args);
                self.perform(Op::Branch, &[label]);
            }
        }
    }

    /// Records a branch from the current block, and returns where it goes.
    fn arrive(&mut self, target: Target, args: Words) -> Word {
        let junction = self.junctions.get_mut(&target).expect("an exit names a construct");
        junction.incoming.push((self.label, args));
        junction.label
    }

    fn open_junction(&mut self, target: Target) -> Word {
        let label = self.out.new_id();
        self.junctions.insert(target, Junction { label, incoming: Vec::new() });
        label
    }

    /// Starts the block of an exit target, and returns the merged arguments for the receivers.
    /// Returns `None` if nothing branches there.
    fn close_junction(&mut self, target: Target, receivers: &[Value]) -> Option<Words> {
        let Junction { label, incoming } = self.junctions.remove(&target)?;
        self.begin_block(label);
        if let [(_, args)] = &incoming[..] {
            return Some(args.clone());
        }
        incoming.first()?;
        if !receivers.is_empty() {
            self.out.limit(incoming.len(), MAX_BRANCHES, "branches to one place");
        }
        let merge = |(index, &receiver)| {
            let pairs = incoming.iter().flat_map(|(from, args)| [args[index], *from]);
            let ty = self.out.ty(self.func.ty(receiver));
            self.compute(Op::Phi, ty, &pairs.collect::<Words>())
        };
        Some(receivers.iter().enumerate().map(merge).collect())
    }

    /// Returns whether control can get past the construct.
    fn construct(&mut self, construct: &Construct) -> bool {
        let end = Target::Break(construct.label);
        let merge = self.open_junction(end);
        match &construct.kind {
            Kind::Loop { params, initial, unroll } => {
                self.repetition(construct, merge, params, initial, *unroll);
            }
            _ => self.selection(construct, merge),
        }
        let Some(merged) = self.close_junction(end, &construct.results) else { return false };
        construct.results.iter().zip(merged).for_each(|(&result, id)| self.define(result, id));
        true
    }

    /// An `if`, a switch, or a block, which is a switch without cases.
    fn selection(&mut self, construct: &Construct, merge: Word) {
        let arms = &construct.arms;
        let mut labels: Words = arms.iter().map(|_| self.out.new_id()).collect();
        let last = arms.len() - 1;
        let mut is_reached = SmallVec::<[bool; 2]>::from_elem(false, arms.len());
        is_reached[last] = true;
        let (op, operands) = match &construct.kind {
            Kind::If(condition) => {
                // An empty arm needs no block of its own.
                let own = Target::Break(construct.label);
                let is_empty = |arm: &Region| arm.stmts.is_empty() && arm.exit.target == own;
                if let Some(empty) = arms.iter().position(is_empty) {
                    let args = self.values(&arms[empty].exit.args);
                    labels[empty] = self.arrive(own, args);
                }
                is_reached[0] = true;
                let operands = [self.value(*condition), labels[0], labels[1]];
                (Op::BranchConditional, Words::from_slice(&operands))
            }
            Kind::Switch { selector, cases } => {
                let mut operands = Words::from_slice(&[self.value(*selector), labels[last]]);
                let listed = cases.iter().filter(|case| case.arm != last);
                self.out.limit(listed.clone().count(), MAX_CASES, "cases in a switch");
                for case in listed {
                    operands.extend(literal_words(case.bits, self.func.ty(*selector).bits()));
                    operands.push(labels[case.arm]);
                    is_reached[case.arm] = true;
                }
                (Op::Switch, operands)
            }
            _ => (Op::Switch, Words::from_slice(&[self.out.word(0), labels[last]])),
        };
        self.perform(Op::SelectionMerge, &[merge, SelectionControl::NONE.bits()]);
        self.perform(op, &operands);
        for ((arm, label), is_reached) in arms.iter().zip(labels).zip(is_reached) {
            if label != merge && is_reached {
                self.begin_block(label);
                self.region(arm);
            }
        }
    }

    fn repetition(
        &mut self,
        construct: &Construct,
        merge: Word,
        params: &[Value],
        initial: &[Value],
        unroll: Unroll,
    ) {
        let (before, initial) = (self.label, self.values(initial));
        let (header, body) = (self.out.new_id(), self.out.new_id());
        let again = Target::Continue(construct.label);
        let latch = self.open_junction(again);
        self.perform(Op::Branch, &[header]);

        self.begin_block(header);
        // Where each phi's value from the latch goes, once that is known.
        let mut places = Vec::new();
        for (&param, &first) in params.iter().zip(&initial) {
            let ty = self.out.ty(self.func.ty(param));
            let phi = self.compute(Op::Phi, ty, &[first, before, first, latch]);
            places.push(self.body.words.len() - 2);
            self.define(param, phi);
        }
        let control = if matches!(unroll, Unroll::Never | Unroll::Remainder) {
            LoopControl::DONT_UNROLL
        } else {
            LoopControl::NONE
        };
        self.perform(Op::LoopMerge, &[merge, latch, control.bits()]);
        self.perform(Op::Branch, &[body]);

        self.begin_block(body);
        self.region(&construct.arms[0]);
        let next = self.close_junction(again, params).unwrap_or_default();
        self.perform(Op::Branch, &[header]);
        for (place, next) in places.into_iter().zip(next) {
            self.body.words[place] = next;
        }
    }
}

/// Several results travel in a struct.
fn result_type(out: &mut Declarations, results: &[Type]) -> Word {
    match results {
        [] => out.ty(Type::Void),
        [only] => out.ty(*only),
        _ => out.struct_type(results),
    }
}

fn begin_function(
    out: &mut Declarations,
    code: &mut Code,
    id: Word,
    results: &[Type],
    parameters: &[[Word; 2]],
) {
    let result = result_type(out, results);
    let types: Words =
        std::iter::once(result).chain(parameters.iter().map(|[ty, _]| *ty)).collect();
    let ty = out.declare_once(Op::TypeFunction, None, ids(&types));
    code.push(Op::Function, &[result, id], &[FunctionControl::NONE.bits(), ty]);
    parameters.iter().for_each(|parameter| code.push(Op::FunctionParameter, parameter, &[]));
}
