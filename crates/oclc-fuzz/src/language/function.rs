//! The state of one function while it is generated, its variables, and helper functions.
//!
//! Every function has a `uint seed` that differs between work-items, and mixes what it computes
//! into a `uint hash`, which reaches its result.

use super::control::Flow;
use super::palette::{Feature, Palette, Space, inlining};
use crate::dice::Dice;
use crate::draft::{removable_line, replaceable};
use crate::numeric::Numeric;

/// The length of the variable `array`.
pub const ARRAY_LENGTH: usize = 4;

/// A variable, or any other expression with its type.
#[derive(Clone)]
pub struct Typed {
    pub text: String,
    pub ty: Numeric,
}

/// A function that later ones can call.
#[derive(Clone)]
pub struct Helper {
    pub name: String,
    pub parameter: Numeric,
    pub result: Numeric,
}

pub struct Function<'a> {
    pub dice: &'a Dice,
    pub palette: &'a Palette,
    pub helpers: &'a [Helper],
    /// The variables that any statement may assign. No pointer reaches them.
    pub variables: Vec<Typed>,
    pub counters: Vec<Typed>,
    pub array_element: Numeric,
    /// Pointers to the starts of the objects that the function can name.
    pub objects: Vec<(Space, String)>,
    /// `None` for the kernel.
    pub result: Option<Numeric>,
    pub flow: Flow,
}

impl<'a> Function<'a> {
    pub fn new(dice: &'a Dice, palette: &'a Palette, helpers: &'a [Helper]) -> Function<'a> {
        let mut function = Function {
            dice,
            palette,
            helpers,
            variables: Vec::new(),
            counters: Vec::new(),
            array_element: Numeric::UINT,
            objects: vec![
                (Space::Private, "(private uchar *)own".to_owned()),
                (Space::Constant, "(constant uchar *)table".to_owned()),
            ],
            result: None,
            flow: Flow::default(),
        };
        function.array_element = function.any_type();
        let variable = |index| Typed { text: format!("v{index}"), ty: function.any_type() };
        function.variables = (0..dice.number(2..=5)).map(variable).collect();
        function
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.palette.has(feature)
    }

    pub fn scalar_type(&self) -> Numeric {
        self.dice.pick(&self.palette.scalars).into()
    }

    pub fn any_type(&self) -> Numeric {
        let is_vector = self.has(Feature::Vectors) && self.dice.one_in(3);
        let lanes = if is_vector { self.dice.pick(&[2, 2, 3, 3, 4, 4, 8]) } else { 1 };
        self.scalar_type().with_lanes(lanes)
    }

    /// Generates a helper, and gives its definition too.
    pub fn helper(mut self) -> (Helper, String) {
        let name = format!("helper{}", self.helpers.len());
        let (parameter, result) = (self.any_type(), self.any_type());
        self.result = Some(result);

        let mut parameters = format!("uint seed, global uint *shared, {parameter} given");
        let mut setup = String::new();
        if self.has(Feature::Structs) {
            parameters += ", Record record";
            setup = removable_line("nest.one = record;");
        }
        for space in &self.palette.spaces {
            parameters += &format!(", {space} uchar *{space}_p");
        }
        let given = Typed { text: "given".to_owned(), ty: parameter };
        self.variables.push(given);
        let body = self.body(self.palette.statements(self.dice));
        let definition = format!(
            "\n{}{result} {name}({parameters}) {{\n{}{setup}{body}{}{}\n}}",
            inlining(self.dice),
            self.prologue(),
            self.epilogue(),
            self.return_statement(),
        );
        (Helper { name, parameter, result }, removable_line(&definition))
    }

    pub fn return_statement(&self) -> String {
        match self.result {
            Some(ty) => format!("return {} ^ {};", ty.cast("hash ^ hash >> 16"), self.value(ty, 1)),
            None => "{ out[get_global_id(0)] = hash; return; }".to_owned(),
        }
    }

    /// Declares and initialises the variables, once the body has made its counters. The kernel's
    /// pointer variables are declared here, and a helper's are its parameters.
    pub fn prologue(&self) -> String {
        let mut lines = vec!["int fuel = 3;".to_owned()];
        for Typed { text, ty } in self.variables.iter().filter(|it| it.text != "given") {
            lines.push(format!("{ty} {text} = {};", self.initial_value(*ty)));
        }
        lines.extend(self.counters.iter().map(|Typed { text, ty }| format!("{ty} {text} = 0;")));

        let list =
            |ty, count| (0..count).map(|_| self.initial_value(ty) + ", ").collect::<String>();
        let (element, length) = self.palette.object_elements();
        lines.extend([
            format!("{} f0 = (char)seed, f1 = 3;", self.palette.float),
            format!("Nest nest = {{ {} }};", self.initial_value(Numeric::UINT)),
            "Mix mix = { seed * 0x9e3779b97f4a7c15ul };".to_owned(),
            format!(
                "{} array[{ARRAY_LENGTH}] = {{ {}}};",
                self.array_element,
                list(self.array_element, 2)
            ),
            format!("{element} own[{length}] ALIGNED = {{ {}}};", list(element, 4)),
        ]);
        for &space in &self.palette.spaces {
            if self.result.is_none() {
                lines.push(format!(
                    "{space} uchar *{space}_p = {};",
                    self.dice.pick(&self.objects_in(space))
                ));
            }
            lines.push(format!("{space} uchar *{space}_q = {space}_p;"));
            lines.push(format!("{space} uchar *{space}_maybe = 0;"));
            lines.push(format!("{space} uchar *{space}_pair[2] = {{ {space}_p, {space}_p }};"));
        }
        let declarations: String = lines.iter().map(|line| removable_line(line)).collect();
        format!("uint hash = seed;\n{declarations}")
    }

    fn initial_value(&self, ty: Numeric) -> String {
        let text = match self.dice.number(..3) {
            0 => self.constant(ty),
            _ => ty.cast(format!(
                "seed * {:#x}ul >> {}",
                self.dice.bits(),
                self.dice.pick(&[0, 7, 32, 60])
            )),
        };
        replaceable(&text, &ty.cast(1))
    }

    /// Mixes the variables and some memory into the hash.
    pub fn epilogue(&self) -> String {
        let places = (0..4).map(|_| self.readable_place());
        let observed = self.variables.iter().cloned().chain(places);
        observed.map(|value| removable_line(&self.observe(&value))).collect()
    }

    /// A statement that mixes every bit of a value into the hash.
    pub fn observe(&self, Typed { text, ty }: &Typed) -> String {
        let mut terms = String::new();
        for lane in 0..ty.lanes {
            let lane = if ty.is_scalar() { "seen".to_owned() } else { format!("seen.s{lane:x}") };
            // Looking at the low half alone lets the compiler narrow what leads to it.
            let upper = ty.lane_bits() == 64 && !self.dice.one_in(4);
            let upper = if upper { format!(" + (uint)({lane} >> 32) * 7") } else { String::new() };
            terms += &format!("hash = hash * 31 + (uint){lane}{upper}; ");
        }
        format!("{{ {ty} seen = {text}; {terms}}}")
    }
}
