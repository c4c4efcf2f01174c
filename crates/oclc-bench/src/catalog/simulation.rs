//! Signals, random paths and particles.

use std::f64::consts::TAU;

use crate::args;
use crate::workload::{Builder, Tolerance, groups, items};

/// The signal is a few impulses, whose spectrum is cheap to work out on the host.
pub fn fft_radix2(w: &mut Builder) {
    let n = w.size(1 << 22).next_power_of_two();
    let impulses = [1, n / 7, n / 3, n / 2, n - 2];
    let mut signal = vec![[0f32; 2]; n];
    for at in impulses {
        signal[at][0] += 1.0;
    }
    let mut from = w.buffer(&signal);
    let scratch = [w.output::<[f32; 2]>(n), w.output::<[f32; 2]>(n)];
    let passes = n.ilog2() as usize;
    for pass in 0..passes {
        w.launch("fft_pass", items([n / 2]), args![from, scratch[pass % 2], 1 << pass]);
        from = scratch[pass % 2];
    }
    w.cost(16 * n * passes, 7 * n * passes);
    w.expect(from, Tolerance::within(1e-4), |i| {
        let part = if i % 2 == 0 { f64::cos } else { f64::sin };
        let wave = |at: usize| part(-TAU * (at * (i / 2) % n) as f64 / n as f64);
        impulses.map(wave).iter().sum::<f64>() as f32
    });
}

pub fn monte_carlo(w: &mut Builder) {
    let (paths, steps) = (w.size(500_000), 100usize);
    let [spot, strike, rate, volatility] = [100.0f32, 90.0, 0.03, 0.25];
    let (seeds, payoffs) = (w.random(paths, |rng| rng.u32(..)), w.output::<f32>(paths));
    let arguments = args![seeds, payoffs, spot, strike, rate, volatility, steps];
    w.launch("asian_option", items([paths]), arguments);
    w.cost(8 * paths, 22 * paths * steps);

    let dt = 1.0 / steps as f32;
    w.expect(payoffs, Tolerance::within(5e-3), |path| {
        let mut state = seeds[path];
        let mut uniform = || {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            f64::from((state >> 8) + 1) / f64::from(1 << 24)
        };
        let (mut price, mut total) = (spot, 0.0);
        for _ in 0..steps {
            let normal = ((-2.0 * uniform().ln()).sqrt() * (TAU * uniform()).cos()) as f32;
            price *=
                ((rate - 0.5 * volatility.powi(2)) * dt + volatility * dt.sqrt() * normal).exp();
            total += price;
        }
        (-rate).exp() * (total * dt - strike).max(0.0)
    });
}

pub fn particles(w: &mut Builder) {
    const FIELDS: usize = 8;
    let (count, dt, drag) = (w.size(3_000_000), 0.01f32, 0.1f32);
    let particles = w.random(count, |rng| {
        let [x, y, z, vx, vy, vz] = [(); 6].map(|()| 2.0 * rng.f32() - 1.0);
        [x, y, z, vx, vy, vz, 1.0 + rng.f32(), 0.0]
    });
    w.launch("advance", groups([count], [128]), args![particles, count, dt, drag]);
    w.cost(2 * 4 * FIELDS * count, 24 * count);

    // Rounding decides whether a particle at a wall bounces.
    w.expect(particles.id, Tolerance::within(1e-5).except_for(1e-3), |i| {
        let [x, y, z, vx, vy, vz, mass, age] = particles[i / FIELDS];
        let advance = |position: f32, velocity: f32| {
            let velocity = velocity - drag / mass * velocity * dt;
            let position = position + velocity * dt;
            if position.abs() > 1.0 {
                (position.signum(), -0.9 * velocity)
            } else {
                (position, velocity)
            }
        };
        let ((x, vx), (y, vy), (z, vz)) =
            (advance(x, vx), advance(y, vy - 9.81 * dt), advance(z, vz));
        [x, y, z, vx, vy, vz, mass, age + dt][i % FIELDS]
    });
}
