//! Reads programs in the format of piglit's `cl-program-tester`.
//!
//! A `.cl` file has its header between `/*!` and `!*/`. A `.program_test` file is all header, and
//! names or ends with its source. The header has one `[config]` section and a `[test]` section for
//! each launch, which inherits the kernel, the range and the arguments from `[config]`.

mod argument;
mod image;
mod number;
mod sections;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use regex_lite::Regex;

pub use argument::{Argument, Kind};
use sections::{Entry, Sections};

/// Starts a comment that holds the next line that the launches of a case print. It is a comment so
/// that piglit's own reader accepts it.
const PRINTS: &str = "oclc: prints ";

#[derive(Clone, Debug, Default)]
pub struct Case {
    /// The file that holds `source`. Includes are looked up beside it.
    pub source_path: PathBuf,
    pub source: String,
    pub build_options: String,
    pub expect_build_fail: bool,
    pub printed_lines: Vec<String>,
    pub requirements: Requirements,
    /// The entries that every launch starts from.
    defaults: Vec<Entry>,
    tests: Vec<Vec<Entry>>,
}

/// What the implementation must be for a case to apply.
#[derive(Clone, Debug, Default)]
pub struct Requirements {
    /// OpenCL C versions, such as 12 for 1.2.
    pub min_version: Option<u32>,
    pub max_version: Option<u32>,
    pub platform: Option<Regex>,
    pub device: Option<Regex>,
    pub extensions: Vec<String>,
}

/// One `[test]` section.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    pub name: String,
    pub kernel: String,
    /// This and the next two have one number for each dimension.
    pub global_size: Vec<u64>,
    pub local_size: Option<Vec<u64>>,
    pub global_offset: Option<Vec<u64>>,
    pub inputs: Vec<Argument>,
    pub outputs: Vec<Argument>,
    /// The outputs are expected not to match.
    pub expect_fail: bool,
}

impl Case {
    pub fn read(path: &Path) -> Result<Case> {
        let case = fs::read_to_string(path).map_err(Into::into);
        case.and_then(|text| Case::parse(path, text)).with_context(|| path.display().to_string())
    }

    fn parse(path: &Path, text: String) -> Result<Case> {
        let mut case = Case { source_path: path.to_owned(), ..Case::default() };
        let Sections { config, tests, comments, inline_source } =
            if path.extension().is_some_and(|extension| extension == "program_test") {
                sections::split(&text, 1)?
            } else {
                let sections = split_embedded_header(&text)?;
                case.source = text;
                sections
            };
        case.tests = tests;
        let printed_lines = comments.iter().filter_map(|comment| comment.strip_prefix(PRINTS));
        case.printed_lines = printed_lines.map(str::to_owned).collect();
        case.source = inline_source.unwrap_or(case.source);
        for entry in config {
            case.configure(&entry).with_context(|| format!("line {}", entry.line))?;
        }
        ensure!(!case.source.is_empty(), "the case has no source");
        Ok(case)
    }

    fn configure(&mut self, entry: &Entry) -> Result<()> {
        let value = entry.value.as_str();
        let requirements = &mut self.requirements;
        match entry.key.as_str() {
            "name" | "need_image_support" => {}
            "build_options" => self.build_options = value.to_owned(),
            "expect_build_fail" => self.expect_build_fail = parse_bool(value)?,
            "program_source_file" => {
                self.source_path.set_file_name(value.trim_matches('"'));
                self.source = fs::read_to_string(&self.source_path).context(value.to_owned())?;
            }
            "clc_version_min" => requirements.min_version = Some(value.parse()?),
            "clc_version_max" => requirements.max_version = Some(value.parse()?),
            "platform_regex" => requirements.platform = Some(Regex::new(value)?),
            "device_regex" => requirements.device = Some(Regex::new(value)?),
            "require_platform_extensions" | "require_device_extensions" => {
                requirements.extensions.extend(value.split_whitespace().map(str::to_owned));
            }
            "kernel_name" | "expect_test_fail" | "dimensions" | "global_size" | "local_size"
            | "global_offset" | "arg_in" | "arg_out" => self.defaults.push(entry.clone()),
            key => bail!("unknown key `{key}`"),
        }
        Ok(())
    }

    /// Reads the `[test]` sections.
    pub fn launches(&self) -> Result<Vec<Launch>> {
        self.tests.iter().map(|test| Launch::parse(self.defaults.iter().chain(test))).collect()
    }
}

fn split_embedded_header(text: &str) -> Result<Sections> {
    let (before, rest) = text.split_once("/*!").context("no `/*!` header")?;
    let (header, _) = rest.split_once("!*/").context("the header has no `!*/`")?;
    sections::split(header, 1 + before.matches('\n').count())
}

impl Launch {
    fn parse<'a>(entries: impl Iterator<Item = &'a Entry>) -> Result<Launch> {
        let mut launch = Launch { global_size: vec![1], ..Launch::default() };
        let mut dimensions = 1;
        for entry in entries {
            let context = || format!("line {}", entry.line);
            match entry.key.as_str() {
                "dimensions" => dimensions = entry.value.parse().with_context(context)?,
                key => launch.set(key, &entry.value).with_context(context)?,
            }
        }

        let Launch { name, global_size, local_size, global_offset, .. } = &mut launch;
        for sizes in [global_size].into_iter().chain(local_size).chain(global_offset) {
            ensure!(sizes.len() >= dimensions, "test `{name}` needs {dimensions} sizes");
            sizes.truncate(dimensions);
        }
        ensure!(!launch.kernel.is_empty(), "test `{}` has no kernel_name", launch.name);
        Ok(launch)
    }

    fn set(&mut self, key: &str, value: &str) -> Result<()> {
        match key {
            "name" => self.name = value.to_owned(),
            "kernel_name" => self.kernel = value.to_owned(),
            "expect_test_fail" => self.expect_fail = parse_bool(value)?,
            "global_size" => self.global_size = parse_sizes(value)?.context("no global size")?,
            "local_size" => self.local_size = parse_sizes(value)?,
            "global_offset" => self.global_offset = parse_sizes(value)?,
            "arg_in" => replace_argument(&mut self.inputs, Argument::parse(value)?),
            "arg_out" => {
                let output = Argument::parse(value)?;
                let is_memory = matches!(output.kind, Kind::Buffer | Kind::Image(_));
                ensure!(is_memory, "an output must be a buffer or an image");
                replace_argument(&mut self.outputs, output);
            }
            _ => bail!("unknown key `{key}`"),
        }
        Ok(())
    }
}

fn replace_argument(arguments: &mut Vec<Argument>, new: Argument) {
    arguments.retain(|old| old.index != new.index);
    arguments.push(new);
}

fn parse_bool(text: &str) -> Result<bool> {
    match text {
        "true" | "1" => Ok(true),
        "false" | "0" => Ok(false),
        _ => bail!("expected `true` or `false`"),
    }
}

fn parse_sizes(text: &str) -> Result<Option<Vec<u64>>> {
    if text.eq_ignore_ascii_case("null") {
        return Ok(None);
    }
    Ok(Some(text.split_whitespace().map(str::parse).collect::<Result<_, _>>()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn launches_inherit_from_the_configuration() {
        let text = "\
[config]
kernel_name: first   # a comment
dimensions: 2
global_size: 4 6 0
local_size: 2 3 0

[test]
arg_out: 0 buffer uchar[3] 1 2 \\ # continued
                           3 \\

arg_in: 1 uchar 7

[test]
kernel_name: second
dimensions: 1
local_size: NULL

[program source]
#define KEPT
";
        let case = Case::parse(Path::new("a.program_test"), text.to_owned()).unwrap();
        assert_eq!(case.source.trim(), "#define KEPT");

        let [first, second] = case.launches().unwrap().try_into().unwrap();
        assert_eq!(first.kernel, "first");
        assert_eq!((first.global_size, first.local_size), (vec![4, 6], Some(vec![2, 3])));
        assert_eq!(first.outputs[0].bytes().unwrap(), [1, 2, 3]);
        assert_eq!(first.inputs[0].bytes().unwrap(), [7]);
        assert_eq!(second.kernel, "second");
        assert_eq!((second.global_size, second.local_size), (vec![4], None));
    }

    #[test]
    fn a_misspelt_key_is_an_error_with_its_line() {
        let text = "// A case.\n/*!\n[config]\nkernel_name: k\n[test]\narg_uot: 0 int 1\n!*/";
        let case = Case::parse(Path::new("a.cl"), text.to_owned()).unwrap();
        let error = case.launches().unwrap_err();
        assert_eq!(format!("{error:#}"), "line 6: unknown key `arg_uot`");
    }
}
