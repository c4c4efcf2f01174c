//! File tests of the preprocessor and the parser.
//!
//! A file holds a program, the line `// ---- expected`, and then the expected diagnostics and
//! output: text for `preprocess/`, and a tree for `parse/` and `errors/`. With `BLESS=1` the actual
//! result is written into the file.

mod tree;

use std::path::Path;
use std::{env, fs};

use libtest_mimic::{Arguments, Failed, Trial};
use oclc_preprocess::{Config, Input, Token, preprocess};
use oclc_source::{Color, Context, Diagnostics, Origin, SourceText, WarningOptions};

const DIVIDER: &str = "// ---- expected\n";

type Stage = fn(&mut Context, Vec<Token>) -> Result<String, Failed>;

fn main() -> std::io::Result<()> {
    env::set_current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/syntax"))?;
    let mut trials = Vec::new();
    for (folder, stage) in [("preprocess", text as Stage), ("parse", tree), ("errors", tree)] {
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            if path.is_file() {
                trials.push(Trial::test(path.display().to_string(), move || check(&path, stage)));
            }
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}

fn check(path: &Path, stage: Stage) -> Result<(), Failed> {
    let file = fs::read_to_string(path)?;
    let (program, expected) = file.split_once(DIVIDER).unwrap_or((&file, ""));
    let diagnostics = Diagnostics::new(WarningOptions { error_limit: 0, ..Default::default() });
    let mut context = Context { diagnostics, ..Context::default() };
    let output = tokens(&mut context, path, program).map(|tokens| stage(&mut context, tokens));
    let log = context.sources.render(context.diagnostics.as_slice(), Color::Plain);
    let actual = log + &output.transpose()?.unwrap_or_default();
    let actual = actual.trim_end().to_owned() + "\n";
    if env::var_os("BLESS").is_some() {
        fs::write(path, [program, DIVIDER, &actual].concat())?;
    } else if actual != expected {
        return Err(format!("the result differs; it is now:\n{actual}").into());
    }
    Ok(())
}

fn tokens(context: &mut Context, path: &Path, program: &str) -> Option<Vec<Token>> {
    let input = Input { path, text: SourceText::new(program), origin: Origin::Main };
    let config = Config {
        include_dirs: &["preprocess/include".into()],
        supports: Some(|_, name| name == "packed"),
        ..Config::default()
    };
    Some(preprocess(context, input, config)?.tokens)
}

/// Also checks that the text preprocesses to the same tokens.
fn text(context: &mut Context, first: Vec<Token>) -> Result<String, Failed> {
    let text = oclc_preprocess::print(&context.sources, &context.names, &first, Config::default());
    let second = tokens(context, Path::new("again.cl"), &text).unwrap_or_default();
    let spelling = |token: &Token| (token.kind, token.symbol);
    if !first.iter().map(spelling).eq(second.iter().map(spelling)) {
        return Err(format!("this text reads back differently:\n{text}").into());
    }
    Ok(text)
}

fn tree(context: &mut Context, tokens: Vec<Token>) -> Result<String, Failed> {
    let unit = oclc_grammar::parse(context, tokens);
    Ok(unit.map(|unit| tree::show(&unit, &context.names)).unwrap_or_default())
}
