//! The `oclc` command.

#![deny(unsafe_code)]

mod build_options;
mod compile;
mod depfile;
mod devices;
mod exec;
mod facts;
mod failure;
mod inspect;
mod output;
mod run;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::failure::{Failure, Format};

/// Compile OpenCL C to Vulkan compute shaders
#[derive(Parser)]
#[command(name = "oclc", version, arg_required_else_help = true, args_override_self = true)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
#[command(after_help = "The --cl-* options, --MD, --MF and --MT also work with one dash.")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    compile: compile::Args,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Run a kernel, and print or save what it writes
    Run(Box<run::Args>),
    /// Run an OpenCL program with oclc as its platform
    Exec(exec::Args),
    /// Show a program's kernels, what they need, and what a driver makes of them
    Inspect(Box<inspect::Args>),
    /// List the Vulkan devices and what each supports
    Devices,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

fn main() -> ExitCode {
    let cli = Cli::parse_from(build_options::with_double_dashes(std::env::args_os()));
    match cli.command {
        None => compile::run(&cli.compile),
        Some(Command::Run(args)) => Format::Auto.conclude(args.run()),
        Some(Command::Exec(args)) => args.run(),
        Some(Command::Inspect(args)) => Format::Auto.conclude(args.run()),
        Some(Command::Devices) => Format::Auto.conclude(devices::list()),
        Some(Command::Completions { shell }) => Format::Auto.conclude(print_completions(shell)),
    }
}

fn print_completions(shell: clap_complete::Shell) -> Result<(), Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "oclc", &mut script);
    output::write_stdout(&script)
}
