int counter; // error: program-scope variable must be in the constant address space
const float scale = 2; // error: must be in the constant address space
global int shared = 1; // error: must be in the constant address space
constant int unset; // error: must have an initializer
extern constant int elsewhere; // note: declared here
int helper(void) { return 1; }
constant int computed = helper(); // error: not a compile-time constant
constant int endless = 1 / 0; // error: not a compile-time constant // warning: division by zero
constant char negative[-1] = {0}; // error: cannot be negative
constant char huge[1 << 20][1 << 20] = {0}; // error: at most
struct cycle { struct cycle inner; }; // error: incomplete type 'struct cycle'
struct open { int items[]; int count; }; // error: must be the last member
struct placed { local int x; }; // error: cannot have an address space
struct waiting { event_t event; }; // error: 'event_t'
struct bits { int low : 4; }; // error: bit-fields
typedef int callback(int);
void call(callback *f); // error: pointers to functions
void takes(int f(void)); // error: pointers to functions
void many(int n, ...); // error: variadic
void misplaced(global int n); // error: parameter cannot be in the global address space
local int result(void); // error: result cannot have an address space
int main(void); // error: 'main'
typedef int odd __attribute__((aligned(3))); // error: power of two
typedef int five __attribute__((ext_vector_type(5))); // error: 2, 3, 4, 8 or 16
_Static_assert(sizeof(long) == 4, "narrow long"); // error: static assertion failed: narrow long

void not_a_kernel(void)
{
    local int tile[4]; // error: only a kernel can declare
    static int calls; // error: must be in the constant address space
    register int fast; // warning: 'register'
    void nothing; // error: incomplete type 'void'
    int unknown[]; // error: incomplete type 'int[]'
    restrict int number; // error: 'restrict' needs a pointer
    global int mine; // error: cannot be in the global address space
}

kernel void run(global int *out, int n)
{
    if (n) { local int nested; } // error: outermost block
    int sized[n]; // error: variable length
    int fraction[1.5f]; // error: must be an integer
    *out = elsewhere; // error: 'elsewhere' is used but never defined
}
