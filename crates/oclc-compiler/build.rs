//! Compiles the math library to optimised IR, so that programs need not.

use std::path::PathBuf;
use std::{env, fs, io};

use oclc_interface::Feature;
use oclc_opt::Level;
use oclc_sema::{Options, Precompiled};
use strum::IntoEnumIterator;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    // The default target, and a good GPU.
    let variants =
        [Options::default(), Options { features: Feature::iter().collect(), ..Options::default() }];
    let mut entries = String::new();
    oclc_sema::precompile(
        &variants,
        |module, root| oclc_opt::optimize(module, root, Level::Full),
        |Precompiled { name, element, width, answers, ir }| {
            let ir: String = ir.lines().flat_map(|line| [line.trim_start(), "\n"]).collect();
            entries += &format!(
                "Precompiled {{ name: {name:?}, element: {element:?}, width: {width}, \
                 answers: &{answers:?}, ir: {ir:?} }},\n"
            );
        },
    );
    let table = format!("{{ use oclc_interface::{{Feature::*, ScalarType::*}}; &[{entries}] }}");
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out_dir.join("precompiled.rs"), table)
}
