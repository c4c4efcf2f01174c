//! A ray tracer, and the same on the host.

use bytemuck::{Pod, Zeroable};

use crate::args;
use crate::workload::{Builder, Tolerance, groups};

type Vector = [f32; 3];

const LIGHT: Vector = [0.48, 0.6, -0.64];

/// As the kernel lays it out.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Sphere {
    centre: Vector,
    after_centre: f32,
    colour: Vector,
    after_colour: f32,
    radius: f32,
    mirror: f32,
    after_mirror: [f32; 2],
}

pub fn raytrace(w: &mut Builder) {
    let [width, height] = w.sizes([1920, 1080]);
    let pixels = width * height;
    let spheres = w.random(50, |rng| Sphere {
        centre: [10.0 * rng.f32() - 5.0, 6.0 * rng.f32() - 3.0, 7.0 + 6.0 * rng.f32()],
        colour: [rng.f32(), rng.f32(), rng.f32()],
        radius: 0.3 + 0.6 * rng.f32(),
        mirror: 0.6 * rng.f32(),
        ..Sphere::zeroed()
    });
    let image = w.output::<[u8; 4]>(pixels);
    w.launch("render", groups([pixels], [64]), args![spheres, spheres.len(), image, width, height]);
    // A pixel takes about two rays.
    w.cost(4 * pixels, 2 * 17 * spheres.len() * pixels);

    // Rounding decides whether a ray that grazes a sphere hits it.
    w.expect(image, Tolerance::within(1.0).except_for(0.01), |i| {
        let [x, y, width, height] = [i / 4 % width, i / 4 / width, width, height].map(|n| n as f32);
        let direction = normalize([x - 0.5 * width, 0.5 * height - y, width]);
        let [r, g, b] = trace(&spheres, direction);
        ([r, g, b, 1.0][i % 4] * 255.0) as u8
    });
}

fn trace(spheres: &[Sphere], mut direction: Vector) -> Vector {
    let (mut origin, mut colour, mut weight) = ([0.0; 3], [0.0; 3], 1.0);
    for _ in 0..3 {
        let Some((distance, sphere)) = first_hit(spheres, origin, direction) else {
            return add_scaled(colour, weight, [0.3; 3]);
        };
        origin = add_scaled(origin, distance, direction);
        let normal = normalize(add_scaled(origin, -1.0, sphere.centre));
        if first_hit(spheres, origin, LIGHT).is_none() {
            let light = weight * (1.0 - sphere.mirror) * dot(normal, LIGHT).max(0.0);
            colour = add_scaled(colour, light, sphere.colour);
        }
        weight *= sphere.mirror;
        direction = add_scaled(direction, -2.0 * dot(direction, normal), normal);
    }
    colour
}

fn first_hit(spheres: &[Sphere], origin: Vector, direction: Vector) -> Option<(f32, &Sphere)> {
    let hits = spheres.iter().map(|sphere| {
        let to_centre = add_scaled(sphere.centre, -1.0, origin);
        let b = dot(to_centre, direction);
        // A miss gives NaN.
        (b - (b * b - dot(to_centre, to_centre) + sphere.radius.powi(2)).sqrt(), sphere)
    });
    hits.filter(|&(distance, _)| distance > 0.01).min_by(|a, b| a.0.total_cmp(&b.0))
}

fn dot(a: Vector, b: Vector) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn add_scaled(a: Vector, factor: f32, b: Vector) -> Vector {
    [0, 1, 2].map(|axis| a[axis] + factor * b[axis])
}

fn normalize(a: Vector) -> Vector {
    a.map(|x| x / dot(a, a).sqrt())
}
