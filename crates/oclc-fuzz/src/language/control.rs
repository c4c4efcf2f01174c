//! Branches, loops and jumps.

use super::function::{Function, Typed};
use super::memory::WINDOW_BYTES;
use super::palette::Feature;
use crate::draft::{removable, removable_line};
use crate::numeric::Numeric;

const MAX_NESTING: usize = 4;
const MAX_LOOP_NESTING: usize = 2;
/// With jumps back to so many labels, the compiler lays a function out flat.
const TANGLED_LABELS: usize = 9;

/// Where the next statement goes.
#[derive(Default)]
pub struct Flow {
    /// The loops round the statement.
    pub loops: usize,
    /// Those of them that a jump must not enter, because they might then not end.
    closed_loops: usize,
    switches: usize,
    /// The statements that the function may still get.
    budget: usize,
    /// The number of labels that the function will have, and that it has so far.
    labels: usize,
    placed_labels: usize,
    /// A barrier follows, which every work-item must reach.
    is_before_barrier: bool,
}

impl Function<'_> {
    /// About `count` statements, nested ones included.
    pub fn body(&mut self, count: usize) -> String {
        let is_tangled = self.has(Feature::Gotos) && self.dice.one_in(4);
        let least_labels = if is_tangled { TANGLED_LABELS } else { 1 };
        let labels = least_labels + self.dice.number(..5);
        let labels = if self.has(Feature::Gotos) { labels } else { 0 };
        self.flow = Flow { labels, ..Flow::default() };
        let mut text = self.statements(count);
        text.extend(std::iter::from_fn(|| self.label()));
        for label in (0..labels).filter(|_| is_tangled) {
            let jump = format!("if {} if (fuel-- > 0) goto label{label};", self.condition(1));
            text += &removable_line(&jump);
        }
        text
    }

    /// The same, without `goto` and `return`.
    pub fn before_barrier(&mut self, count: usize) -> String {
        self.flow = Flow { is_before_barrier: true, ..Flow::default() };
        self.statements(count)
    }

    fn statements(&mut self, count: usize) -> String {
        self.flow.budget = count;
        let mut text = String::new();
        while self.flow.budget > 0 {
            text += &self.statement(0);
        }
        text
    }

    fn block(&mut self, depth: usize) -> String {
        let mut text: String =
            (0..self.dice.number(1..=3)).map(|_| self.statement(depth + 1)).collect();
        if self.dice.one_in(8) {
            text.extend(self.jump().map(|jump| removable_line(&jump)));
        }
        text
    }

    fn statement(&mut self, depth: usize) -> String {
        self.flow.budget = self.flow.budget.saturating_sub(1);
        let label = self.dice.one_in(4).then(|| self.label()).flatten().unwrap_or_default();
        let may_nest = depth < MAX_NESTING && self.flow.budget > 0;
        let text = match self.dice.number(..16) {
            0 | 1 if may_nest => self.branch(depth),
            2..5 if may_nest && self.flow.loops < MAX_LOOP_NESTING => self.any_loop(depth),
            5 if may_nest && self.has(Feature::Switches) => self.switch(depth),
            6..9 => match self.jump() {
                Some(jump) => format!("if {} {jump}", self.condition(1)),
                None => self.simple_statement(),
            },
            _ => self.simple_statement(),
        };
        label + &removable_line(&text)
    }

    fn label(&mut self) -> Option<String> {
        let flow = &mut self.flow;
        (flow.closed_loops == 0 && flow.placed_labels < flow.labels).then(|| {
            flow.placed_labels += 1;
            removable_line(&format!("label{}:;", flow.placed_labels - 1))
        })
    }

    fn jump(&self) -> Option<String> {
        let flow = &self.flow;
        match self.dice.number(..8) {
            0 | 1 if flow.loops + flow.switches > 0 => Some("break;".to_owned()),
            2 | 3 if flow.loops > 0 => Some("continue;".to_owned()),
            _ if flow.is_before_barrier => None,
            4 if flow.loops > 0 => Some(self.return_statement()),
            _ if flow.labels > 0 => {
                let label = self.dice.number(..flow.labels);
                let guard = if label < flow.placed_labels { "if (fuel-- > 0) " } else { "" };
                Some(format!("{guard}goto label{label};"))
            }
            5 => Some(self.return_statement()),
            _ => None,
        }
    }

    fn branch(&mut self, depth: usize) -> String {
        let head = removable(&format!("if {} ", self.condition(2)));
        let mut text = format!("{head}{{\n{}}}", self.block(depth));
        if self.dice.one_in(2) {
            text += &removable(&format!(" else {{\n{}}}", self.block(depth)));
        }
        text
    }

    fn switch(&mut self, depth: usize) -> String {
        let Typed { text, ty } = self.scalar_variable();
        let first = if ty.is_signed() { -2 } else { 0 };
        let mut labels: Vec<_> =
            (first..first + 4).map(|value| format!("case {value}:;")).collect();
        labels.push("default:;".to_owned());
        let mut take_label = || labels.swap_remove(self.dice.number(..labels.len()));

        self.flow.switches += 1;
        let mut body = String::new();
        for _ in 0..self.dice.number(1..=2) {
            body += &format!("{}\n{}", take_label(), self.statement(depth + 1));
            body += self.dice.sometimes(2, "break;\n");
            if self.flow.loops < MAX_LOOP_NESTING && self.dice.one_in(4) {
                body += &self.counting_loop(depth, &removable_line(&take_label()));
                body += "\n";
            } else {
                body += &format!("{}\n{}", take_label(), self.block(depth));
            }
        }
        self.flow.switches -= 1;
        format!("switch ({text} % 4) {{\n{body}}}")
    }

    fn any_loop(&mut self, depth: usize) -> String {
        if !self.dice.one_in(3) {
            return self.counting_loop(depth, "");
        }
        self.flow.closed_loops += 1;
        let text = match self.dice.one_in(3) {
            true => self.pointer_loop(depth),
            false => self.unusual_loop(depth),
        };
        self.flow.closed_loops -= 1;
        text
    }

    fn loop_body(&mut self, depth: usize) -> String {
        self.flow.loops += 1;
        let body = self.block(depth);
        self.flow.loops -= 1;
        body
    }

    fn new_counter(&mut self) -> Typed {
        let ty = if self.dice.one_in(2) { Numeric::INT } else { self.scalar_type() };
        let counter = Typed { text: format!("i{}", self.counters.len()), ty };
        self.counters.push(counter.clone());
        counter
    }

    /// An `int` of at most 12, which may change while the loop runs.
    fn bound(&self) -> String {
        match self.dice.number(..4) {
            0 => format!("(int)({} & 3)", self.value(Numeric::UINT, 1)),
            1 => "(int)(seed % 13)".to_owned(),
            _ => self.dice.number(..6).to_string(),
        }
    }

    /// Counts up from zero, so it ends wherever it is entered. `entry` goes inside the body.
    fn counting_loop(&mut self, depth: usize, entry: &str) -> String {
        let bound = self.bound();
        let i = self.new_counter().text;
        let mut body = self.loop_body(depth);
        if !entry.is_empty() {
            body = format!("{body}{entry}{}", removable_line(&self.simple_statement()));
        }
        match self.dice.number(..6) {
            0 => format!("{i} = 0;\ndo {{\n{body}}} while (++{i} < {bound});"),
            1 => format!("{i} = 0;\nwhile ({i}++ < {bound}) {{\n{body}}}"),
            2 => format!("for ({i} = 0;; {i}++) {{\nif ({i} >= {bound}) break;\n{body}}}"),
            _ => {
                let (less, step) =
                    (self.dice.pick(&["<", "<", "<="]), self.dice.pick(&[1, 1, 2, 3]));
                self.for_loop(&format!("{i} = 0; {i} {less} {bound}; {i} += {step}"), &body)
            }
        }
    }

    /// Counts down, by shifts, or near the ends of the counter's type.
    fn unusual_loop(&mut self, depth: usize) -> String {
        let bound = self.bound();
        let Typed { text: i, ty } = self.new_counter();
        let max = ty.cast(format!("{:#x}", ty.max()));
        let head = match self.dice.number(..5) {
            0 => format!("{i} = {bound}; {i} > 0; {i}--"),
            1 => format!("{i} = {bound} * 2; {i}; {i} >>= 1"),
            2 => format!("{i} = {max} - {bound}; {i} < {max}; {i}++"),
            3 if ty.is_signed() => format!("{i} = -{max} - 1; {i} < -{max} + {bound}; {i}++"),
            _ => format!("{i} = -2; {i} != {}; {i}++", self.dice.number(..4)),
        };
        let body = self.loop_body(depth);
        self.for_loop(&head, &body)
    }

    /// Walks a pointer through a window.
    fn pointer_loop(&mut self, depth: usize) -> String {
        let (space, ty) = (self.any_space(), self.memory_type());
        let (start, count) = (self.view(space, ty), (WINDOW_BYTES / ty.size_bytes()).min(8));
        let before = self.dice.pick(&["<", "!="]);
        let head =
            format!("{space} {ty} *at = {start}, *end = at + {count}; at {before} end; at++");
        let mut body = removable_line(&self.observe(&Typed { text: "*at".to_owned(), ty }));
        if self.writable_space() == Some(space) {
            body += &removable_line(&format!("*at ^= {};", self.value(ty, 1)));
        }
        body += &self.loop_body(depth);
        self.for_loop(&head, &body)
    }

    fn for_loop(&self, head: &str, body: &str) -> String {
        let hint = match self.dice.number(..12) {
            0 => "_Pragma(\"unroll\") ",
            1 => "_Pragma(\"unroll 3\") ",
            2 => "_Pragma(\"nounroll\") ",
            _ => "",
        };
        format!("{}{{\n{body}}}", removable(&format!("{hint}for ({head}) ")))
    }
}
