//! The Mandelbrot set, saved as a PNG file.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use oclc_runtime::{Device, NdRange, Program, args};

use crate::check::spot_checks;

pub const SOURCE: &str = include_str!("../kernels/mandelbrot.cl");
pub const LOCAL_SIZE: [usize; 2] = [16, 16];
/// A point that has not escaped after this many iterations counts as part of the set.
pub const LIMIT: i32 = 500;

/// Draws an image that is `width` pixels wide, and writes it to `path`.
pub fn run(device: &Device, program: &Program, width: usize, path: &Path) -> Result<()> {
    let problem = Problem::new(width);
    let kernel = program.kernel("mandelbrot")?;
    let image = device.buffer::<[u8; 4]>(problem.width * problem.height)?;

    let queue = device.queue();
    let range = NdRange::new(problem.global_size()).local(LOCAL_SIZE);
    let (width, height) = (i32::try_from(problem.width)?, i32::try_from(problem.height)?);
    let arguments = args![&image, width, height, problem.corner, problem.spacing, LIMIT];
    queue.launch(&kernel, range, &arguments)?;
    let pixels = queue.read(&image)?;
    problem.check(&pixels)?;

    let png = encode_png(&pixels, width as u32, height as u32)?;
    fs::write(path, png).with_context(|| format!("cannot write {}", path.display()))?;
    println!("wrote {}", path.display());
    Ok(())
}

fn encode_png(pixels: &[[u8; 4]], width: u32, height: u32) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.as_flattened())?;
    writer.finish()?;
    Ok(bytes)
}

pub struct Problem {
    pub width: usize,
    pub height: usize,
    pub corner: [f32; 2],
    pub spacing: f32,
}

impl Problem {
    /// A 4:3 view of the whole set.
    pub fn new(width: usize) -> Problem {
        let height = (width * 3).div_ceil(4);
        Problem { width, height, corner: [-2.3, -1.2], spacing: 3.2 / width as f32 }
    }

    pub fn global_size(&self) -> [usize; 2] {
        [self.width.next_multiple_of(LOCAL_SIZE[0]), self.height.next_multiple_of(LOCAL_SIZE[1])]
    }

    /// The iteration is chaotic at the edge of the set, where a device that fuses multiplications
    /// with additions rightly gets other counts. So one pixel in a hundred may differ.
    pub fn check(&self, image: &[[u8; 4]]) -> Result<()> {
        let checked = spot_checks(self.width * self.height, 20_000);
        let differs = |&&i: &&usize| {
            let expected = self.pixel(i % self.width, i / self.width);
            image[i].iter().zip(expected).any(|(got, expected)| got.abs_diff(expected) > 1)
        };
        let wrong = checked.iter().filter(differs).count();
        ensure!(100 * wrong <= checked.len(), "{wrong} of {} pixels are wrong", checked.len());
        Ok(())
    }

    fn pixel(&self, x: usize, y: usize) -> [u8; 4] {
        let c_re = self.corner[0] + self.spacing * x as f32;
        let c_im = self.corner[1] + self.spacing * y as f32;
        let (mut re, mut im, mut count) = (0.0, 0.0, 0);
        while count < LIMIT && re * re + im * im <= 4.0 {
            (re, im) = (re * re - im * im + c_re, 2.0 * re * im + c_im);
            count += 1;
        }
        let t = (count as f32 / LIMIT as f32).sqrt();
        let s = 1.0 - t;
        let color = [9.0 * s * t * t * t, 15.0 * s * s * t * t, 8.5 * s * s * s * t, 1.0];
        color.map(|channel| (channel * 255.0) as u8)
    }
}
