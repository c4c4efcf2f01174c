//! Indexes the signature table and the library by name. README.md describes both formats.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// A name, and the Rust expression of the entry that has it.
type Entry = (String, String);

const NOINLINE: &str = "__attribute__((noinline)) ";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=signatures.txt");
    println!("cargo::rerun-if-changed=library");

    let mut index = index_table(&fs::read_to_string("signatures.txt")?);
    let mut items = Vec::new();
    for path in library_files(Path::new("library"))? {
        index_library_file(&path, &fs::read_to_string(&path)?, &mut items);
    }
    index += &sorted_static("ITEMS", "Item", items);

    let out_dir = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out_dir.join("index.rs"), index)
}

fn sorted_static(name: &str, entry_type: &str, mut entries: Vec<Entry>) -> String {
    entries.sort_by(|a, b| a.0.cmp(&b.0));
    let lines: String = entries.iter().map(|(_, entry)| format!("    {entry},\n")).collect();
    format!("pub(crate) static {name}: &[{entry_type}] = &[\n{lines}];\n")
}

fn index_table(table: &str) -> String {
    let (mut rows, mut pattern_rows, mut missing) = (Vec::new(), Vec::new(), Vec::new());
    let mut group = "";
    for line in table.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if let Some(rest) = line.strip_prefix("for ") {
            group = rest;
        } else if let Some(rest) = line.strip_prefix("missing ") {
            let (family, names) = rest.split_once(": ").expect("a colon follows a missing family");
            for name in names.split(' ') {
                missing.push((name.to_owned(), format!("({name:?}, {family:?})")));
            }
        } else {
            let (head, rest) = line.split_once('(').expect("a row has parameters");
            let (params, tail) = rest.split_once(')').expect("a row's parameters end");
            let (result, names) = head.split_once(' ').expect("a row has a result and a name");
            let implementation = tail.trim_start_matches([' ', '=']);
            for name in names.split(' ') {
                let row = format!(
                    "Row {{ name: {name:?}, group: {group:?}, result: {result:?}, \
                     params: {params:?}, implementation: {implementation:?} }}"
                );
                let list = if name.contains('{') { &mut pattern_rows } else { &mut rows };
                list.push((name.to_owned(), row));
            }
        }
    }
    sorted_static("ROWS", "Row", rows)
        + &sorted_static("PATTERN_ROWS", "Row", pattern_rows)
        + &sorted_static("MISSING", "(&str, &str)", missing)
}

fn library_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            files.extend(library_files(&path)?);
        } else if path.extension().is_some_and(|extension| extension == "cl") {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

fn index_library_file(path: &Path, source: &str, items: &mut Vec<Entry>) {
    let mut add = |name: &str, kind: &str, types: &str, text: &str| {
        let plain = text.trim_start_matches(NOINLINE);
        let is_noinline = plain != text;
        let item = format!(
            "Item {{ name: {name:?}, kind: ItemKind::{kind}, types: {types:?}, \
             is_noinline: {is_noinline}, text: {plain:?} }}"
        );
        items.push((name.to_owned(), item));
    };

    let source = source.replace("\\\n", "");
    let mut types = "";
    let mut text = String::new();
    for line in source.lines().map(without_comment).filter(|line| !line.is_empty()) {
        if let Some(list) = line.strip_prefix("#pragma for ") {
            types = list;
        } else if let Some(definition) = line.strip_prefix("#define ") {
            let (name, body) = definition.split_once(' ').expect("a macro has a body");
            add(name, "Macro", "", body.trim_start());
        } else {
            text.extend([line, "\n"]);
            let is_closed = text.matches('{').count() == text.matches('}').count();
            if is_closed && line.ends_with(['}', ';']) {
                let (name, kind) = classify(text.trim_start_matches(NOINLINE));
                add(name, kind, types, &text);
                types = "";
                text.clear();
            }
        }
    }
    assert!(text.is_empty(), "{} ends inside an item:\n{text}", path.display());
}

fn without_comment(line: &str) -> &str {
    line.split_once("//").map_or(line, |(code, _)| code).trim()
}

/// The name and the `ItemKind` of a declaration.
fn classify(text: &str) -> (&str, &'static str) {
    let (before_name_ends, kind) = if text.starts_with("typedef") {
        (text.trim_end_matches([';', '\n']), "Typedef")
    } else {
        let end = text.find(['(', '[', '=']).expect("an item is a function or has an initialiser");
        (&text[..end], if text[end..].starts_with('(') { "Function" } else { "Table" })
    };
    let mut words = before_name_ends.trim_end().rsplit([' ', '*', '}', '\n']);
    (words.next().expect("splitting gives at least one piece"), kind)
}
