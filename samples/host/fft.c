// The classic OpenCL host program: it transforms a batch of signals with kernels/fft.cl, and checks
// the spectra against the definition of the discrete Fourier transform.
//
//   cc samples/host/fft.c -o fft -lOpenCL -lm
//   ./fft samples/kernels/fft.cl

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    TRANSFORMS = 8,
    POINTS = 1024,
    GROUP_SIZE = 64,        // The work-items that share one transform.
    PLANE_FLOATS = 16 * 66, // The length of each __local argument.
};

static const double TOLERANCE = 2e-4;

// A float complex has the layout of the kernel's float2.
static float complex signals[TRANSFORMS][POINTS];
static float complex spectra[TRANSFORMS][POINTS];

static void check(cl_int status, const char *action)
{
    if (status != CL_SUCCESS) {
        fprintf(stderr, "cannot %s: OpenCL error %d\n", action, status);
        exit(EXIT_FAILURE);
    }
}

static char *read_text(const char *path)
{
    char *text = NULL;
    size_t capacity = 0;
    FILE *file = fopen(path, "r");
    if (!file || getdelim(&text, &capacity, '\0', file) < 0) {
        fprintf(stderr, "cannot read %s\n", path);
        exit(EXIT_FAILURE);
    }
    fclose(file);
    return text;
}

static void print_device(cl_device_id device)
{
    cl_platform_id platform;
    char platform_name[256], device_name[256];
    check(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL),
          "find the platform");
    check(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platform_name, platform_name, NULL),
          "name the platform");
    check(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof device_name, device_name, NULL),
          "name the device");
    printf("%s: %s\n", platform_name, device_name);
}

static cl_program build(cl_context context, cl_device_id device, const char *source)
{
    cl_int status;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    check(status, "create the program");

    status = clBuildProgram(program, 1, &device, "", NULL, NULL);
    if (status == CL_BUILD_PROGRAM_FAILURE) {
        size_t size = 0;
        check(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size),
              "measure the build log");
        char *log = malloc(size);
        check(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL),
              "read the build log");
        fputs(log, stderr);
        free(log);
    }
    check(status, "build the program");
    return program;
}

// Computes `spectra` from `signals` on the default device.
static void transform(const char *source)
{
    cl_int status;
    cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_DEFAULT, NULL, NULL, &status);
    check(status, "create a context");
    cl_device_id device;
    check(clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof device, &device, NULL),
          "find the device");
    print_device(device);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    check(status, "create a queue");

    cl_mem in = clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, sizeof signals,
                               signals, &status);
    check(status, "create the input buffer");
    cl_mem out = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof spectra, NULL, &status);
    check(status, "create the output buffer");

    cl_program program = build(context, device, source);
    cl_kernel kernel = clCreateKernel(program, "fft1D_1024", &status);
    check(status, "create the kernel");

    // A __local argument has a size and no value.
    check(clSetKernelArg(kernel, 0, sizeof in, &in), "set in");
    check(clSetKernelArg(kernel, 1, sizeof out, &out), "set out");
    check(clSetKernelArg(kernel, 2, PLANE_FLOATS * sizeof(float), NULL), "set sMemx");
    check(clSetKernelArg(kernel, 3, PLANE_FLOATS * sizeof(float), NULL), "set sMemy");

    size_t global_size = TRANSFORMS * GROUP_SIZE, local_size = GROUP_SIZE;
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global_size, &local_size, 0, NULL, NULL),
          "launch the kernel");
    check(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof spectra, spectra, 0, NULL, NULL),
          "read the spectra");

    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseMemObject(out);
    clReleaseMemObject(in);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}

static int count_wrong_points(void)
{
    double complex roots[POINTS];
    for (int k = 0; k < POINTS; k++)
        roots[k] = cexp(-2 * M_PI * I * k / POINTS);

    int wrong = 0;
    for (int t = 0; t < TRANSFORMS; t++) {
        for (int k = 0; k < POINTS; k++) {
            double complex sum = 0;
            for (int n = 0; n < POINTS; n++)
                sum += signals[t][n] * roots[k * n % POINTS];
            // Written so that a NaN counts as wrong.
            wrong += !(cabs(spectra[t][k] - sum) <= TOLERANCE);
        }
    }
    return wrong;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "usage: %s fft.cl\n", argv[0]);
        return EXIT_FAILURE;
    }
    for (int t = 0; t < TRANSFORMS; t++)
        for (int n = 0; n < POINTS; n++)
            signals[t][n] = CMPLX(2 * drand48() - 1, 2 * drand48() - 1);

    char *source = read_text(argv[1]);
    transform(source);
    free(source);

    int wrong = count_wrong_points();
    printf("%d transforms of %d points, %d points wrong\n", TRANSFORMS, POINTS, wrong);
    return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
