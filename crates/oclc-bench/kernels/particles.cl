// Moves particles under gravity and drag, and bounces them off the walls of a box.

typedef struct {
    float position[3];
    float velocity[3];
    float mass;
    float age;
} Particle;

__kernel void advance(__global Particle *particles, int count, float dt, float drag)
{
    int id = get_global_id(0);
    if (id >= count)
        return;

    Particle p = particles[id];
    p.velocity[1] -= 9.81f * dt;
    for (int axis = 0; axis < 3; axis++) {
        p.velocity[axis] -= drag / p.mass * p.velocity[axis] * dt;
        p.position[axis] += p.velocity[axis] * dt;
        if (fabs(p.position[axis]) > 1.0f) {
            p.position[axis] = sign(p.position[axis]);
            p.velocity[axis] *= -0.9f;
        }
    }
    p.age += dt;
    particles[id] = p;
}
