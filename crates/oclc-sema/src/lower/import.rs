//! Copies finished functions from one module to another.

use cranelift_entity::SecondaryMap;
use oclc_ir::{FuncId, Global, Module};
use rustc_hash::FxHashMap;

/// Imports [`Precompiled`](crate::Precompiled) functions. They share tables and helpers, so all
/// must have the same math options.
#[derive(Default)]
pub struct Importer {
    tables: FxHashMap<Vec<u8>, Global>,
    helpers: FxHashMap<String, FuncId>,
}

impl Importer {
    /// Imports the last function of a module's text.
    pub fn import_text(&mut self, module: &mut Module, text: &str) -> FuncId {
        let piece: Module = text.parse().expect("the IR's parser reads what its printer wrote");
        let root = piece.functions.keys().next_back().expect("the text has a function");
        self.import(module, piece, root)
    }

    /// Appends what `root` reaches in `piece`, and then `root`.
    pub fn import(&mut self, module: &mut Module, mut piece: Module, root: FuncId) -> FuncId {
        let mut new_ids = SecondaryMap::new();
        for id in piece.callees_first(root) {
            let mut func = std::mem::take(&mut piece.functions[id]);
            if let Some(&known) = self.helpers.get(&func.name) {
                new_ids[id] = known;
                continue;
            }
            func.body.for_each_call_mut(|call| call.callee = new_ids[call.callee]);
            func.rename_globals(|old| {
                let table = &piece.globals[old];
                let key = [table.name.as_bytes(), &table.bytes].concat();
                *self.tables.entry(key).or_insert_with(|| module.globals.push(table.clone()))
            });
            self.helpers.insert(func.name.clone(), module.functions.next_key());
            new_ids[id] = module.functions.push(func);
        }
        new_ids[root]
    }
}
