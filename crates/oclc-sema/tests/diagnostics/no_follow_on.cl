// One fault gives one message, however its result is used.
struct holder { image2d_t image; int size; }; // error: a member cannot have the type
int nearest = 0; // error: must be in the constant address space

int use(struct holder h) { return h.image + h.size + nearest; }

kernel void run(global int *out, read_only image2d_depth_t image) // error: depth images
{
    int4 v = (int4)(missing, 1); // error: undeclared identifier 'missing'
    int a[missing];
    a[0] = v.x + -missing * missing[1].x->y(2);
    *out = missing ? sizeof(missing) : (int)&missing;
    switch (missing) { case missing: missing++; }
    struct holder h = { missing, .size = missing };
    *out = min(missing, image);
}
