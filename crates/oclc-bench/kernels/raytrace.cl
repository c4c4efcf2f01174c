// Traces mirrored spheres under one distant light, with shadows. The eye is at the origin.

typedef struct {
    float3 centre;
    float3 colour;
    float radius;
    float mirror;
} Sphere;

typedef struct {
    float3 origin, direction;
} Ray;

#define BOUNCES 3
#define NEAR 0.01f
#define LIGHT ((float3)(0.48f, 0.6f, -0.64f))
#define SKY 0.3f

// The index of the first sphere along the ray, or -1.
static int first_hit(const Ray *ray, __global const Sphere *spheres, int count, float *distance)
{
    int hit = -1;
    *distance = INFINITY;
    for (int i = 0; i < count; i++) {
        float3 to_centre = spheres[i].centre - ray->origin;
        float b = dot(to_centre, ray->direction);
        float discriminant = b * b - dot(to_centre, to_centre) + spheres[i].radius * spheres[i].radius;
        if (discriminant < 0.0f)
            continue;
        float t = b - sqrt(discriminant);
        if (t > NEAR && t < *distance) {
            *distance = t;
            hit = i;
        }
    }
    return hit;
}

__kernel void render(__global const Sphere *spheres, int count, __global uchar4 *image,
                     int width, int height)
{
    int pixel = get_global_id(0);
    if (pixel >= width * height)
        return;
    int x = pixel % width, y = pixel / width;

    Ray ray;
    ray.origin = (float3)(0.0f);
    ray.direction = normalize((float3)(x - 0.5f * width, 0.5f * height - y, (float)width));

    float3 colour = (float3)(0.0f);
    float weight = 1.0f;
    for (int bounce = 0; bounce < BOUNCES; bounce++) {
        float t;
        int hit = first_hit(&ray, spheres, count, &t);
        if (hit < 0) {
            colour += weight * SKY;
            break;
        }
        Sphere sphere = spheres[hit];
        float3 point = ray.origin + t * ray.direction;
        float3 normal = normalize(point - sphere.centre);

        Ray to_light = {point, LIGHT};
        if (first_hit(&to_light, spheres, count, &t) < 0)
            colour += weight * (1.0f - sphere.mirror) * max(dot(normal, LIGHT), 0.0f) * sphere.colour;

        weight *= sphere.mirror;
        ray.origin = point;
        ray.direction -= 2.0f * dot(ray.direction, normal) * normal;
    }
    image[pixel] = convert_uchar4_sat((float4)(colour, 1.0f) * 255.0f);
}
