//! Parses what the printer prints, by recursive descent.

use std::str::FromStr;

use logos::Logos;
use rustc_hash::FxHashMap;

use crate::*;

#[derive(Debug, thiserror::Error)]
#[error("line {line}: expected {expected}, found `{found}`")]
pub struct ParseError {
    line: usize,
    expected: String,
    found: String,
}

type Result<T> = std::result::Result<T, ParseError>;

/// The parser tells tokens apart by their text, so the lexer only finds their ends.
#[derive(Logos)]
#[logos(skip r"\s+")]
#[logos(skip(r";[^\n]*", allow_greedy = true))]
enum Lexeme {
    #[regex(r"[%$^@&#]?[-A-Za-z0-9_.]+|->|[(){}\[\],:=]")]
    #[regex(r#""[0-9a-f]*""#)]
    #[regex(r"`[^\n]*", allow_greedy = true)]
    Token,
}

impl FromStr for Module {
    type Err = ParseError;

    fn from_str(source: &str) -> Result<Module> {
        let tokens = Lexeme::lexer(source).spanned().map(|(_, span)| (span.start, &source[span]));
        let mut parser = Parser { source, tokens: tokens.collect(), ..Parser::default() };
        parser.declare_items();
        parser.module()
    }
}

/// A name without its sigil, and without the number that the printer adds to make it unique.
fn plain_name(token: &str) -> String {
    token[1..].split('.').next().unwrap_or_default().to_owned()
}

#[derive(Default)]
struct Parser<'a> {
    source: &'a str,
    /// Each token with its byte offset.
    tokens: Vec<(usize, &'a str)>,
    next: usize,
    functions: FxHashMap<&'a str, FuncId>,
    globals: FxHashMap<&'a str, (Global, Space)>,
    func: Function,
    values: FxHashMap<&'a str, Value>,
    labels: FxHashMap<&'a str, Label>,
    marks: FxHashMap<&'a str, Mark>,
}

impl<'a> Parser<'a> {
    /// Numbers the functions and globals, which may be used before their definitions.
    fn declare_items(&mut self) {
        for window in self.tokens.windows(3) {
            let (keyword, name, after) = (window[0].1, window[1].1, window[2].1);
            if keyword == "func" && name.starts_with('@') {
                self.functions.insert(name, FuncId::from_u32(self.functions.len() as u32));
            } else if let ("global", true, Ok(space)) =
                (keyword, name.starts_with('&'), after.parse())
            {
                self.globals.insert(name, (Global::from_u32(self.globals.len() as u32), space));
            }
        }
    }

    fn module(&mut self) -> Result<Module> {
        let mut module = Module::default();
        while !self.peek().is_empty() {
            if self.eat("global") {
                module.globals.push(self.global()?);
            } else if self.eat("printf") {
                let json = |text: &str| serde_json::from_str(text.strip_prefix('`')?).ok();
                module.printf_formats.push(self.take("a format", json)?);
            } else if self.eat("kernel") {
                let function = self.function_name()?;
                let json = |text: &str| serde_json::from_str(text.strip_prefix('`')?).ok();
                let signature = self.take("a signature", json)?;
                module.kernels.push(Kernel { function, signature });
            } else {
                self.expect("func")?;
                module.functions.push(self.function()?);
            }
        }
        Ok(module)
    }

    fn global(&mut self) -> Result<GlobalData> {
        let name = plain_name(self.name('&')?);
        let space = self.word("an address space")?;
        let SlotData { size_bytes, align_bytes } = self.size_and_alignment()?;
        let mut bytes = Vec::new();
        if self.eat("bytes") {
            bytes = self.take("hex bytes", |text| hex::decode(text.trim_matches('"')).ok())?;
        }
        let mut relocations = Vec::new();
        while self.eat("reloc") {
            let offset_bytes = self.word("an offset")?;
            let (target, _) = self.global_name()?;
            let addend_bytes = self.word("an addend")?;
            relocations.push(Relocation { offset_bytes, target, addend_bytes });
        }
        Ok(GlobalData { name, space, size_bytes, align_bytes, bytes, relocations })
    }

    fn size_and_alignment(&mut self) -> Result<SlotData> {
        self.expect("size")?;
        let size_bytes = self.word("a size")?;
        self.expect("align")?;
        Ok(SlotData { size_bytes, align_bytes: self.word("an alignment")? })
    }

    fn function(&mut self) -> Result<Function> {
        self.func = Function::new(plain_name(self.name('@')?));
        (self.values, self.labels, self.marks) = Default::default();
        self.func.params = self.list(Self::bound_value)?.into();
        if self.eat("->") {
            self.func.results = self.list(Self::ty)?;
        }
        if self.eat("inline") {
            self.func.inline = self.word("an inlining hint")?;
        }
        while self.eat("specialize") {
            let index = self.word("a parameter's index")?;
            self.func.specialized_params.push(index);
        }
        self.func.body = self.region()?;
        Ok(std::mem::take(&mut self.func))
    }

    fn region(&mut self) -> Result<Region> {
        self.expect("{")?;
        while self.eat("slot") {
            let name = self.name('$')?;
            let SlotData { size_bytes, align_bytes } = self.size_and_alignment()?;
            self.values.insert(name, self.func.new_slot(size_bytes, align_bytes));
        }
        let mut stmts = Vec::new();
        let target = loop {
            match self.exit_target()? {
                Some(target) => break target,
                None => stmts.push(self.stmt()?),
            }
        };
        let args = self.operands()?;
        self.expect("}")?;
        Ok(Region { stmts, exit: Exit { target, args } })
    }

    fn exit_target(&mut self) -> Result<Option<Target>> {
        Ok(Some(if self.eat("break") {
            Target::Break(self.label()?)
        } else if self.eat("continue") {
            Target::Continue(self.label()?)
        } else if self.eat("goto") {
            Target::Goto(self.mark()?)
        } else if self.eat("return") {
            Target::Return
        } else if self.eat("unreachable") {
            Target::Unreachable
        } else {
            return Ok(None);
        }))
    }

    fn stmt(&mut self) -> Result<Stmt> {
        let mut results = Values::new();
        while self.peek().starts_with('%') {
            results.push(self.bound_value()?);
            if !self.eat(",") {
                self.expect("=")?;
            }
        }
        if self.eat("mark") {
            return Ok(Stmt::Mark(self.mark()?));
        }
        if self.eat("call") {
            let (callee, args) = (self.function_name()?, self.operands()?);
            let location = Location::NONE;
            return Ok(Stmt::Call(Box::new(Call { callee, args, results, location })));
        }
        if matches!(self.peek(), "block" | "if" | "switch" | "loop") {
            return Ok(self.construct(results)?.into());
        }
        let inst = Inst { op: self.op()?, args: self.operands()? };
        let value = results.first().copied().unwrap_or_else(|| self.func.new_bound(Type::Void));
        self.func.values[value].def = Def::Inst(inst);
        Ok(Stmt::Inst(value))
    }

    fn construct(&mut self, results: Values) -> Result<Construct> {
        let keyword = self.take("a construct", Some)?;
        let label = self.label()?;
        let mut kind = match keyword {
            "block" => Kind::Block,
            "if" => Kind::If(self.only_operand()?),
            "switch" => Kind::Switch { selector: self.only_operand()?, cases: Vec::new() },
            _ => {
                let params = self.list(Self::bound_value)?.into();
                self.expect("=")?;
                Kind::Loop { params, initial: self.operands()?, unroll: self.unroll()? }
            }
        };
        let mut arms = Vec::new();
        while arms.is_empty() || self.eat("else") {
            while let Kind::Switch { cases, .. } = &mut kind
                && self.eat("case")
            {
                cases.push(Case { bits: self.word("a case value")?, arm: arms.len() });
            }
            arms.push(self.region()?);
        }
        Ok(Construct { label, kind, arms, results })
    }

    fn unroll(&mut self) -> Result<Unroll> {
        if !self.eat("unroll") {
            return Ok(Unroll::Auto);
        }
        self.take("an unrolling hint", |text| match text {
            "never" => Some(Unroll::Never),
            "remainder" => Some(Unroll::Remainder),
            "full" => Some(Unroll::Full),
            factor => factor.parse().ok().map(Unroll::By),
        })
    }

    fn op(&mut self) -> Result<Op> {
        let mut op = self.word("an operation")?;
        if !self.eat("[") {
            return Ok(op);
        }
        match &mut op {
            Op::Load(access) | Op::Store(access) => {
                access.align_bytes = self.word("an alignment")?;
                access.volatile = self.eat("volatile");
                access.invariant = self.eat("invariant");
            }
            Op::Atomic(atomic) => {
                atomic.op = self.word("an atomic operation")?;
                (atomic.order, atomic.scope) = (self.word("an order")?, self.word("a scope")?);
            }
            Op::Barrier(scope) | Op::SubgroupBarrier(scope) => *scope = self.word("a scope")?,
            Op::Subgroup(subgroup) => {
                *subgroup = self.word("a sub-group operation")?;
                if let Some(how) = subgroup.combine_mut() {
                    *how = self.word("a way to combine")?;
                }
            }
            Op::PointsInto(space) => *space = self.word("an address space")?,
            Op::Image(field) => *field = self.word("an image's field")?,
            Op::System(buffer) => *buffer = self.word("a system buffer")?,
            Op::Fence(order, scope) => {
                (*order, *scope) = (self.word("an order")?, self.word("a scope")?);
            }
            Op::Query(query) => *query = self.word("a query")?,
            Op::Extract(lane) => *lane = self.word("a lane")?,
            Op::Argument { index, distinct } => {
                (*index, *distinct) = (self.word("an index")?, self.eat("distinct"));
            }
            Op::Input(number) | Op::AtMost(number) => *number = self.word("a number")?,
            Op::Element(array) => {
                (array.id, array.alias_group) = (self.word("an id")?, self.word("a group")?);
            }
            _ => {}
        }
        self.expect("]")?;
        Ok(op)
    }

    fn bound_value(&mut self) -> Result<Value> {
        let name = self.name('%')?;
        self.expect(":")?;
        let ty = self.ty()?;
        let value = self.func.new_bound(ty);
        self.values.insert(name, value);
        Ok(value)
    }

    fn operands(&mut self) -> Result<Values> {
        Ok(self.list(Self::operand)?.into())
    }

    fn only_operand(&mut self) -> Result<Value> {
        self.expect("(")?;
        let value = self.operand()?;
        self.expect(")")?;
        Ok(value)
    }

    fn operand(&mut self) -> Result<Value> {
        let text = self.peek();
        if text.starts_with(['%', '$']) {
            let value = self.values.get(text).copied();
            return self.take("a defined value", |_| value);
        }
        if text.starts_with('&') {
            let (global, space) = self.global_name()?;
            return Ok(self.func.global_address(global, space));
        }
        self.next += 1;
        if let Ok(truth) = text.parse() {
            return Ok(self.func.boolean(truth));
        }
        self.expect(":")?;
        let ty = self.ty()?;
        if text == "undef" {
            return Ok(self.func.undefined(ty));
        }
        let bits = match text.strip_prefix("0x") {
            Some(hex) => u64::from_str_radix(hex, 16).ok(),
            None if ty == Type::F32 => text.parse().ok().map(|x: f32| x.to_bits().into()),
            None if ty.is_float() => text.parse().ok().map(|x| ty.float_bits(x)),
            None => text.parse().ok().map(|x: i128| x as u64),
        };
        let bits = bits.ok_or_else(|| self.error("a number before this"))?;
        Ok(self.func.constant(ty, bits))
    }

    fn ty(&mut self) -> Result<Type> {
        self.take("a type", |text| match text.split_once('x') {
            Some((scalar, lanes)) => Some(Type::Vector(scalar.parse().ok()?, lanes.parse().ok()?)),
            None => text.parse().map(Type::Scalar).or(text.parse().map(Type::Ptr)).ok(),
        })
    }

    fn label(&mut self) -> Result<Label> {
        let name = self.name('^')?;
        Ok(*self.labels.entry(name).or_insert_with(|| self.func.new_label()))
    }

    fn mark(&mut self) -> Result<Mark> {
        let name = self.name('#')?;
        Ok(*self.marks.entry(name).or_insert_with(|| self.func.new_mark()))
    }

    fn function_name(&mut self) -> Result<FuncId> {
        let function = self.functions.get(self.peek()).copied();
        self.take("a function", |_| function)
    }

    fn global_name(&mut self) -> Result<(Global, Space)> {
        let global = self.globals.get(self.peek()).copied();
        self.take("a global", |_| global)
    }

    /// Items in parentheses, with commas between them.
    fn list<T>(&mut self, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.expect("(")?;
        let mut items = Vec::new();
        while !self.eat(")") {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn name(&mut self, sigil: char) -> Result<&'a str> {
        if !self.peek().starts_with(sigil) {
            return Err(self.error(&format!("a name with `{sigil}`")));
        }
        self.take("a name", Some)
    }

    fn word<T: FromStr>(&mut self, expected: &str) -> Result<T> {
        self.take(expected, |text| text.parse().ok())
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.error(&format!("`{token}`"))) }
    }

    fn take<T>(&mut self, expected: &str, read: impl FnOnce(&'a str) -> Option<T>) -> Result<T> {
        let item = read(self.peek()).ok_or_else(|| self.error(expected))?;
        self.next += 1;
        Ok(item)
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.peek() == token;
        self.next += usize::from(found);
        found
    }

    /// The next token; empty at the end.
    fn peek(&self) -> &'a str {
        self.tokens.get(self.next).map_or("", |token| token.1)
    }

    fn error(&self, expected: &str) -> ParseError {
        let offset = self.tokens.get(self.next).map_or(self.source.len(), |token| token.0);
        let line = self.source[..offset].matches('\n').count() + 1;
        ParseError { line, expected: expected.to_owned(), found: self.peek().to_owned() }
    }
}
