//! OpenCL's build options on the command line.
//!
//! clap only finds them, for the sake of help and completions. The compiler library says what they
//! mean, so they mean the same as in an option string.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command, FromArgMatches, ValueHint, value_parser};
use oclc_compiler::{Flag, Options};

/// Flatten this into a command that compiles.
#[derive(Clone, Debug)]
pub struct BuildOptions(pub Options);

/// Options with a value. Each id is the text that comes before the value in an option string.
const WITH_VALUE: [&str; 5] = ["-D", "-U", "-W", "-O", "-cl-std="];

/// Gives a second dash to the long options that compilers spell with one, as clap needs.
pub fn with_double_dashes(words: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut is_past_options = false;
    let respell = |word: OsString| {
        is_past_options |= word == "--";
        let Some(text) = word.to_str().filter(|_| !is_past_options) else { return word };
        match text.split_at_checked(3) {
            Some((option @ ("-MF" | "-MT"), value)) if !value.is_empty() => {
                format!("-{option}={value}").into()
            }
            Some(("-MF" | "-MT" | "-MD", _)) => format!("-{text}").into(),
            _ if text.starts_with("-cl-") => format!("-{text}").into(),
            _ => word,
        }
    };
    words.map(respell).collect()
}

impl clap::Args for BuildOptions {
    fn augment_args(command: Command) -> Command {
        let valued = |id, name| Arg::new(id).value_name(name).action(ArgAction::Append);
        let switch = |id| Arg::new(id).action(ArgAction::SetTrue).overrides_with(id);
        let folder = valued("-I", "FOLDER").value_parser(value_parser!(PathBuf));
        let common = [
            valued("-D", "NAME[=BODY]").short('D').help("Define a macro"),
            valued("-U", "NAME").short('U').help("Undefine a macro"),
            folder.short('I').value_hint(ValueHint::DirPath).help("Search a folder for headers"),
            switch("-w").short('w').help("Show no warnings"),
            valued("-W", "WARNING").short('W').help("-Werror, -Wall, -Wno-NAME or -Werror=NAME"),
            valued("-O", "LEVEL").short('O').help("-O0 does not optimise; all other levels do"),
            switch("-g").short('g').help("Carry source lines into the SPIR-V"),
            valued("-cl-std=", "VERSION")
                .long("cl-std")
                .help("CL1.0, CL1.1, CL1.2 (the default), CL2.0 or CL3.0"),
        ];
        let flags = Flag::all()
            .map(|flag| switch(flag.spelling()).long(&flag.spelling()[1..]).help(flag.help()));
        command.args(common.into_iter().chain(flags).map(|arg| arg.help_heading("Build options")))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for BuildOptions {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut words = Vec::new();
        for id in WITH_VALUE {
            let values = matches.get_many::<String>(id).unwrap_or_default();
            let indices = matches.indices_of(id).unwrap_or_default();
            // An empty value must not make the option take the next word.
            let word = |value: &str| format!("{id}{}", if value.is_empty() { " " } else { value });
            words.extend(indices.zip(values.map(|value| word(value))));
        }
        for id in Flag::all().map(Flag::spelling).chain(["-w", "-g"]) {
            words.extend(
                matches.get_flag(id).then(|| (matches.index_of(id).unwrap_or(0), id.into())),
            );
        }
        words.sort();
        let mut options = Options::from_words(words.into_iter().map(|(_, word)| word))
            .map_err(|error| clap::Error::raw(ErrorKind::InvalidValue, error))?;
        options.include_dirs.extend(matches.get_many::<PathBuf>("-I").unwrap_or_default().cloned());
        Ok(BuildOptions(options))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
