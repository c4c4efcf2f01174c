//! The programs of `samples/`, with their own inputs and checks.

use oclc_samples::{fft, histogram, mandelbrot, matmul, nbody, reduction, saxpy, scan, sha256};

use crate::args;
use crate::workload::{Builder, MemoryId, Tolerance, groups, items, local};

pub fn saxpy(w: &mut Builder) {
    let n = w.size(1 << 25);
    let problem = saxpy::Problem::new(n);
    let (x, y) = (w.buffer(&problem.x), w.buffer(&problem.y));
    w.launch("saxpy", items([n]), args![problem.a, x, y, n]);
    w.cost(12 * n, 2 * n);
    w.compare::<f32>(y, Tolerance::within(1e-6));
    w.check(move |results| problem.check(results.get(y)?));
}

pub fn reduction(w: &mut Builder) {
    use reduction::LOCAL_SIZE;
    let n = w.size(1 << 26);
    let problem = reduction::Problem::new(n);
    let count = problem.groups();
    let values = w.buffer(&problem.values);
    let (sums, total) = (w.output::<f32>(count), w.output::<f32>(1));
    for (from, to, n, count) in [(values, sums, n, count), (sums, total, count, 1)] {
        let arguments = args![from, to, local::<f32>(LOCAL_SIZE), n];
        w.launch("reduce_sum", groups([count * LOCAL_SIZE], [LOCAL_SIZE]), arguments);
    }
    w.cost(4 * n, n);
    w.compare::<f32>(total, Tolerance::EXACT);
    w.check(move |results| problem.check(results.get(total)?));
}

pub fn scan(w: &mut Builder) {
    let n = w.size(1 << 24);
    let problem = scan::Problem::new(n);
    let values = w.buffer(&problem.values);
    let sums = scan_level(w, values, n);
    w.cost(16 * n, 3 * n);
    w.compare::<u32>(sums, Tolerance::EXACT);
    w.check(move |results| problem.check(results.get(sums)?));
}

fn scan_level(w: &mut Builder, values: MemoryId, n: usize) -> MemoryId {
    use scan::{BLOCK, LOCAL_SIZE};
    let blocks = n.div_ceil(BLOCK);
    let range = groups([blocks * LOCAL_SIZE], [LOCAL_SIZE]);
    let (sums, totals) = (w.output::<u32>(n), w.output::<u32>(blocks));
    w.launch("scan_blocks", range, args![values, sums, totals, local::<u32>(BLOCK), n]);
    if blocks > 1 {
        let offsets = scan_level(w, totals, blocks);
        w.launch("add_offsets", range, args![sums, offsets, n]);
    }
    sums
}

pub fn matmul(w: &mut Builder) {
    let [n, ..] = w.sizes([2048; 3]);
    let problem = matmul::Problem::new(n, n, n);
    let (a, b, c) = (w.buffer(&problem.a), w.buffer(&problem.b), w.output::<f32>(n * n));
    w.launch("matmul", groups([n; 2], [matmul::TILE; 2]), args![a, b, c, n, n, n]);
    w.cost(12 * n * n, 2 * n * n * n);
    w.compare::<f32>(c, Tolerance::within(1e-3));
    w.check(move |results| problem.check(results.get(c)?));
}

pub fn histogram(w: &mut Builder) {
    let n = w.size(1 << 27);
    let problem = histogram::Problem::new(n);
    let (bytes, bins) = (w.buffer(&problem.bytes), w.buffer(&[0u32; histogram::BINS]));
    let range = groups([problem.global_size()], [histogram::LOCAL_SIZE]);
    w.launch("histogram", range, args![bytes, n, bins]);
    w.cost(n, n);
    w.compare::<u32>(bins, Tolerance::EXACT);
    w.check(move |results| problem.check(results.get(bins)?));
}

pub fn nbody(w: &mut Builder) {
    use nbody::{LOCAL_SIZE, SOFTENING_SQUARED, TIME_STEP};
    let problem = nbody::Problem::new(w.sizes([1 << 16; 2])[0]);
    let n = problem.bodies.len();
    let (bodies, velocities) = (w.buffer(&problem.bodies), w.buffer(&problem.velocities));
    let (moved, tile) = (w.output::<[f32; 4]>(n), local::<[f32; 4]>(LOCAL_SIZE));
    let arguments = args![bodies, moved, velocities, tile, TIME_STEP, SOFTENING_SQUARED];
    w.launch("nbody_step", groups([n], [LOCAL_SIZE]), arguments);
    w.cost(64 * n, 19 * n * n);
    w.compare::<f32>(moved, Tolerance::within(1e-5));
    w.compare::<f32>(velocities, Tolerance::within(1e-5));
    w.check(move |results| problem.check(results.get(moved)?, results.get(velocities)?));
}

pub fn mandelbrot(w: &mut Builder) {
    let problem = mandelbrot::Problem::new(w.sizes([6400; 2])[0]);
    let mandelbrot::Problem { width, height, corner, spacing } = problem;
    let image = w.output::<[u8; 4]>(width * height);
    let arguments = args![image, width, height, corner, spacing, mandelbrot::LIMIT];
    w.launch("mandelbrot", groups([width, height], mandelbrot::LOCAL_SIZE), arguments);
    // A pixel of this view takes about 105 iterations.
    w.cost(4 * width * height, 9 * 105 * width * height);
    w.compare::<u8>(image, Tolerance::within(1.0).except_for(0.01));
    w.check(move |results| problem.check(results.get(image)?));
}

pub fn sha256(w: &mut Builder) {
    use sha256::{LENGTH, LOCAL_SIZE};
    let count = w.size(1 << 21);
    let problem = sha256::Problem::new(count);
    let (messages, digests) = (w.buffer(&problem.messages), w.output::<[u32; 8]>(count));
    w.launch("sha256", groups([count], [LOCAL_SIZE]), args![messages, LENGTH, count, digests]);
    // A message is two blocks of 64 rounds.
    w.cost((LENGTH + 32) * count, 2 * 64 * 30 * count);
    w.compare::<u32>(digests, Tolerance::EXACT);
    w.check(move |results| problem.check(results.get(digests)?));
}

pub fn fft(w: &mut Builder) {
    use fft::{LOCAL_FLOATS, LOCAL_SIZE};
    let problem = fft::Problem::new(w.size(1 << 14));
    let points = problem.signals.len();
    let (signals, spectra) = (w.buffer(&problem.signals), w.output::<[f32; 2]>(points));
    let plane = local::<f32>(LOCAL_FLOATS);
    let range = groups([problem.transforms * LOCAL_SIZE], [LOCAL_SIZE]);
    w.launch("fft1D_1024", range, args![signals, spectra, plane, plane]);
    w.cost(16 * points, 50 * points);
    w.compare::<f32>(spectra, Tolerance::within(2e-4));
    w.check(move |results| problem.check(results.get(spectra)?));
}
