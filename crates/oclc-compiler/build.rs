//! Compiles the library's math and image functions to IR, so that programs need not.

use std::path::PathBuf;
use std::{env, fs, io};

use oclc_interface::{Feature, Target};
use oclc_ir::{FuncId, Module};
use oclc_opt::Level;
use oclc_sema::{Options, Precompiled};
use strum::IntoEnumIterator;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let mut entries = String::new();
    oclc_sema::precompile(&variants(), optimize, |function| {
        let ir: String = function.ir.lines().flat_map(|line| [line.trim_start(), "\n"]).collect();
        let entry = format!("{:?},\n", Precompiled { ir: &ir, ..function });
        entries += &entry.replacen("answers: ", "answers: &", 1);
    });
    let table = format!("{{ use oclc_interface::{{Feature::*, ScalarType::*}}; &[{entries}] }}");
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out_dir.join("precompiled.rs"), table)
}

/// The default target and a good GPU, each with and without `-cl-fast-relaxed-math`.
fn variants() -> Vec<Options> {
    let with_options = |features| {
        let exact = Options { features, ..Options::default() };
        [exact.clone(), Options { relaxed_math: true, finite_math_only: true, ..exact }]
    };
    [Target::default().features, Feature::iter().collect()].map(with_options).concat()
}

/// An image function must wait until its format is known.
fn optimize(module: &mut Module, root: FuncId) {
    if module.functions[root].specialized_params.is_empty() {
        oclc_opt::optimize(module, root, Level::Full);
    }
}
