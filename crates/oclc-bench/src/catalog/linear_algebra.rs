//! Dense matrices and vectors.

use crate::args;
use crate::workload::{Builder, Tolerance, groups, items};

/// Element `index` of the product of row-major matrices, of which `b` has `columns` columns.
fn product(a: &[f32], b: &[f32], columns: usize, index: usize) -> f32 {
    let depth = b.len() / columns;
    let row = &a[index / columns * depth..][..depth];
    let column = b[index % columns..].iter().step_by(columns);
    row.iter().zip(column).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum::<f64>() as f32
}

pub fn gemm(w: &mut Builder) {
    let [m, n, k] = w.sizes([1500, 1200, 1000]);
    let (a, b, c) = (w.floats(m * k), w.floats(k * n), w.output::<f32>(m * n));
    w.launch("gemm", items([n, m]), args![m, n, k, a, b, c]);
    w.cost(4 * (m * k + k * n + m * n), 2 * m * n * k);
    w.expect(c, Tolerance::within(5e-4), |i| product(&a, &b, n, i));
}

pub fn gemm_blocked(w: &mut Builder) {
    let n = w.sizes([2048; 3])[0].next_multiple_of(64);
    let (a, b, c) = (w.floats(n * n), w.floats(n * n), w.output::<f32>(n * n));
    w.launch("gemm_blocked", groups([n / 4; 2], [16; 2]), args![a, b, c, n]);
    w.cost(12 * n * n, 2 * n * n * n);
    w.expect(c, Tolerance::within(1e-3), |i| product(&a, &b, n, i));
}

pub fn gemv(w: &mut Builder) {
    let [rows, columns] = w.sizes([12_000, 2500]);
    let (a, x, y) = (w.floats(rows * columns), w.floats(columns), w.floats(rows));
    let (alpha, beta) = (1.5f32, 0.5f32);
    let arguments = args![rows as u64, columns as u64, alpha, a, x, beta, y];
    w.launch("gemv", groups([rows], [64]), arguments);
    w.cost(4 * (a.len() + columns + 2 * rows), 2 * a.len());
    w.expect(y.id, Tolerance::within(1e-3), |i| alpha * product(&a, &x, 1, i) + beta * y[i]);
}

/// A thousand short launches, each with another argument and offset.
pub fn lu(w: &mut Builder) {
    let [n, ..] = w.sizes([500; 3]);
    // A heavy diagonal makes pivoting needless.
    let heavy = |i: usize| if i / n == i % n { 20.0 } else { 0.0 };
    let a =
        w.input((0..n * n).map(|i| heavy(i) + ((i * i % 1009) as f32 / 1009.0 - 0.5)).collect());
    let (factors, mut expected) = (w.output::<f32>(n * n), a.to_vec());
    w.launch("copy_matrix", items([n * n]), args![a, factors]);
    for k in 0..n - 1 {
        let (first, rest) = (k + 1, n - k - 1);
        w.launch("scale_column", groups([rest], [64]).with_offset([first]), args![factors, n, k]);
        let corner = groups([rest; 2], [16; 2]).with_offset([first; 2]);
        w.launch("eliminate", corner, args![factors, n, k]);

        for row in first..n {
            expected[row * n + k] /= expected[k * n + k];
            for column in first..n {
                expected[row * n + column] -= expected[row * n + k] * expected[k * n + column];
            }
        }
    }
    w.cost(8 * n * n * n / 3, 2 * n * n * n / 3);
    w.expect(factors, Tolerance::within(1e-3), |i| expected[i]);
}

pub fn mlp(w: &mut Builder) {
    let batch = w.size(200);
    let mut inputs = 784;
    let pixels = w.floats(batch * inputs);
    let (mut layer, mut expected) = (pixels.id, pixels.to_vec());
    let (mut bytes, mut operations) = (0, 0);
    for outputs in [300, 100, 10] {
        let weights = w.random(inputs * outputs, |rng| 0.2 * rng.f32() - 0.1);
        let (bias, next) = (w.floats(outputs), w.output::<f32>(batch * outputs));
        let arguments = args![layer, weights, bias, next, inputs, outputs];
        w.launch("dense", items([outputs, batch]), arguments);
        w.launch("activate", items([batch * outputs]), args![next]);

        let neuron = |i| (product(&expected, &weights, outputs, i) + bias[i % outputs]).tanh();
        expected = (0..batch * outputs).map(neuron).collect();
        bytes += 4 * (weights.len() + batch * (inputs + 3 * outputs));
        operations += 2 * batch * weights.len();
        (layer, inputs) = (next, outputs);
    }
    w.cost(bytes, operations);
    w.expect(layer, Tolerance::within(1e-4), |i| expected[i]);
}

pub fn kmeans(w: &mut Builder) {
    const FEATURES: usize = 12;
    let (count, clusters) = (w.size(750_000), 20);
    // Whole numbers make the distances exact, and so the ties too.
    let point = |rng: &mut fastrand::Rng| [(); FEATURES].map(|()| f32::from(rng.u8(..)));
    let (points, centres) = (w.random(count, point), w.random(clusters, point));
    let (membership, sizes) = (w.output::<i32>(count), w.buffer(&vec![0; clusters]));
    let arguments = args![points, centres, membership, sizes, count, clusters, FEATURES];
    w.launch("assign", groups([count], [256]), arguments);
    w.cost(4 * count * (FEATURES + 1), 3 * count * clusters * FEATURES);

    w.compare::<i32>(sizes, Tolerance::EXACT);
    w.expect(membership, Tolerance::EXACT, |p| {
        let distance = |&c: &usize| {
            points[p].iter().zip(centres[c]).map(|(a, b)| (a - b).powi(2)).sum::<f32>() as u32
        };
        (0..clusters).min_by_key(distance).map_or(-1, |nearest| nearest as i32)
    });
}

pub fn transpose(w: &mut Builder) {
    let [width, height] = w.sizes([5000, 4001]);
    let (matrix, out) = (w.floats(width * height), w.output::<f32>(width * height));
    let range = groups([width, height.div_ceil(4)], [32, 8]);
    w.launch("transpose", range, args![matrix, out, width, height]);
    w.cost(8 * width * height, 0);
    w.expect(out, Tolerance::EXACT, |i| matrix[i % height * width + i / height]);
}
