// On a CPU the callee gets the state by value, and the arms of its switch share their division.
// TARGET: cpu
// CHECK-NOT: OpVariable {{.*}} Private
// CHECK-COUNT-1: OpUDiv

#define FOUR(x) x x x x
#define ROUND state[0] = state[0] * 33 + state[1]; state[1] ^= state[0] >> 3;

__attribute__((noinline)) void stir(uint *state, uint mode)
{
    switch (mode) {
    case 1: state[0] = state[1] / 7 + 1; break;
    case 2: state[1] = state[1] / 7 ^ 9; break;
    case 3: state[0] *= state[1] / 7; break;
    }
    FOUR(FOUR(FOUR(FOUR(ROUND))))
}

kernel void run(global uint *words)
{
    uint state[2] = {words[0], words[1]};
    stir(state, words[2]);
    stir(state, words[3]);
    words[0] = state[0] + state[1];
}
