//! The workloads. At scale 1 they are sized for a large GPU.

use oclc_samples::{fft, histogram, mandelbrot, matmul, nbody, reduction, saxpy, scan, sha256};

use crate::workload::Argument::Buffer;
use crate::workload::{BufferId, Builder, Workload, local, value};

/// Makes a workload, with its amount of work multiplied by the argument.
pub type Describe = fn(f64) -> Workload;

pub const WORKLOADS: &[(&str, Describe)] = &[
    ("saxpy", saxpy),
    ("reduction", reduction),
    ("scan", scan),
    ("matmul", matmul),
    ("histogram", histogram),
    ("nbody", nbody),
    ("mandelbrot", mandelbrot),
    ("sha256", sha256),
    ("fft", fft),
];

fn scaled(size: usize, scale: f64) -> usize {
    (size as f64 * scale).ceil() as usize
}

fn saxpy(scale: f64) -> Workload {
    let n = scaled(1 << 26, scale);
    let problem = saxpy::Problem::new(n);
    let mut w = Builder::default();
    let (x, y) = (w.input(&problem.x), w.input(&problem.y));
    w.launch("saxpy", [n], None, &[value(problem.a), Buffer(x), Buffer(y), value(n as i32)]);
    w.finish(saxpy::SOURCE, move |results| problem.check(&results.read(y)?))
}

fn reduction(scale: f64) -> Workload {
    use reduction::LOCAL_SIZE;
    let n = scaled(1 << 26, scale);
    let problem = reduction::Problem::new(n);
    let groups = problem.groups();
    let mut w = Builder::default();
    let values = w.input(&problem.values);
    let (sums, total) = (w.output::<f32>(groups), w.output::<f32>(1));
    for (from, to, n, groups) in [(values, sums, n, groups), (sums, total, groups, 1)] {
        let arguments = [Buffer(from), Buffer(to), local::<f32>(LOCAL_SIZE), value(n as u32)];
        w.launch("reduce_sum", [groups * LOCAL_SIZE], Some([LOCAL_SIZE]), &arguments);
    }
    w.finish(reduction::SOURCE, move |results| problem.check(&results.read(total)?))
}

fn scan(scale: f64) -> Workload {
    let n = scaled(1 << 25, scale);
    let problem = scan::Problem::new(n);
    let mut w = Builder::default();
    let values = w.input(&problem.values);
    let sums = scan_level(&mut w, values, n);
    w.finish(scan::SOURCE, move |results| problem.check(&results.read(sums)?))
}

fn scan_level(w: &mut Builder, values: BufferId, n: usize) -> BufferId {
    use scan::{BLOCK, LOCAL_SIZE};
    let blocks = n.div_ceil(BLOCK);
    let (global_size, local_size) = ([blocks * LOCAL_SIZE], Some([LOCAL_SIZE]));
    let (sums, totals) = (w.output::<u32>(n), w.output::<u32>(blocks));
    let arguments =
        [Buffer(values), Buffer(sums), Buffer(totals), local::<u32>(BLOCK), value(n as u32)];
    w.launch("scan_blocks", global_size, local_size, &arguments);
    if blocks > 1 {
        let offsets = scan_level(w, totals, blocks);
        let arguments = [Buffer(sums), Buffer(offsets), value(n as u32)];
        w.launch("add_offsets", global_size, local_size, &arguments);
    }
    sums
}

fn matmul(scale: f64) -> Workload {
    let n = scaled(2048, scale.cbrt());
    let problem = matmul::Problem::new(n, n, n);
    let mut w = Builder::default();
    let (a, b, c) = (w.input(&problem.a), w.input(&problem.b), w.output::<f32>(n * n));
    let side = || value(n as i32);
    let arguments = [Buffer(a), Buffer(b), Buffer(c), side(), side(), side()];
    w.launch("matmul", problem.global_size(), Some([matmul::TILE; 2]), &arguments);
    w.finish(matmul::SOURCE, move |results| problem.check(&results.read(c)?))
}

fn histogram(scale: f64) -> Workload {
    let n = scaled(1 << 28, scale);
    let problem = histogram::Problem::new(n);
    let mut w = Builder::default();
    let (bytes, bins) = (w.input(&problem.bytes), w.input(&[0u32; histogram::BINS]));
    let arguments = [Buffer(bytes), value(n as u32), Buffer(bins)];
    w.launch("histogram", [problem.global_size()], Some([histogram::LOCAL_SIZE]), &arguments);
    w.finish(histogram::SOURCE, move |results| problem.check(&results.read(bins)?))
}

fn nbody(scale: f64) -> Workload {
    let problem = nbody::Problem::new(scaled(1 << 16, scale.sqrt()));
    let n = problem.bodies.len();
    let mut w = Builder::default();
    let (bodies, velocities) = (w.input(&problem.bodies), w.input(&problem.velocities));
    let moved = w.output::<[f32; 4]>(n);
    let arguments = [
        Buffer(bodies),
        Buffer(moved),
        Buffer(velocities),
        local::<[f32; 4]>(nbody::LOCAL_SIZE),
        value(nbody::TIME_STEP),
        value(nbody::SOFTENING_SQUARED),
    ];
    w.launch("nbody_step", [n], Some([nbody::LOCAL_SIZE]), &arguments);
    w.finish(nbody::SOURCE, move |results| {
        problem.check(&results.read(moved)?, &results.read(velocities)?)
    })
}

fn mandelbrot(scale: f64) -> Workload {
    let problem = mandelbrot::Problem::new(scaled(6400, scale.sqrt()));
    let mut w = Builder::default();
    let image = w.output::<[u8; 4]>(problem.width * problem.height);
    let arguments = [
        Buffer(image),
        value(problem.width as i32),
        value(problem.height as i32),
        value(problem.corner),
        value(problem.spacing),
        value(mandelbrot::LIMIT),
    ];
    w.launch("mandelbrot", problem.global_size(), Some(mandelbrot::LOCAL_SIZE), &arguments);
    w.finish(mandelbrot::SOURCE, move |results| problem.check(&results.read(image)?))
}

fn sha256(scale: f64) -> Workload {
    use sha256::{LENGTH, LOCAL_SIZE};
    let count = scaled(1 << 22, scale);
    let problem = sha256::Problem::new(count);
    let mut w = Builder::default();
    let (messages, digests) = (w.input(&problem.messages), w.output::<[u32; 8]>(count));
    let arguments = [Buffer(messages), value(LENGTH as u32), value(count as u32), Buffer(digests)];
    w.launch("sha256", [count.next_multiple_of(LOCAL_SIZE)], Some([LOCAL_SIZE]), &arguments);
    w.finish(sha256::SOURCE, move |results| problem.check(&results.read(digests)?))
}

fn fft(scale: f64) -> Workload {
    use fft::{LOCAL_FLOATS, LOCAL_SIZE};
    let problem = fft::Problem::new(scaled(1 << 15, scale));
    let mut w = Builder::default();
    let signals = w.input(&problem.signals);
    let spectra = w.output::<[f32; 2]>(problem.signals.len());
    let plane = || local::<f32>(LOCAL_FLOATS);
    let arguments = [Buffer(signals), Buffer(spectra), plane(), plane()];
    w.launch("fft1D_1024", [problem.transforms * LOCAL_SIZE], Some([LOCAL_SIZE]), &arguments);
    w.finish(fft::SOURCE, move |results| problem.check(&results.read(spectra)?))
}
