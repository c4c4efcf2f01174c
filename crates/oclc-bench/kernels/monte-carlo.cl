// The payoff of an Asian call option over one year, along one random path for each work-item.

// A number in (0, 1], from a linear congruential generator.
static float uniform_random(uint *state)
{
    *state = *state * 1664525u + 1013904223u;
    return ((*state >> 8) + 1) / 16777216.0f;
}

// The Box-Muller transform.
static float normal_random(uint *state)
{
    float radius = sqrt(-2.0f * log(uniform_random(state)));
    return radius * cos(2.0f * M_PI_F * uniform_random(state));
}

__kernel void asian_option(__global const uint *seeds, __global float *payoffs, float spot,
                           float strike, float rate, float volatility, int steps)
{
    int path = get_global_id(0);
    uint state = seeds[path];
    float dt = 1.0f / steps;

    float price = spot, total = 0.0f;
    for (int step = 0; step < steps; step++) {
        price *= exp((rate - 0.5f * volatility * volatility) * dt
                     + volatility * sqrt(dt) * normal_random(&state));
        total += price;
    }
    payoffs[path] = exp(-rate) * fmax(total / steps - strike, 0.0f);
}
