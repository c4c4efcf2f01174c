//! Arithmetic on the types that a device lacks, against the host's, for edge and random values.

#![cfg(feature = "compiler")]

use oclc_runtime::interface::Feature;
use oclc_runtime::{Command, Device, DeviceOptions, Program, args};

/// An integer type of OpenCL C.
#[derive(Clone, Copy)]
struct Integer {
    name: &'static str,
    bits: u32,
    signed: bool,
}

const fn integer(name: &'static str, bits: u32, signed: bool) -> Integer {
    Integer { name, bits, signed }
}

const BYTES: [Integer; 2] = [integer("char", 8, true), integer("uchar", 8, false)];
const SHORTS: [Integer; 2] = [integer("short", 16, true), integer("ushort", 16, false)];
const LONGS: [Integer; 2] = [integer("long", 64, true), integer("ulong", 64, false)];

impl Integer {
    fn wrap(self, number: i128) -> i128 {
        let top = number << (128 - self.bits);
        if self.signed { top >> (128 - self.bits) } else { self.unsigned(number) }
    }

    fn unsigned(self, number: i128) -> i128 {
        number & ((1 << self.bits) - 1)
    }

    fn count(self, number: i128) -> u32 {
        number as u32 % self.bits
    }

    fn saturate(self, number: i128) -> i128 {
        let min = if self.signed { -(1 << (self.bits - 1)) } else { 0 };
        number.clamp(min, self.unsigned(!0) + min)
    }

    /// Nothing if the number is out of range.
    fn exactly(self, number: i128) -> Option<i128> {
        (self.wrap(number) == number).then_some(number)
    }
}

/// An expression of `x` and `y`, and its value if that is defined. The operands are vectors `v` and
/// `w` too, which C does not promote to `int`.
type Check = (&'static str, fn(Integer, i128, i128) -> Option<i128>);

const INTEGER_CHECKS: &[Check] = &[
    ("(v + w).x", |t, x, y| Some(t.wrap(x + y))),
    ("(v - w).x", |t, x, y| Some(t.wrap(x - y))),
    ("(v * w).x", |t, x, y| Some(t.wrap(x.wrapping_mul(y)))),
    ("(v / w).x", |t, x, y| t.exactly(x.checked_div(y)?)),
    ("(v % w).x", |t, x, y| t.exactly(x.checked_div(y)?).map(|_| x % y)),
    ("(v / (T)7).x", |_, x, _| Some(x / 7)),
    ("((v + w) / (w | (T)1)).x", |t, x, y| t.exactly(t.wrap(x + y) / (y | 1))),
    ("(v << w).x", |t, x, y| Some(t.wrap(x << t.count(y)))),
    ("(v >> w).x", |t, x, y| Some(x >> t.count(y))),
    ("((v * w) >> 5).x", |t, x, y| Some(t.wrap(x.wrapping_mul(y)) >> 5)),
    ("(v << 32 ^ w >> 33).x", |t, x, y| Some(t.wrap(x << t.count(32) ^ y >> t.count(33)))),
    ("(v < w).x", |_, x, y| Some(-i128::from(x < y))),
    ("(v + w <= w).x", |t, x, y| Some(-i128::from(t.wrap(x + y) <= y))),
    ("(v * v != w).x", |t, x, y| Some(-i128::from(t.wrap(x.wrapping_mul(x)) != y))),
    ("min(v, w).x", |_, x, y| Some(x.min(y))),
    ("max(v - w, w).x", |t, x, y| Some(t.wrap(x - y).max(y))),
    ("mul_hi(x, y)", |t, x, y| Some(t.wrap(x.wrapping_mul(y) >> t.bits))),
    ("add_sat(x, y)", |t, x, y| Some(t.saturate(x + y))),
    ("rotate(x, y)", |t, x, y| {
        let shifted = (t.unsigned(x) as u128) << t.count(y);
        Some(t.wrap((shifted | shifted >> t.bits) as i128))
    }),
    ("popcount(x)", |t, x, _| Some(t.unsigned(x).count_ones().into())),
    ("clz(x)", |t, x, _| Some((t.unsigned(x).leading_zeros() - (128 - t.bits)).into())),
    ("(long)(int)x * (int)y", |_, x, y| Some(i128::from(x as i32) * i128::from(y as i32))),
    ("classify(x + y)", |t, x, y| {
        let cases = [0, 1, t.wrap(-1), t.wrap(1 << (t.bits - 1))];
        Some(cases.iter().position(|&case| case == t.wrap(x + y)).map_or(-1, |at| 10 + at as i128))
    }),
    ("as_uint((float)x)", |_, x, _| Some((x as f32).to_bits().into())),
    ("as_uint((float)(uint)x)", |_, x, _| Some((x as u32 as f32).to_bits().into())),
    ("(T)as_float((uint)x)", |t, x, _| truncated(t, f32::from_bits(x as u32).into())),
    ("(T)((float)x * 0.75f)", |t, x, _| truncated(t, (x as f32 * 0.75).into())),
];

const DOUBLE_CHECKS: &[Check] = &[
    ("as_ulong((double)x)", |_, x, _| Some((x as f64).to_bits().into())),
    ("(T)as_double(x)", |t, x, _| truncated(t, f64::from_bits(x as u64))),
    ("(T)((double)x * 0.75)", |t, x, _| truncated(t, x as f64 * 0.75)),
    ("as_double(x) != as_double(x)", |_, x, _| Some(f64::from_bits(x as u64).is_nan().into())),
];

const HALF_CHECKS: &[Check] = &[
    ("as_ushort(-as_half((ushort)(x & 0xbfff | 0x400)))", |_, x, _| {
        Some((x & 0xbfff | 0x400) ^ 0x8000)
    }),
    ("(T)(half)(T)(x % 2048)", |_, x, _| Some(x % 2048)),
];

/// The operands are the bits of floats. Setting one keeps them from being subnormal.
const SPECIAL_CHECKS: &[Check] = &[
    ("FLOAT(x) != FLOAT(x)", |_, x, _| Some(float(x).is_nan().into())),
    ("FLOAT(x) == FLOAT(y)", |_, x, y| Some((float(x) == float(y)).into())),
    ("!(FLOAT(x) < FLOAT(y))", |_, x, y| Some(1 - i128::from(float(x) < float(y)))),
    ("FLOAT(x) < INFINITY", |_, x, _| Some((float(x) < f32::INFINITY).into())),
    ("FLOAT(x) >= INFINITY", |_, x, _| Some((float(x) >= f32::INFINITY).into())),
    ("FLOAT(x) <= -INFINITY", |_, x, _| Some((float(x) <= f32::NEG_INFINITY).into())),
    ("FLOAT(x) != -INFINITY", |_, x, _| Some((float(x) != f32::NEG_INFINITY).into())),
    ("fmin(FLOAT(x), FLOAT(y)) > 0", |_, x, y| Some((float(x).min(float(y)) > 0.0).into())),
];

fn float(bits: i128) -> f32 {
    f32::from_bits((bits as u32) << 16 | 1 << 23)
}

fn truncated(ty: Integer, number: f64) -> Option<i128> {
    ty.exactly(number as i128).filter(|_| !number.is_nan())
}

const PRELUDE: &str = "
    #pragma OPENCL EXTENSION cl_khr_fp16 : enable
    #define FLOAT(bits) as_float((uint)(bits) << 16 | 1 << 23)
    __attribute__((noinline)) long classify(T x) {
        switch (x) {
            case 0: return 10;
            case 1: return 11;
            case (T)-1: return 12;
            case (T)(1ul << (sizeof(T) * 8 - 1)): return 13;
            default: return -1;
        }
    }";

/// Each pair of numbers next to a power of two, and pairs with long runs of ones and zeros.
fn operands() -> Vec<[u64; 2]> {
    let powers = [0, 7, 8, 15, 16, 24, 31, 32, 33, 48, 53, 63].map(|exponent| 1u64 << exponent);
    let near = powers.iter().flat_map(|&power| [power - 1, power, power + 1]);
    // Ties in the rounding to floats and doubles, and the top bits of special floats and doubles.
    let others = [1 << 63 | 1 << 39, 1 << 63 | 1 << 39 | 1, 1 << 63 | 1 << 10, 0x7f80, 0x7fc0];
    let specials = [0xff80, 0x7ff << 52, 0x7ff << 52 | 1];
    let edges: Vec<u64> =
        near.chain(others).chain(specials).flat_map(|edge| [edge, edge.wrapping_neg()]).collect();
    let mut pairs: Vec<_> =
        edges.iter().flat_map(|&x| edges.iter().map(move |&y| [x, y])).collect();

    let mut dice = fastrand::Rng::with_seed(7);
    let mut random = || {
        let noise = dice.u64(..).unbounded_shr(dice.u32(0..96));
        (0..dice.u32(0..4)).fold(noise, |bits, _| bits ^ u64::MAX >> dice.u32(0..64))
    };
    pairs.resize_with(1 << 15, || [random(), random()]);
    pairs
}

fn open(mask: &str) -> Device {
    let mask = Some(mask.parse().unwrap());
    let options = DeviceOptions { validation: true, mask, ..DeviceOptions::default() };
    Device::with_options(&options).unwrap_or_else(|error| panic!("{error}"))
}

fn source(Integer { name, .. }: Integer, checks: &[Check]) -> String {
    let results: String = checks.iter().map(|check| format!("*out++ = {};\n", check.0)).collect();
    format!(
        "typedef {name} T;
        {PRELUDE}
        kernel void check(global const ulong2 *in, global ulong *out) {{
            T x = in[get_global_id(0)].x, y = in[get_global_id(0)].y;
            {name}2 v = x, w = y;
            out += get_global_id(0) * {count};
            {results}
        }}",
        count = checks.len()
    )
}

fn compare(device: &Device, types: &[Integer], checks: &[Check]) {
    let (queue, operands) = (device.queue(), operands());
    let inputs = device.buffer_from(&operands).unwrap();
    let outputs = device.buffer::<u64>(operands.len() * checks.len()).unwrap();
    for &ty in types {
        let program = Program::from_source(device, &source(ty, checks)).unwrap();
        let kernel = program.kernel("check").unwrap();
        // SAFETY: There is an input and a row of outputs for each work-item.
        let launch = unsafe {
            Command::launch_unchecked(&kernel, operands.len(), &args![&inputs, &outputs])
        };
        queue.enqueue(launch.unwrap(), &[]).unwrap();

        let results = queue.read(&outputs).unwrap();
        for (pair, row) in operands.iter().zip(results.chunks(checks.len())) {
            let [x, y] = pair.map(|bits| ty.wrap(bits.into()));
            for (&(text, reference), &found) in checks.iter().zip(row) {
                let Some(expected) = reference(ty, x, y) else { continue };
                assert_eq!(found, expected as u64, "{text} for the {}s {x} and {y}", ty.name);
            }
        }
    }
    assert_eq!(device.take_validation_messages(), Vec::<String>::new());
}

#[test]
fn integers_of_all_widths_on_the_floor() {
    compare(&open("floor"), &[BYTES, SHORTS, LONGS].concat(), INTEGER_CHECKS);
}

#[test]
fn special_floats_without_float_controls() {
    compare(&open("floor"), &SHORTS[1..], SPECIAL_CHECKS);
}

#[test]
fn bytes_beside_the_devices_own_shorts_and_longs() {
    compare(&open("-int8"), &BYTES[..1], INTEGER_CHECKS);
}

#[test]
fn doubles_without_longs() {
    let device = open("-int64,-preserve-specials64");
    if device.target().has(Feature::Float64) {
        compare(&device, &LONGS, DOUBLE_CHECKS);
    }
}

#[test]
fn halves_without_shorts_or_longs() {
    let device = open("-int16,-int64");
    if device.target().has(Feature::Float16) {
        compare(&device, &[SHORTS[0], LONGS[0]], HALF_CHECKS);
    }
}

#[test]
fn the_build_fails_for_what_no_launch_could_compile() {
    let device = open("floor");
    let failures = [
        (
            "void add(global long *p) {\natom_inc(p); } kernel void k(global long *p) { add(p); }",
            "'int64-atomics'",
        ),
        ("\nkernel void k(global int *p) { int a[3 << 27]; a[p[0]] = 1; *p = a[p[1]]; }", "1 GiB"),
    ];
    for (source, limit) in failures {
        let error = Program::from_source(&device, source).unwrap_err().to_string();
        assert!(error.contains(limit) && error.contains("<source>:2:"), "{error}");
    }
    let never_called = "void add(global long *p) { atom_inc(p); } kernel void k() {}";
    Program::from_source(&device, never_called).unwrap();
}
