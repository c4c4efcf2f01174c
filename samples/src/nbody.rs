//! One step of a gravity simulation, with buffers of vectors.

use anyhow::Result;
use oclc_runtime::{Arg, Device, NdRange, Program, args};

use crate::check::{close, random, signed_unit, spot_checks};

pub const SOURCE: &str = include_str!("../kernels/nbody.cl");
pub const LOCAL_SIZE: usize = 128;
pub const TIME_STEP: f32 = 0.1;
pub const SOFTENING_SQUARED: f32 = 0.01;

/// Moves `n` bodies, rounded up to whole work-groups.
pub fn run(device: &Device, program: &Program, n: usize) -> Result<()> {
    let problem = Problem::new(n);
    let kernel = program.kernel("nbody_step")?;
    let bodies = device.buffer_from(&problem.bodies)?;
    let velocities = device.buffer_from(&problem.velocities)?;
    let moved = device.buffer::<[f32; 4]>(bodies.len())?;

    let queue = device.queue();
    let range = NdRange::new([bodies.len()]).local([LOCAL_SIZE]);
    let tile = Arg::local::<[f32; 4]>(LOCAL_SIZE);
    let arguments = args![&bodies, &moved, &velocities, tile, TIME_STEP, SOFTENING_SQUARED];
    queue.launch(&kernel, range, &arguments)?;
    problem.check(&queue.read(&moved)?, &queue.read(&velocities)?)
}

pub struct Problem {
    /// Position and mass.
    pub bodies: Vec<[f32; 4]>,
    pub velocities: Vec<[f32; 4]>,
}

impl Problem {
    /// At least `n` bodies, in whole work-groups. Their masses add up to about one.
    pub fn new(n: usize) -> Problem {
        let n = n.next_multiple_of(LOCAL_SIZE);
        let vector = |rng: &mut _, w| [signed_unit(rng), signed_unit(rng), signed_unit(rng), w];
        let bodies = random(1, n, |rng| {
            let mass = (0.5 + rng.f32()) / n as f32;
            vector(rng, mass)
        });
        Problem { bodies, velocities: random(2, n, |rng| vector(rng, 0.0)) }
    }

    pub fn check(&self, moved: &[[f32; 4]], velocities: &[[f32; 4]]) -> Result<()> {
        let dt = f64::from(TIME_STEP);
        for i in spot_checks(self.bodies.len(), 512) {
            let body = self.bodies[i].map(f64::from);
            for (axis, acceleration) in self.acceleration(body).into_iter().enumerate() {
                let velocity = f64::from(self.velocities[i][axis]) + acceleration * dt;
                close("velocities", i, velocities[i][axis], velocity, 1e-5)?;
                close("moved", i, moved[i][axis], body[axis] + velocity * dt, 1e-5)?;
            }
            close("masses", i, moved[i][3], body[3], 0.0)?;
        }
        Ok(())
    }

    fn acceleration(&self, [x, y, z, _]: [f64; 4]) -> [f64; 3] {
        let mut sum = [0.0; 3];
        for other in &self.bodies {
            let [other_x, other_y, other_z, mass] = other.map(f64::from);
            let r = [other_x - x, other_y - y, other_z - z];
            let squared = r.iter().map(|r| r * r).sum::<f64>() + f64::from(SOFTENING_SQUARED);
            let pull = mass / (squared * squared.sqrt());
            sum = [sum[0] + r[0] * pull, sum[1] + r[1] * pull, sum[2] + r[2] * pull];
        }
        sum
    }
}
