//! Writes one function: its signature, its calls and its control flow.

use cranelift_entity::SecondaryMap;
use oclc_ir::{Call, Construct, Exit, Function, Kind, Leaf, Location, Region, Stmt};
use oclc_ir::{MAX_CASES, Target, Type, Unroll, Value};
use rspirv::dr::{self, Instruction, Operand};
use rustc_hash::FxHashMap;
use spirv::{FunctionControl, LoopControl, Op, SelectionControl, Word};

use super::declarations::{Declarations, ids, literal};
use super::limits::{MAX_BRANCHES, MAX_PARAMETERS};
use super::variables::Variables;

/// The block that an exit target stands for, and the branches to it so far.
struct Junction {
    label: Word,
    /// The block that each branch comes from, with its arguments.
    incoming: Vec<(Word, Vec<Word>)>,
}

pub struct FunctionWriter<'a, 'r, 'k> {
    pub out: &'a mut Declarations<'r>,
    pub variables: &'a mut Variables<'k>,
    pub func: &'a Function,
    /// The variables of the function's own arenas, by array id.
    pub locals: Vec<(u32, Instruction)>,
    function_ids: &'a [Word],
    values: SecondaryMap<Value, Word>,
    blocks: Vec<dr::Block>,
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
    ) {
        out.location = func.location;
        out.name(id, &func.name);
        let (locals, values, blocks, junctions, line) = Default::default();
        let mut writer = FunctionWriter {
            out,
            variables,
            func,
            locals,
            function_ids,
            values,
            blocks,
            junctions,
            line,
        };

        let parameters = writer.enter();
        writer.region(&func.body);

        let FunctionWriter { out, locals, mut blocks, .. } = writer;
        blocks[0].instructions.splice(0..0, locals.into_iter().map(|local| local.1));
        let result = result_type(out, &func.results);
        add_function(out, id, result, parameters, blocks);
    }

    pub fn write_empty(out: &mut Declarations, id: Word) {
        let label = Some(Instruction::new(Op::Label, None, Some(out.new_id()), Vec::new()));
        let instructions = vec![Instruction::new(Op::Return, None, None, Vec::new())];
        let void = out.ty(Type::Void);
        add_function(out, id, void, Vec::new(), vec![dr::Block { label, instructions }]);
    }

    /// Starts the first block, and returns the declarations of the parameters.
    fn enter(&mut self) -> Vec<Instruction> {
        let params = &self.func.params;
        let bundle = self.bundle_type(params);
        let mut declarations = Vec::new();
        let mut declare = |out: &mut Declarations, ty| {
            let id = out.new_id();
            declarations.push(Instruction::new(Op::FunctionParameter, Some(ty), Some(id), vec![]));
            id
        };
        let bundle = bundle.map(|ty| declare(self.out, ty));
        for &param in params.iter().filter(|_| bundle.is_none()) {
            let ty = self.out.ty(self.func.ty(param));
            self.values[param] = declare(self.out, ty);
        }
        let entry = self.out.new_id();
        self.begin_block(entry);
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

    pub fn values(&mut self, values: &[Value]) -> Vec<Word> {
        values.iter().map(|&value| self.value(value)).collect()
    }

    /// Appends an instruction with a result.
    pub fn compute(&mut self, op: Op, ty: Word, operands: Vec<Operand>) -> Word {
        let id = self.out.new_id();
        self.append(Instruction::new(op, Some(ty), Some(id), operands));
        id
    }

    /// Appends an instruction without a result.
    pub fn perform(&mut self, op: Op, operands: Vec<Operand>) {
        self.append(Instruction::new(op, None, None, operands));
    }

    fn append(&mut self, instruction: Instruction) {
        self.blocks.last_mut().expect("a block is open").instructions.push(instruction);
    }

    fn begin_block(&mut self, label: Word) {
        let label = Some(Instruction::new(Op::Label, None, Some(label), Vec::new()));
        self.blocks.push(dr::Block { label, instructions: Vec::new() });
        self.line = Location::NONE;
    }

    fn current_label(&self) -> Word {
        self.blocks.last().and_then(dr::Block::label_id).expect("a block is open")
    }

    fn locate(&mut self, location: Location) {
        if location == Location::NONE || location == self.line {
            return;
        }
        (self.line, self.out.location) = (location, location);
        if let Some(source) = self.out.request.source_lines.and_then(|resolve| resolve(location)) {
            let file = Operand::IdRef(self.out.file_name(source.file));
            self.perform(Op::Line, vec![file, source.line.into(), source.column.into()]);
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
                        return self.perform(Op::Unreachable, Vec::new());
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
        let mut operands = ids(&self.values(&call.args));
        if let Some(bundle) = self.bundle_type(&call.args) {
            operands = ids(&[self.compute(Op::CompositeConstruct, bundle, operands)]);
        }
        operands.insert(0, Operand::IdRef(self.function_ids[call.callee.as_u32() as usize]));
        let ty = result_type(self.out, &types);
        let returned = self.compute(Op::FunctionCall, ty, operands);
        match call.results[..] {
            [result] => self.define(result, returned),
            _ => self.define_members(&call.results, returned),
        }
    }

    pub fn extract(&mut self, ty: Type, composite: Word, index: u32) -> Word {
        let ty = self.out.ty(ty);
        self.compute(Op::CompositeExtract, ty, vec![Operand::IdRef(composite), index.into()])
    }

    fn exit(&mut self, exit: &Exit) {
        let args = self.values(&exit.args);
        match (exit.target, &args[..]) {
            (Target::Return, []) => self.perform(Op::Return, Vec::new()),
            (Target::Return, [_]) => self.perform(Op::ReturnValue, ids(&args)),
            (Target::Return, _) => {
                let ty = result_type(self.out, &self.func.results);
                let members = self.compute(Op::CompositeConstruct, ty, ids(&args));
                self.perform(Op::ReturnValue, ids(&[members]));
            }
            (Target::Unreachable, _) => self.perform(Op::Unreachable, Vec::new()),
            (target, _) => {
                let label = self.arrive(target, args);
                self.perform(Op::Branch, ids(&[label]));
            }
        }
    }

    /// Records a branch from the current block, and returns where it goes.
    fn arrive(&mut self, target: Target, args: Vec<Word>) -> Word {
        let from = self.current_label();
        let junction = self.junctions.get_mut(&target).expect("an exit names a construct");
        junction.incoming.push((from, args));
        junction.label
    }

    fn open_junction(&mut self, target: Target) -> Word {
        let label = self.out.new_id();
        self.junctions.insert(target, Junction { label, incoming: Vec::new() });
        label
    }

    /// Starts the block of an exit target, and returns the merged arguments for the receivers.
    /// Returns `None` if nothing branches there.
    fn close_junction(&mut self, target: Target, receivers: &[Value]) -> Option<Vec<Word>> {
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
            self.compute(Op::Phi, ty, pairs.map(Operand::IdRef).collect())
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
        let mut labels: Vec<Word> = arms.iter().map(|_| self.out.new_id()).collect();
        let last = arms.len() - 1;
        let (op, operands) = match &construct.kind {
            Kind::If(condition) => {
                // An empty arm needs no block of its own.
                let own = Target::Break(construct.label);
                let is_empty = |arm: &Region| arm.stmts.is_empty() && arm.exit.target == own;
                if let Some(empty) = arms.iter().position(is_empty) {
                    let args = self.values(&arms[empty].exit.args);
                    labels[empty] = self.arrive(own, args);
                }
                (Op::BranchConditional, ids(&[self.value(*condition), labels[0], labels[1]]))
            }
            Kind::Switch { selector, cases } => {
                let mut operands = ids(&[self.value(*selector), labels[last]]);
                let ty = self.func.ty(*selector);
                for case in cases.iter().filter(|case| case.arm != last) {
                    operands.extend([literal(ty, case.bits), Operand::IdRef(labels[case.arm])]);
                }
                self.out.limit(operands.len() / 2 - 1, MAX_CASES, "cases in a switch");
                (Op::Switch, operands)
            }
            _ => (Op::Switch, ids(&[self.out.word(0), labels[last]])),
        };
        let targets: Vec<Word> = operands.iter().filter_map(Operand::id_ref_any).collect();
        self.perform(
            Op::SelectionMerge,
            vec![Operand::IdRef(merge), SelectionControl::NONE.into()],
        );
        self.perform(op, operands);
        for (arm, label) in arms.iter().zip(labels) {
            if label != merge && targets.contains(&label) {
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
        let (before, initial) = (self.current_label(), self.values(initial));
        let (header, body) = (self.out.new_id(), self.out.new_id());
        let again = Target::Continue(construct.label);
        let latch = self.open_junction(again);
        self.perform(Op::Branch, ids(&[header]));

        self.begin_block(header);
        let header_index = self.blocks.len() - 1;
        for (&param, &first) in params.iter().zip(&initial) {
            let ty = self.out.ty(self.func.ty(param));
            let phi = self.compute(Op::Phi, ty, ids(&[first, before]));
            self.define(param, phi);
        }
        let control = if matches!(unroll, Unroll::Never | Unroll::Remainder) {
            LoopControl::DONT_UNROLL
        } else {
            LoopControl::NONE
        };
        self.perform(
            Op::LoopMerge,
            vec![Operand::IdRef(merge), Operand::IdRef(latch), control.into()],
        );
        self.perform(Op::Branch, ids(&[body]));

        self.begin_block(body);
        self.region(&construct.arms[0]);
        let next = self.close_junction(again, params).unwrap_or(initial);
        self.perform(Op::Branch, ids(&[header]));
        for (phi, next) in self.blocks[header_index].instructions.iter_mut().zip(next) {
            phi.operands.extend(ids(&[next, latch]));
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

fn add_function(
    out: &mut Declarations,
    id: Word,
    result: Word,
    parameters: Vec<Instruction>,
    blocks: Vec<dr::Block>,
) {
    let types = std::iter::once(result).chain(parameters.iter().filter_map(|p| p.result_type));
    let ty = out.declare_once(Op::TypeFunction, None, types.map(Operand::IdRef).collect());
    let operands = vec![FunctionControl::NONE.into(), Operand::IdRef(ty)];
    out.module.functions.push(dr::Function {
        def: Some(Instruction::new(Op::Function, Some(result), Some(id), operands)),
        end: Some(Instruction::new(Op::FunctionEnd, None, None, Vec::new())),
        parameters,
        blocks,
    });
}
