//! A whole program.

use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap};
use oclc_interface::{PrintfFormat, Signature};

use crate::{FuncId, Function, Global, Inline, Space};

#[derive(Clone, Debug, Default, Hash)]
pub struct Module {
    pub functions: PrimaryMap<FuncId, Function>,
    pub globals: PrimaryMap<Global, GlobalData>,
    pub kernels: Vec<Kernel>,
    /// Records in the `printf` buffer refer to these by index.
    pub printf_formats: Vec<PrintfFormat>,
}

/// A function that the host can launch. Other functions may call it too.
#[derive(Clone, Debug, Hash)]
pub struct Kernel {
    /// Takes the signature's parameters as any function does (see [`Function::params`]).
    pub function: FuncId,
    pub signature: Signature,
}

#[derive(Clone, Debug, Hash)]
pub struct GlobalData {
    /// For people; need not be unique.
    pub name: String,
    /// `Local`, `Constant`, or `Global` for a variable that lives as long as the program.
    pub space: Space,
    pub size_bytes: u32,
    pub align_bytes: u32,
    /// All `size_bytes` of the initial value, in little-endian order. Empty for local memory, and for
    /// a variable that starts as zeros.
    pub bytes: Vec<u8>,
    pub relocations: Vec<Relocation>,
}

/// Eight bytes of an initial value that hold the address of `target` plus `addend_bytes`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Relocation {
    pub offset_bytes: u32,
    pub target: Global,
    pub addend_bytes: i64,
}

impl Module {
    /// The statements that `root` would have with the program's own functions inlined.
    pub fn inlined_size(&self, root: FuncId) -> u32 {
        self.size_with(root, |func| func.inline != Inline::Builtin)
    }

    /// The same with the builtin library's functions too.
    pub fn fully_inlined_size(&self, root: FuncId) -> u32 {
        self.size_with(root, |_| true)
    }

    fn size_with(&self, root: FuncId, counts: impl Fn(&Function) -> bool) -> u32 {
        let mut sizes = SecondaryMap::<FuncId, u32>::new();
        for id in self.callees_first(root) {
            let func = &self.functions[id];
            if counts(func) {
                let mut size = func.body.size() as u32;
                func.body.for_each_call(|call| size = size.saturating_add(sizes[call.callee]));
                sizes[id] = size;
            }
        }
        sizes[root]
    }

    /// `root` and the functions that it reaches, each after all the functions that it calls.
    pub fn callees_first(&self, root: FuncId) -> Vec<FuncId> {
        enum Step {
            Enter(FuncId),
            Leave(FuncId),
        }

        let mut order = Vec::new();
        let mut entered = EntitySet::new();
        let mut steps = vec![Step::Enter(root)];
        while let Some(step) = steps.pop() {
            match step {
                Step::Leave(id) => order.push(id),
                Step::Enter(id) if entered.contains(id) => {}
                Step::Enter(id) => {
                    entered.insert(id);
                    steps.push(Step::Leave(id));
                    let body = &self.functions[id].body;
                    body.for_each_call(|call| steps.push(Step::Enter(call.callee)));
                }
            }
        }
        order
    }
}
