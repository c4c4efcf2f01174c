//! Image filters, on buffers and on image objects.

use crate::args;
use crate::workload::{Argument, Builder, Tolerance, groups, items};

/// The index of pixel (`x`, `y`), or of the nearest one inside the image.
fn clamped([width, height]: [usize; 2], x: isize, y: isize) -> usize {
    (y.max(0) as usize).min(height - 1) * width + (x.max(0) as usize).min(width - 1)
}

/// The indices of the square of pixels around `centre`, row by row.
fn window(size: [usize; 2], centre: usize, radius: usize) -> impl Iterator<Item = usize> {
    let [x, y, radius] = [centre % size[0], centre / size[0], radius].map(|n| n as isize);
    (-radius..=radius)
        .flat_map(move |j| (-radius..=radius).map(move |i| clamped(size, x + i, y + j)))
}

pub fn convolve(w: &mut Builder) {
    let (size, radius) = (w.sizes([4000, 3000]), 3);
    let arguments = [convolution(w, size, radius), args![radius]].concat();
    w.launch("convolve", groups(size, [16, 16]), arguments);
}

pub fn convolve_tiled(w: &mut Builder) {
    let size = w.sizes([4000, 3000]);
    let arguments = convolution(w, size, 4);
    w.launch("convolve_tiled", groups(size, [32, 8]), arguments);
}

/// Describes all but the launch, and returns the arguments that both kernels have.
fn convolution(w: &mut Builder, size: [usize; 2], radius: usize) -> Vec<Argument> {
    let n = size[0] * size[1];
    let (image, out) = (w.floats(n), w.output::<f32>(n));
    let filter = w.floats((2 * radius + 1).pow(2));
    w.cost(8 * n, 2 * n * filter.len());
    w.expect::<f32>(out, Tolerance::within(1e-4), |i| {
        window(size, i, radius).zip(&*filter).map(|(at, weight)| image[at] * weight).sum()
    });
    args![image, out, filter, size[0], size[1]]
}

pub fn edges(w: &mut Builder) {
    let size @ [width, height] = w.sizes([1920, 1080]);
    let n = width * height;
    // Dim pixels, so that few edges saturate.
    let rgb = w.random(n, |rng| [(); 3].map(|()| rng.u8(100..180)));
    let (gray, edges) = (w.output::<u8>(n), w.output::<u8>(n));
    w.launch("to_gray", groups([n], [256]), args![rgb, gray, n]);
    w.launch("sobel", items(size), args![gray, edges, width, height]);
    w.cost(6 * n, 26 * n);

    let gray =
        |[r, g, b]: [u8; 3]| (77 * i32::from(r) + 150 * i32::from(g) + 29 * i32::from(b)) >> 8;
    w.expect(edges, Tolerance::within(1.0), |i| {
        if [0, width - 1].contains(&(i % width)) || [0, height - 1].contains(&(i / width)) {
            return 0;
        }
        let gradient = |weights: [i32; 9]| {
            window(size, i, 1).zip(weights).map(|(at, k)| k * gray(rgb[at])).sum::<i32>() as f32
        };
        let (gx, gy) = ([-1, 0, 1, -2, 0, 2, -1, 0, 1], [-1, -2, -1, 0, 0, 0, 1, 2, 1]);
        gradient(gx).hypot(gradient(gy)) as u8
    });
}

pub fn median(w: &mut Builder) {
    let size @ [width, height] = w.sizes([4033, 3025]);
    let (image, out) = (w.bytes(width * height), w.output::<u8>(width * height));
    w.launch("median", groups(size, [16, 16]), args![image, out, width, height]);
    w.cost(2 * image.len(), 72 * image.len());
    w.expect(out, Tolerance::EXACT, |i| {
        let mut values: Vec<u8> = window(size, i, 1).map(|at| image[at]).collect();
        *values.select_nth_unstable(4).1
    });
}

pub fn image_blur(w: &mut Builder) {
    let (size, radius) = (w.sizes([3840, 2160]), 4usize);
    let (image, across, out) = (w.input_image(size), w.output_image(size), w.output_image(size));
    let weights = w.input([1, 8, 28, 56, 70, 56, 28, 8, 1u8].map(|n| f32::from(n) / 256.0).into());
    w.launch("blur", items(size), args![image, across, weights, radius, [1, 0]]);
    w.launch("blur", items(size), args![across, out, weights, radius, [0, 1]]);
    w.cost(4 * image.len(), 4 * weights.len() * image.len());
    w.expect(out, Tolerance::within(1.0), |i| {
        let square = weights.iter().flat_map(|y| weights.iter().map(move |x| x * y));
        let taps = window(size, i / 4, radius).zip(square);
        taps.map(|(at, weight)| weight * f32::from(image[4 * at + i % 4])).sum::<f32>().round()
            as u8
    });
}

pub fn image_rotate(w: &mut Builder) {
    let (size, angle) = (w.sizes([3000, 2003]), 0.3f32);
    let (image, out) = (w.input_image(size), w.output_image(size));
    w.launch("rotate_image", groups(size, [16, 16]), args![image, out, angle]);
    w.cost(2 * image.len(), 10 * image.len());

    let (sin, cos) = f64::from(angle).sin_cos();
    let [centre_x, centre_y] = size.map(|side| side as f64 / 2.0 - 0.5);
    // Texture units interpolate with weights of only eight bits.
    w.expect(out, Tolerance::within(3.0), |i| {
        let (x, y) = ((i / 4 % size[0]) as f64 - centre_x, (i / 4 / size[0]) as f64 - centre_y);
        let (x, y) = (cos * x - sin * y + centre_x, sin * x + cos * y + centre_y);
        let mut sum = 0.0;
        for row in [y.floor(), y.floor() + 1.0] {
            for column in [x.floor(), x.floor() + 1.0] {
                let value = image[4 * clamped(size, column as isize, row as isize) + i % 4];
                sum += f64::from(value) * (1.0 - (x - column).abs()) * (1.0 - (y - row).abs());
            }
        }
        sum.round() as u8
    });
}
