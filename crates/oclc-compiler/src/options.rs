//! Build options, as `clBuildProgram` and the command line spell them.

use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use oclc_source::did_you_mean;
use strum::{EnumIter, EnumMessage, EnumString, IntoEnumIterator, IntoStaticStr};

use crate::{Header, LanguageVersion, MacroOption, WarningOptions};

/// An option of the form `-cl-NAME`. Its documentation is its help on the command line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(EnumIter, EnumMessage, EnumString, IntoStaticStr)]
pub enum Flag {
    /// Do not optimise, as with -O0
    #[strum(serialize = "-cl-opt-disable")]
    OptDisable,
    /// Make floating constants without a suffix floats
    #[strum(serialize = "-cl-single-precision-constant")]
    SinglePrecisionConstant,
    /// Round float division and sqrt correctly
    #[strum(serialize = "-cl-fp32-correctly-rounded-divide-sqrt")]
    Fp32CorrectlyRoundedDivideSqrt,
    /// Use the device's less exact math instructions
    #[strum(serialize = "-cl-unsafe-math-optimizations")]
    UnsafeMathOptimizations,
    /// The same, and define __FAST_RELAXED_MATH__
    #[strum(serialize = "-cl-fast-relaxed-math")]
    FastRelaxedMath,
    /// Allow denormals to be flushed to zero
    #[strum(serialize = "-cl-denorms-are-zero")]
    DenormsAreZero,
    /// Allow a * b + c to become mad
    #[strum(serialize = "-cl-mad-enable")]
    MadEnable,
    /// Allow the sign of zero to be ignored
    #[strum(serialize = "-cl-no-signed-zeros")]
    NoSignedZeros,
    /// Promise that no value is infinite or NaN
    #[strum(serialize = "-cl-finite-math-only")]
    FiniteMathOnly,
    /// Promise that pointers of different types do not alias
    #[strum(serialize = "-cl-strict-aliasing")]
    StrictAliasing,
    /// Promise that the local size divides the global size
    #[strum(serialize = "-cl-uniform-work-group-size")]
    UniformWorkGroupSize,
    /// Promise that no sub-group waits for another
    #[strum(serialize = "-cl-no-subgroup-ifp")]
    NoSubgroupIfp,
    /// Keep the names and types of kernel arguments
    #[strum(serialize = "-cl-kernel-arg-info")]
    KernelArgInfo,
}

impl Flag {
    pub fn all() -> impl Iterator<Item = Flag> {
        Flag::iter()
    }

    /// The option as it is typed, such as `-cl-mad-enable`.
    pub fn spelling(self) -> &'static str {
        self.into()
    }

    pub fn help(self) -> &'static str {
        self.get_documentation().unwrap_or_default()
    }
}

const VERSIONS: [(&str, LanguageVersion); 5] = [
    ("CL1.0", LanguageVersion::V1_0),
    ("CL1.1", LanguageVersion::V1_1),
    ("CL1.2", LanguageVersion::V1_2),
    ("CL2.0", LanguageVersion::V2_0),
    ("CL3.0", LanguageVersion::V3_0),
];

/// How the options of vendors' compilers start. Programs pass them without asking.
const FOREIGN_PREFIXES: &[&str] = &[
    "-cl-nv-",
    "-nv-",
    "-cl-intel-",
    "-cl-amd-",
    "-cl-arm-",
    "-cl-ext=",
    "-qcom-",
    "-f",
    "-m",
    "-save-temps",
    "-gline-",
    "-legacy",
    "-pedantic",
];

/// Their options that take the next word as a value.
const FOREIGN_WITH_VALUE: [&str; 3] = ["-Xclang", "-mllvm", "-s"];

/// How to compile. `"-D N=4 -I 'my headers'".parse()` reads an OpenCL option string.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    pub version: LanguageVersion,
    /// `-D` and `-U`, in order.
    pub macros: Vec<MacroOption>,
    pub include_dirs: Vec<PathBuf>,
    /// Files that `#include` finds in memory, as `clCompileProgram` supplies them.
    pub headers: Vec<Header>,
    pub warnings: WarningOptions,
    /// `-Wall` or `-Wextra`.
    pub extra_warnings: bool,
    pub optimize: bool,
    /// `-g`: carry source lines into the SPIR-V.
    pub debug_info: bool,
    pub flags: BTreeSet<Flag>,
    /// Other compilers' options, each of which gets a note in the log.
    pub ignored: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OptionsError {
    #[error("the build options have an unclosed quote or end in a backslash")]
    Quoting,
    #[error("'{0}' needs a value")]
    MissingValue(String),
    #[error("unknown OpenCL C version '{0}'; use CL1.0, CL1.1, CL1.2, CL2.0 or CL3.0")]
    UnknownVersion(String),
    #[error("unknown build option '{0}'")]
    Unknown(String),
    #[error("unknown build option '{0}'; did you mean '{1}'?")]
    Misspelt(String, &'static str),
}

impl Default for Options {
    fn default() -> Self {
        Options {
            version: LanguageVersion::default(),
            macros: Vec::new(),
            include_dirs: Vec::new(),
            headers: Vec::new(),
            warnings: WarningOptions::default(),
            extra_warnings: false,
            optimize: true,
            debug_info: false,
            flags: BTreeSet::new(),
            ignored: Vec::new(),
        }
    }
}

impl FromStr for Options {
    type Err = OptionsError;

    /// Splits the text into words as a shell does.
    fn from_str(text: &str) -> Result<Self, OptionsError> {
        Options::from_words(shlex::split(text).ok_or(OptionsError::Quoting)?)
    }
}

impl Options {
    /// Reads options that are already split into words. A value may be attached or the next word.
    pub fn from_words(words: impl IntoIterator<Item = String>) -> Result<Self, OptionsError> {
        let mut options = Options::default();
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            let mut value = || match &word[2..] {
                "" => words.next().ok_or_else(|| OptionsError::MissingValue(word.clone())),
                attached => Ok(attached.to_owned()),
            };
            match word.get(..2) {
                Some("-D") => options.macros.push(MacroOption::Define(value()?)),
                Some("-U") => options.macros.push(MacroOption::Undefine(value()?)),
                Some("-I") => options.include_dirs.push(value()?.into()),
                Some("-W") => options.set_warning(&word[2..]),
                _ if FOREIGN_WITH_VALUE.contains(&&*word) => {
                    let value = words.next().ok_or(OptionsError::MissingValue(word.clone()))?;
                    options.ignored.push(format!("{word} {value}"));
                }
                _ => options.set(&word)?,
            }
        }
        Ok(options)
    }

    pub fn has(&self, flag: Flag) -> bool {
        self.flags.contains(&flag)
    }

    /// The options that still matter for a preprocessed source whose warnings have been shown.
    pub(crate) fn after_preprocessing(&self) -> Options {
        let Options { version, optimize, debug_info, .. } = *self;
        Options { version, optimize, debug_info, flags: self.flags.clone(), ..Options::default() }
    }

    /// Applies what follows `-W`. Any name is accepted, because programs name clang's warnings.
    fn set_warning(&mut self, word: &str) {
        let warnings = &mut self.warnings;
        match word {
            "error" => warnings.as_errors = true,
            "no-error" => warnings.as_errors = false,
            "all" | "extra" => self.extra_warnings = true,
            _ => match (word.strip_prefix("error="), word.strip_prefix("no-")) {
                (Some(name), _) => warnings.promoted.push(name.into()),
                (_, Some(name)) => warnings.disabled.push(name.into()),
                _ => warnings.disabled.retain(|name| name != word),
            },
        }
    }

    fn set(&mut self, word: &str) -> Result<(), OptionsError> {
        if let Some(name) = word.strip_prefix("-cl-std=") {
            let known = VERSIONS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
            self.version = known.ok_or_else(|| OptionsError::UnknownVersion(name.into()))?.1;
            return Ok(());
        }
        if let Ok(flag) = word.parse() {
            self.flags.insert(flag);
            self.optimize &= flag != Flag::OptDisable;
            return Ok(());
        }
        match word {
            "-w" => self.warnings.suppress = true,
            "-g" => self.debug_info = true,
            "-O0" => self.optimize = false,
            "-O" | "-O1" | "-O2" | "-O3" | "-O4" | "-O5" | "-Os" | "-Oz" => self.optimize = true,
            _ if FOREIGN_PREFIXES.iter().any(|prefix| word.starts_with(prefix)) => {
                self.ignored.push(word.into());
            }
            _ => {
                return Err(match did_you_mean(word, Flag::all().map(Flag::spelling)) {
                    Some(guess) => OptionsError::Misspelt(word.into(), guess),
                    None => OptionsError::Unknown(word.into()),
                });
            }
        }
        Ok(())
    }
}

/// Writes the options that a [`Unit`](crate::Unit) needs, as an option string.
impl fmt::Display for Options {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let version = VERSIONS.iter().filter(|row| row.1 == self.version);
        let mut words: Vec<String> = version.map(|row| format!("-cl-std={}", row.0)).collect();
        words.extend(self.flags.iter().map(|flag| flag.spelling().to_owned()));
        words.push(if self.optimize { "-O2" } else { "-O0" }.into());
        words.extend(self.debug_info.then(|| "-g".into()));
        formatter.write_str(&words.join(" "))
    }
}

/// The options of `clLinkProgram`. Those for math only allow things, so they change nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LinkOptions {
    pub create_library: bool,
}

impl FromStr for LinkOptions {
    type Err = OptionsError;

    fn from_str(text: &str) -> Result<Self, OptionsError> {
        let create_library = text.split_whitespace().any(|word| word == "-create-library");
        let is_valid = |word: &&str| match *word {
            "-create-library" | "-g" => true,
            "-enable-link-options" => create_library,
            "-cl-no-signed-zeroes" => true,
            other => other.parse::<Flag>().is_ok(),
        };
        match text.split_whitespace().find(|word| !is_valid(word)) {
            Some(word) => Err(OptionsError::Unknown(word.into())),
            None => Ok(LinkOptions { create_library }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_quoted_paths_and_keeps_macro_order() {
        let options: Options = "-I \"my dir\" -Ié -DA=1 -U A\n-D 'F(x)=x + 1'".parse().unwrap();
        assert_eq!(options.include_dirs, [PathBuf::from("my dir"), PathBuf::from("é")]);
        let define = |text: &str| MacroOption::Define(text.into());
        let expected = [define("A=1"), MacroOption::Undefine("A".into()), define("F(x)=x + 1")];
        assert_eq!(options.macros, expected);
    }

    #[test]
    fn reads_flags() {
        let options: Options = "-cl-std=CL3.0 -cl-opt-disable -cl-nv-verbose".parse().unwrap();
        assert_eq!(options.version, LanguageVersion::V3_0);
        assert!(!options.optimize);
        assert_eq!(options.ignored, ["-cl-nv-verbose"]);
    }

    #[test]
    fn rejects_bad_options() {
        let error = |text: &str| text.parse::<Options>().unwrap_err();
        assert_eq!(error("-D"), OptionsError::MissingValue("-D".into()));
        assert_eq!(error("-I \"open"), OptionsError::Quoting);
        assert_eq!(error("-cl-std=x.1"), OptionsError::UnknownVersion("x.1".into()));
        assert_eq!(error("€"), OptionsError::Unknown("€".into()));
        let misspelt = OptionsError::Misspelt("-cl-mad-enabel".into(), "-cl-mad-enable");
        assert_eq!(error("-cl-mad-enabel"), misspelt);
    }
}
