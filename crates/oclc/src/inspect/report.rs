//! The text that `oclc inspect` shows.

use oclc_interface::{ArgumentLayout, KernelLayout, Parameter, ParameterKind, Reflection};
use oclc_runtime::{DeviceInfo, Statistic};

pub fn kernel(module: &Reflection, kernel: &KernelLayout) -> String {
    let signature = &kernel.signature;
    let mut text = format!("kernel {}\n", printable(&signature.name));
    for (index, (parameter, place)) in
        signature.parameters.iter().zip(&kernel.arguments).enumerate()
    {
        text += &row(&format!("Argument {index}"), &(declaration(parameter) + usage(place)));
    }
    if let Some([x, y, z]) = signature.required_local_size {
        text += &row("Work-group", &format!("{x} x {y} x {z}"));
    }
    let features: String = module.features.iter().map(|feature| format!(" {feature}")).collect();
    text += &row("Needs", &format!("{}{features}", module.vulkan));
    text += &row("Addressing", &module.addressing.to_string());

    let block = kernel.argument_block;
    let home = if block.binding.is_some() { "a buffer" } else { "push constants" };
    text += &row("Argument block", &format!("{} bytes, in {home}", block.size_bytes));
    let has_local_arguments = signature.parameters.iter().any(|it| it.kind == ParameterKind::Local);
    let more = if has_local_arguments { ", and the arguments'" } else { "" };
    text += &row("Local memory", &format!("{} bytes{more}", kernel.local_memory_bytes));
    text += &row("Private memory", &format!("{} bytes", kernel.private_memory_bytes));
    if let Some(data) = &kernel.program_data {
        text += &row("Constant data", &format!("{} bytes", data.bytes.len()));
    }
    let assumptions = kernel.assumptions();
    if !assumptions.is_empty() {
        text += &row("Compiled for", &assumptions.join(", "));
    }
    text
}

pub fn statistics(device: &DeviceInfo, statistics: &[Statistic]) -> String {
    let mut text = row("Device", &format!("{}, {}", device.name, device.driver));
    if statistics.is_empty() {
        text += "    The driver gives no statistics.\n";
    }
    let line = |Statistic { name, value }: &Statistic| format!("    {name:<24} {value}\n");
    text + &statistics.iter().map(line).collect::<String>()
}

fn row(key: &str, value: &str) -> String {
    format!("  {key:<16}{}\n", printable(value))
}

/// A module's names may hold anything, and must not steer the terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

fn declaration(Parameter { name, kind, type_name, qualifiers, image, .. }: &Parameter) -> String {
    let space = match kind {
        ParameterKind::Global | ParameterKind::Constant | ParameterKind::Local => {
            format!("{kind} ")
        }
        _ => image.map(|image| format!("{} ", image.access)).unwrap_or_default(),
    };
    let word = |is_present, word| if is_present { word } else { "" };
    let constant = word(qualifiers.is_const && *kind != ParameterKind::Constant, "const ");
    let volatile = word(qualifiers.is_volatile, "volatile ");
    let restrict = word(qualifiers.is_restrict, "restrict ");
    format!("{space}{constant}{volatile}{type_name} {restrict}{name}")
}

fn usage(place: &ArgumentLayout) -> &'static str {
    match *place {
        ArgumentLayout::Buffer { read: true, written: true, .. } => " (read and written)",
        ArgumentLayout::Buffer { read: true, .. } => " (read)",
        ArgumentLayout::Buffer { written: true, .. } => " (written)",
        ArgumentLayout::Buffer { .. } => " (not accessed)",
        _ => "",
    }
}
