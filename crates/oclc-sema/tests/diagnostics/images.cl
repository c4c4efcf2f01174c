const sampler_t nearest = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
constant sampler_t linear = CLK_FILTER_LINEAR;
global sampler_t shared = 0; // error: a sampler cannot be in the global address space
typedef write_only image2d_t output;

int width(image2d_t image) { return get_image_width(image); }
image2d_t pick(image2d_t a); // error: a function's result cannot have the type 'read_only image2d_t'
void several(sampler_t list[2]); // error: an array's element cannot have the type 'sampler_t'
void indirect(image3d_t *image); // error: the target of a pointer cannot have the type
void both(read_write image2d_t image); // error: needs '-cl-std=CL2.0'
void twice(read_only output image); // error: is 'write_only' already
void number(read_only int n); // error: only an image can have an access qualifier

kernel void run(image2d_t in, output out, sampler_t given, global int *p)
{
    sampler_t own = CLK_FILTER_NEAREST;
    image2d_t copy; // error: only a parameter can be an image
    in = in; // error: it is an image
    *p = width(in) + get_image_height(out);
    *p = width(out); // error: passing 'write_only image2d_t' to a parameter of type 'read_only image2d_t'
    *p = given + 1; // error: invalid operands
    *p = get_image_depth(in); // error: no matching function
    read_imagef(out, own, (int2)0); // error: no matching function // note: read_only image2d_t, sampler_t, int2
    write_imagef(in, (int2)0, 1.0f); // error: no matching function // note: write_only|read_write image2d_t
}
