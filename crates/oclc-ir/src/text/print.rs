//! Prints a module. Values and labels are numbered in order of appearance.

use std::fmt::{self, Write};
use std::hash::Hash;

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use crate::*;

impl fmt::Display for Module {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let names = Names {
            functions: unique_names(self.functions.values().map(|func| &func.name)).collect(),
            globals: unique_names(self.globals.values().map(|global| &global.name)).collect(),
        };
        for (id, global) in &self.globals {
            print_global(out, &names, id, global)?;
        }
        for (id, func) in &self.functions {
            if id.as_u32() > 0 || !self.globals.is_empty() {
                writeln!(out)?;
            }
            let (values, labels) = Default::default();
            Printer { out, names: &names, func, values, labels }.function(id)?;
        }
        for format in &self.printf_formats {
            let json = serde_json::to_string(format).map_err(|_| fmt::Error)?;
            writeln!(out, "\nprintf `{json}")?;
        }
        for kernel in &self.kernels {
            let signature = serde_json::to_string(&kernel.signature).map_err(|_| fmt::Error)?;
            writeln!(out, "\nkernel @{} `{signature}", names.functions[kernel.function])?;
        }
        Ok(())
    }
}

struct Names {
    functions: PrimaryMap<FuncId, String>,
    globals: PrimaryMap<Global, String>,
}

fn unique_names<'a>(names: impl Iterator<Item = &'a String>) -> impl Iterator<Item = String> {
    let mut uses = FxHashMap::<String, u32>::default();
    names.map(move |name| {
        let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let count = uses.entry(name.clone()).or_default();
        *count += 1;
        if *count == 1 { name } else { format!("{name}.{count}") }
    })
}

fn print_global(out: &mut dyn Write, names: &Names, id: Global, data: &GlobalData) -> fmt::Result {
    let GlobalData { space, size_bytes, align_bytes, .. } = data;
    write!(out, "global &{} {space} size {size_bytes} align {align_bytes}", names.globals[id])?;
    if !data.bytes.is_empty() {
        write!(out, " bytes \"{}\"", hex::encode(&data.bytes))?;
    }
    for Relocation { offset_bytes, target, addend_bytes } in &data.relocations {
        write!(out, " reloc {offset_bytes} &{} {addend_bytes}", names.globals[*target])?;
    }
    writeln!(out)
}

fn number<K: Hash + Eq>(numbers: &mut FxHashMap<K, usize>, key: K) -> usize {
    let next = numbers.len();
    *numbers.entry(key).or_insert(next)
}

fn attributes(op: Op) -> Option<String> {
    Some(match op {
        Op::Load(access) | Op::Store(access) => {
            let volatile = if access.volatile { " volatile" } else { "" };
            let invariant = if access.invariant { " invariant" } else { "" };
            format!("{}{volatile}{invariant}", access.align_bytes)
        }
        Op::Atomic(Atomic { op, order, scope }) => format!("{op} {order} {scope}"),
        Op::Barrier(scope) | Op::SubgroupBarrier(scope) => scope.to_string(),
        Op::Subgroup(mut subgroup) => {
            let name: &str = subgroup.into();
            subgroup.combine_mut().map_or(name.to_owned(), |how| format!("{name} {how}"))
        }
        Op::PointsInto(space) => space.to_string(),
        Op::Image(field) => field.to_string(),
        Op::System(buffer) => buffer.to_string(),
        Op::Fence(order, scope) => format!("{order} {scope}"),
        Op::Query(query) => query.to_string(),
        Op::Extract(lane) => lane.to_string(),
        Op::Argument { index, distinct } => {
            format!("{index}{}", if distinct { " distinct" } else { "" })
        }
        Op::Input(number) | Op::AtMost(number) => number.to_string(),
        Op::Element(Array { id, alias_group }) => format!("{id} {alias_group}"),
        _ => return None,
    })
}

fn constant(ty: Type, bits: u64) -> String {
    match ty {
        Type::BOOL => (bits != 0).to_string(),
        _ if !ty.is_float() => format!("{}:{ty}", ty.signed(bits)),
        _ if !ty.float_value(bits).is_finite() => format!("{bits:#x}:{ty}"),
        Type::F32 => format!("{:?}:{ty}", f32::from_bits(bits as u32)),
        _ => format!("{:?}:{ty}", ty.float_value(bits)),
    }
}

struct Printer<'a> {
    out: &'a mut dyn Write,
    names: &'a Names,
    func: &'a Function,
    values: FxHashMap<Value, usize>,
    labels: FxHashMap<Label, usize>,
}

impl Printer<'_> {
    fn function(&mut self, id: FuncId) -> fmt::Result {
        let func = self.func;
        let params = self.definitions(&func.params);
        write!(self.out, "func @{}({params})", self.names.functions[id])?;
        if !func.results.is_empty() {
            let types: Vec<String> = func.results.iter().map(Type::to_string).collect();
            write!(self.out, " -> ({})", types.join(", "))?;
        }
        if func.inline != Inline::Auto {
            write!(self.out, " inline {}", func.inline)?;
        }
        for index in &func.specialized_params {
            write!(self.out, " specialize {index}")?;
        }
        writeln!(self.out, " {{")?;
        for (slot, data) in func.slots.iter().filter(|(_, data)| data.size_bytes > 0) {
            writeln!(
                self.out,
                "  slot {slot} size {} align {}",
                data.size_bytes, data.align_bytes
            )?;
        }
        self.region(&func.body, "  ")?;
        writeln!(self.out, "}}")
    }

    fn region(&mut self, region: &Region, indent: &str) -> fmt::Result {
        for stmt in &region.stmts {
            write!(self.out, "{indent}")?;
            self.stmt(stmt, indent)?;
            writeln!(self.out)?;
        }
        let target = match region.exit.target {
            Target::Break(label) => format!("break ^{}", number(&mut self.labels, label)),
            Target::Continue(label) => format!("continue ^{}", number(&mut self.labels, label)),
            Target::Return => "return".to_owned(),
            Target::Goto(mark) => format!("goto #{}", mark.as_u32()),
            Target::Unreachable => "unreachable".to_owned(),
        };
        let args = self.operands(&region.exit.args);
        writeln!(self.out, "{indent}{target}({args})")
    }

    fn stmt(&mut self, stmt: &Stmt, indent: &str) -> fmt::Result {
        if stmt.results().iter().any(|&result| self.func.ty(result) != Type::Void) {
            let results = self.definitions(stmt.results());
            write!(self.out, "{results} = ")?;
        }
        match stmt {
            Stmt::Inst(value) => {
                let Inst { op, args } = self.func.inst(*value);
                let attributes = attributes(*op).map(|text| format!("[{text}]"));
                let args = self.operands(args);
                write!(self.out, "{}{}({args})", op.name(), attributes.unwrap_or_default())
            }
            Stmt::Call(call) => {
                let args = self.operands(&call.args);
                write!(self.out, "call @{}({args})", self.names.functions[call.callee])
            }
            Stmt::Construct(construct) => self.construct(construct, indent),
            Stmt::Mark(mark) => write!(self.out, "mark #{}", mark.as_u32()),
        }
    }

    fn construct(&mut self, construct: &Construct, indent: &str) -> fmt::Result {
        let label = number(&mut self.labels, construct.label);
        let operands = self.operands(construct.kind.operands());
        match &construct.kind {
            Kind::Block => write!(self.out, "block ^{label}")?,
            Kind::If(_) => write!(self.out, "if ^{label}({operands})")?,
            Kind::Switch { .. } => write!(self.out, "switch ^{label}({operands})")?,
            Kind::Loop { params, unroll, .. } => {
                let params = self.definitions(params);
                write!(self.out, "loop ^{label}({params}) = ({operands})")?;
                match unroll {
                    Unroll::Auto => {}
                    Unroll::Never => write!(self.out, " unroll never")?,
                    Unroll::Full => write!(self.out, " unroll full")?,
                    Unroll::Remainder => write!(self.out, " unroll remainder")?,
                    Unroll::By(factor) => write!(self.out, " unroll {factor}")?,
                }
            }
        }
        for (index, arm) in construct.arms.iter().enumerate() {
            if index > 0 {
                write!(self.out, " else")?;
            }
            if let Kind::Switch { cases, .. } = &construct.kind {
                for case in cases.iter().filter(|case| case.arm == index) {
                    write!(self.out, " case {}", case.bits)?;
                }
            }
            writeln!(self.out, " {{")?;
            self.region(arm, &format!("{indent}  "))?;
            write!(self.out, "{indent}}}")?;
        }
        Ok(())
    }

    fn definitions(&mut self, values: &[Value]) -> String {
        let define = |&value| format!("{}: {}", self.operand(value), self.func.ty(value));
        values.iter().map(define).collect::<Vec<_>>().join(", ")
    }

    fn operands(&mut self, values: &[Value]) -> String {
        values.iter().map(|&value| self.operand(value)).collect::<Vec<_>>().join(", ")
    }

    fn operand(&mut self, value: Value) -> String {
        let ty = self.func.ty(value);
        match self.func.as_leaf(value) {
            None => format!("%{}", number(&mut self.values, value)),
            Some(Leaf::Constant(bits)) => constant(ty, bits),
            Some(Leaf::Undefined) => format!("undef:{ty}"),
            Some(Leaf::Slot(slot)) => slot.to_string(),
            Some(Leaf::Global(global)) => format!("&{}", self.names.globals[global]),
        }
    }
}
