int add(int a, int b) { return a + b; } // note: declared here
int __attribute__((overloadable)) pick(uint a) { return 1; } // note: candidate: pick(uint)
int __attribute__((overloadable)) pick(long a) { return 2; } // note: candidate: pick(long)
int ghost(void); // note: declared here
int unneeded(void);
static int idle(void) { return unneeded(); }

int odd(int n);
int even(int n) { return n == 0 || odd(n - 1); } // error: recursive call to 'odd'
int odd(int n) { return n != 0 && even(n - 1); } // note: 'odd' calls 'even' here
int measured(int n) { return sizeof(measured(n)) + sizeof(unneeded()); }

kernel void run(global int *out, int n, float2 v)
{
    *out = add(n); // error: too few arguments to 'add': expected 2, have 1
    *out = add(n, n, n); // error: too many arguments
    *out = add(n, v); // error: passing 'float2' to a parameter of type 'int'
    *out = pick(n); // error: call to 'pick(int)' is ambiguous
    *out = pick(v); // error: no matching function for call to 'pick(float2)'
    *out = ghost(); // error: 'ghost' is called but never defined
}
