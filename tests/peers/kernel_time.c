// Preloaded into an OpenCL program, adds up the device time of its launches and prints it at exit.

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#define NEXT(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))
#define MAX_PENDING 4096

static cl_event pending[MAX_PENDING];
static size_t pending_count;
static cl_ulong total_ns;

static cl_ulong time_of(cl_event event, cl_profiling_info moment)
{
    cl_ulong ns;
    if (clGetEventProfilingInfo(event, moment, sizeof ns, &ns, NULL) != CL_SUCCESS)
        abort();
    return ns;
}

static void collect(void)
{
    for (size_t i = 0; i < pending_count; i++) {
        clWaitForEvents(1, &pending[i]);
        total_ns += time_of(pending[i], CL_PROFILING_COMMAND_END)
                  - time_of(pending[i], CL_PROFILING_COMMAND_START);
        clReleaseEvent(pending[i]);
    }
    pending_count = 0;
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *status)
{
    properties |= CL_QUEUE_PROFILING_ENABLE;
    return NEXT(clCreateCommandQueue)(context, device, properties, status);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *global, const size_t *local,
                              cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    if (pending_count == MAX_PENDING)
        collect();
    cl_event *own = &pending[pending_count];
    cl_int status = NEXT(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local,
                                                 wait_count, waits, own);
    if (status != CL_SUCCESS)
        return status;
    pending_count++;
    if (event)
        clRetainEvent(*event = *own);
    return CL_SUCCESS;
}

cl_int clFinish(cl_command_queue queue)
{
    cl_int status = NEXT(clFinish)(queue);
    collect();
    return status;
}

__attribute__((constructor)) static void print_promptly(void)
{
    setlinebuf(stdout);
}

__attribute__((destructor)) static void report(void)
{
    // A driver's own child processes load this library too.
    if (total_ns > 0)
        printf("Kernel time in seconds: %.9f\n", total_ns * 1e-9);
}
