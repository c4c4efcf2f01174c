//! Runs `spirv-val`.

use std::io::{Seek, Write};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use oclc_interface::Reflection;

use crate::setup::Checker;

/// Checks a module against the rules of the Vulkan version that it says it is for.
pub fn validate(words: &[u32]) -> Result<()> {
    let Reflection { vulkan, kernels, .. } = Reflection::from_spirv(words)?;
    if !Checker::SpirvVal.is_enabled() {
        return Ok(());
    }
    let mut file = tempfile::tempfile()?;
    file.write_all(bytemuck::cast_slice(words))?;
    file.rewind()?;
    let output = Command::new("spirv-val")
        .args(["--target-env", &vulkan.to_string(), "-"])
        .stdin(file)
        .output()
        .context("cannot start spirv-val (Debian and Ubuntu: sudo apt install spirv-tools)")?;
    let message = String::from_utf8_lossy(&output.stderr);
    let names: Vec<_> = kernels.iter().map(|kernel| &kernel.signature.name).collect();
    ensure!(output.status.success(), "spirv-val rejects the module of {names:?}: {message}");
    Ok(())
}
