// Code that looks like what the warnings are for, but is fine.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define PARTS 0
#define LOCALS int spare;

struct message { int length; int words[1]; };

int both_arms(int n) { if (n) return 1; else return 2; }
int endless(int n) { for (;;) if (n--) return n; }
int all_cases(int n) { switch (n) { case 0: return 1; default: return 2; } }
int wrapped(int n) { do { return n; } while (0); }
int promised(int n) { if (n) return 1; __builtin_unreachable(); }
int jumping(int n) { again: if (n) return n; n++; goto again; }

kernel void run(global int *out, global struct message *message, int n)
{
    LOCALS
    int marked __attribute__((unused));
    int four[4] = {0};
    int *end = &four[4];
    uchar mask = ~0x80, all = -1;
    char bits = 0xff;
    *out = PARTS ? n / PARTS : n;
    if (PARTS > 0) *out = n % PARTS + four[PARTS - 1];
    *out = PARTS && n / PARTS;
    if ((n = *out)) *out = message->words[3] + sizeof(four[9]) + end[-1] + mask + all + bits;
    n && (*out = 1);
    (void)n;
    out = 0;
    out = (void *)0;
    *out = both_arms(n) + endless(n) + all_cases(n) + wrapped(n) + promised(n) + jumping(n);
}
