//! A generated program with its launches, and its form as a test case.

use oclc_interface::ScalarType;

use crate::draft::Draft;

/// The name of every program's kernel.
pub const KERNEL: &str = "test";

#[derive(Clone, Debug)]
pub struct Program {
    pub(crate) draft: Draft,
    pub(crate) launches: Vec<Launch>,
}

#[derive(Clone, Debug)]
pub struct Launch {
    /// This and the next two have one number for each dimension.
    pub global_size: Vec<usize>,
    pub global_offset: Vec<usize>,
    pub local_size: Option<Vec<usize>>,
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Debug)]
pub enum Argument {
    Integer(ScalarType, u64),
    Local {
        size_bytes: usize,
    },
    Buffer(Buffer),
    /// Part or all of the buffer that is the earlier argument `parent`.
    Within {
        parent: usize,
        offset_bytes: usize,
        size_bytes: usize,
    },
}

#[derive(Clone, Debug)]
pub struct Buffer {
    pub scalar: ScalarType,
    pub length: usize,
    /// The bytes that repeat to fill the buffer.
    pub pattern: Vec<u8>,
    pub role: Role,
}

#[derive(Clone, Copy, Debug)]
pub enum Role {
    Input,
    /// An input in the `constant` address space.
    Constant,
    Output,
}

/// The bytes of each output after a launch, with the index of its argument.
pub type Outputs = Vec<(usize, Vec<u8>)>;

impl Program {
    pub fn source(&self) -> String {
        self.draft.source()
    }

    /// The text of a file for `tests/cases/run`, given each launch's expected outputs.
    pub(crate) fn case(&self, expected: &[Outputs]) -> String {
        let mut lines = vec!["/*!".to_owned(), "[config]".to_owned()];
        lines.push(format!("kernel_name: {KERNEL}"));
        let source = self.source();
        if source.contains("double") {
            lines.push("require_device_extensions: cl_khr_fp64".to_owned());
        }
        for (index, (launch, outputs)) in self.launches.iter().zip(expected).enumerate() {
            lines.push(format!("\n[test]\nname: launch {index}"));
            lines.extend(launch.entries(outputs));
        }
        format!("{}\n!*/\n\n{source}", lines.join("\n"))
    }
}

impl Launch {
    fn entries(&self, outputs: &Outputs) -> Vec<String> {
        let three =
            |sizes: &[usize]| [0, 1, 2].map(|d| sizes.get(d).unwrap_or(&0).to_string()).join(" ");
        let mut entries = vec![
            format!("dimensions: {}", self.global_size.len()),
            format!("global_size: {}", three(&self.global_size)),
            format!("global_offset: {}", three(&self.global_offset)),
            format!("local_size: {}", self.local_size.as_deref().map_or("NULL".to_owned(), three)),
        ];
        for (index, argument) in self.arguments.iter().enumerate() {
            entries.push(format!("arg_in: {index} {}", argument.entry()));
        }
        for (index, bytes) in outputs {
            if let Argument::Buffer(buffer) = &self.arguments[*index] {
                entries.push(format!("arg_out: {index} {}", buffer.entry("", bytes)));
            }
        }
        entries
    }
}

impl Argument {
    fn entry(&self) -> String {
        match self {
            Argument::Integer(scalar, value) => format!("{scalar} {value}"),
            Argument::Local { size_bytes } => format!("buffer uchar[{size_bytes}] NULL"),
            Argument::Buffer(buffer) => buffer.entry(" repeat", &buffer.pattern),
            Argument::Within { parent, offset_bytes, size_bytes } => {
                format!("buffer uchar[{size_bytes}] within {parent} {offset_bytes}")
            }
        }
    }
}

impl Buffer {
    pub fn size_bytes(&self) -> usize {
        self.length * self.scalar.size_bytes() as usize
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.pattern.iter().copied().cycle().take(self.size_bytes()).collect()
    }

    fn entry(&self, keyword: &str, bytes: &[u8]) -> String {
        let number = |bytes: &[u8]| {
            let bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
            match self.scalar {
                ScalarType::Float => format!("{:?}", f32::from_bits(bits as u32)),
                _ => format!("{bits:#x}"),
            }
        };
        let numbers: Vec<_> = bytes.chunks(self.scalar.size_bytes() as usize).map(number).collect();
        format!("buffer {}[{}]{keyword} {}", self.scalar, self.length, numbers.join(" "))
    }
}
