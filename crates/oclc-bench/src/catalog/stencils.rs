//! Time steps on regular grids.

use crate::args;
use crate::workload::{Builder, Tolerance, groups, items};

const HEAT_RATE: f64 = 0.2;

pub fn heat2d(w: &mut Builder) {
    let [nx, ny] = w.sizes([3001, 2500]);
    let start = w.random(nx * ny, |rng| rng.f64());
    let (a, b) = (w.output::<f64>(nx * ny), w.output::<f64>(nx * ny));
    for (from, to) in [(start.id, a), (a, b), (b, a), (a, b)] {
        w.launch("heat", groups([nx, ny], [16, 16]), args![from, to, nx, ny, HEAT_RATE]);
    }
    w.cost(4 * 16 * nx * ny, 4 * 7 * nx * ny);
    w.expect(b, Tolerance::within(1e-13), |i| temperature(&start, nx, i, 4));
}

fn temperature(start: &[f64], nx: usize, i: usize, steps: u32) -> f64 {
    let is_inside = (1..nx - 1).contains(&(i % nx)) && (nx..start.len() - nx).contains(&i);
    if steps == 0 || !is_inside {
        return start[i];
    }
    let u = |i| temperature(start, nx, i, steps - 1);
    (1.0 - 4.0 * HEAT_RATE) * u(i) + HEAT_RATE * (u(i - 1) + u(i + 1) + u(i - nx) + u(i + nx))
}

pub fn wave3d(w: &mut Builder) {
    let [nx, ny, nz] = w.sizes([264, 250, 200]);
    let n = nx * ny * nz;
    let (field, current, speed) = (w.floats(n), w.floats(n), w.random(n, |rng| 0.1 * rng.f32()));
    let weights = w.input(vec![-205.0f32 / 72.0, 1.6, -0.2, 8.0 / 315.0, -1.0 / 560.0]);
    let arguments = args![field, current, speed, weights, nx, ny, nz];
    w.launch("wave", groups([nx, ny, nz], [32, 4, 2]), arguments);
    w.cost(16 * n, 34 * n);

    let axes = [(1, nx), (nx, ny), (nx * ny, nz)];
    w.expect(field.id, Tolerance::within(1e-5), |i| {
        if axes.iter().any(|(stride, size)| !(4..size - 4).contains(&(i / stride % size))) {
            return field[i];
        }
        let mut laplacian = 3.0 * weights[0] * current[i];
        for (stride, _) in axes {
            for r in 1..=4 {
                laplacian += weights[r] * (current[i - r * stride] + current[i + r * stride]);
            }
        }
        2.0 * current[i] - field[i] + speed[i] * laplacian
    });
}

pub fn life(w: &mut Builder) {
    let [width, height] = w.sizes([6000, 5000]);
    let board = w.random(width * height, |rng| u8::from(rng.bool()));
    let next = w.output::<u8>(board.len());
    w.launch("life", items([width, height]), args![board, next]);
    w.cost(2 * board.len(), 11 * board.len());
    w.expect(next, Tolerance::EXACT, |i| {
        let around = |at: usize, size: usize| [at + size - 1, at, at + 1].map(|at| at % size);
        let rows = around(i / width, height)
            .map(|y| around(i % width, width).map(|x| board[y * width + x]));
        let neighbours = rows.as_flattened().iter().sum::<u8>() - board[i];
        u8::from(neighbours == 3 || (neighbours == 2 && board[i] == 1))
    });
}
