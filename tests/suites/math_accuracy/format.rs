//! The three floating-point types. An `f64` holds any of their values.

use half::f16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    Half,
    #[default]
    Float,
    Double,
}

impl Format {
    pub const ALL: [Format; 3] = [Format::Half, Format::Float, Format::Double];

    pub fn name(self) -> &'static str {
        ["half", "float", "double"][self as usize]
    }

    pub fn size_bytes(self) -> usize {
        [2, 4, 8][self as usize]
    }

    /// Without the implicit bit.
    pub fn mantissa_bits(self) -> i32 {
        [10, 23, 52][self as usize]
    }

    pub fn max_exponent(self) -> i32 {
        [15, 127, 1023][self as usize]
    }

    pub fn min_normal(self) -> f64 {
        libm::ldexp(1.0, 1 - self.max_exponent())
    }

    pub fn max(self) -> f64 {
        libm::ldexp(2.0 - self.ulp(1.0), self.max_exponent())
    }

    pub fn is_subnormal(self, value: f64) -> bool {
        value != 0.0 && value.abs() < self.min_normal()
    }

    /// The spacing of the numbers from `value` away from zero.
    pub fn ulp(self, value: f64) -> f64 {
        let exponent = libm::ilogb(value).clamp(1 - self.max_exponent(), self.max_exponent());
        libm::ldexp(1.0, exponent - self.mantissa_bits())
    }

    /// Rounds to nearest, ties to even.
    pub fn round(self, value: f64) -> f64 {
        let rounded = (value / self.ulp(value)).round_ties_even() * self.ulp(value);
        if rounded.abs() > self.max() { rounded * f64::INFINITY } else { rounded }
    }

    /// The bytes of numbers that this type holds exactly.
    pub fn encode(self, values: impl Iterator<Item = f64>) -> Vec<u8> {
        match self {
            Format::Half => values.flat_map(|value| f16::from_f64(value).to_ne_bytes()).collect(),
            Format::Float => values.flat_map(|value| (value as f32).to_ne_bytes()).collect(),
            Format::Double => values.flat_map(f64::to_ne_bytes).collect(),
        }
    }

    pub fn decode(self, bytes: &[u8]) -> Vec<f64> {
        let decode_one = |bytes| match self {
            Format::Half => f16::from_bits(bytemuck::pod_read_unaligned(bytes)).to_f64(),
            Format::Float => bytemuck::pod_read_unaligned::<f32>(bytes).into(),
            Format::Double => bytemuck::pod_read_unaligned(bytes),
        };
        bytes.chunks(self.size_bytes()).map(decode_one).collect()
    }
}
