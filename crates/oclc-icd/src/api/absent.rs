//! The calls of optional features that no device has, which answer as OpenCL 3.0 says they must.

use std::ffi::c_void;

use super::prelude::*;

/// An entry point that checks its first argument, ignores the named ones and gives an error.
macro_rules! refuse {
    ($wrapper:ident, $kind:ty, $code:expr, $($ignored:ident)*) => {
        $wrapper!(|handle $(, $ignored)*| object::<$kind>(handle).and(refuse!($wrapper, $code)))
    };
    (status, $code:expr) => { Err($code) };
    (create, $code:expr) => { Err::<*mut c_void, _>($code) };
}

const UNSUPPORTED: cl_int = CL_INVALID_OPERATION;

pub const fn register(table: &mut Dispatch) {
    table.clCreateSubDevices = refuse!(status, Device, CL_INVALID_VALUE, _2 _3 _4 _5);
    table.clCreateSubDevicesEXT = refuse!(status, Device, CL_INVALID_VALUE, _2 _3 _4 _5);
    table.clSetDefaultDeviceCommandQueue = refuse!(status, Context, UNSUPPORTED, _2 _3);
    table.clEnqueueNativeKernel = refuse!(status, Queue, UNSUPPORTED, _2 _3 _4 _5 _6 _7 _8 _9 _10);
    table.clCreateProgramWithBuiltInKernels = refuse!(create, Context, CL_INVALID_VALUE, _2 _3 _4);
    table.clCreateProgramWithIL = refuse!(create, Context, UNSUPPORTED, _2 _3);
    table.clSetProgramSpecializationConstant = refuse!(status, Program, UNSUPPORTED, _2 _3 _4);
    table.clSetProgramReleaseCallback = refuse!(status, Program, UNSUPPORTED, _2 _3);
    table.clCreatePipe = refuse!(create, Context, UNSUPPORTED, _2 _3 _4 _5);
    table.clGetPipeInfo = refuse!(status, Memory, CL_INVALID_MEM_OBJECT, _2 _3 _4 _5);
    register_shared_virtual_memory(table);
    register_graphics_sharing(table);
}

const fn register_shared_virtual_memory(table: &mut Dispatch) {
    extern "C" fn allocate(_: cl_context, _: u64, _: usize, _: cl_uint) -> *mut c_void {
        std::ptr::null_mut()
    }
    extern "C" fn free(_: cl_context, _: *mut c_void) {}

    table.clSVMAlloc = Some(allocate);
    table.clSVMFree = Some(free);
    table.clEnqueueSVMFree = refuse!(status, Queue, UNSUPPORTED, _2 _3 _4 _5 _6 _7 _8);
    table.clEnqueueSVMMemcpy = refuse!(status, Queue, UNSUPPORTED, _2 _3 _4 _5 _6 _7 _8);
    table.clEnqueueSVMMemFill = refuse!(status, Queue, UNSUPPORTED, _2 _3 _4 _5 _6 _7 _8);
    table.clEnqueueSVMMap = refuse!(status, Queue, UNSUPPORTED, _2 _3 _4 _5 _6 _7 _8);
    table.clEnqueueSVMMigrateMem = refuse!(status, Queue, UNSUPPORTED, _2 _3 _4 _5 _6 _7 _8);
    table.clEnqueueSVMUnmap = refuse!(status, Queue, UNSUPPORTED, _2 _3 _4 _5);
    table.clSetKernelArgSVMPointer = refuse!(status, Kernel, UNSUPPORTED, _2 _3);
    table.clSetKernelExecInfo = refuse!(status, Kernel, UNSUPPORTED, _2 _3 _4);
}

/// The loader exports these, so a program can call them without asking for their extensions.
const fn register_graphics_sharing(table: &mut Dispatch) {
    const NOT_SHARED: cl_int = CL_INVALID_CONTEXT;
    table.clGetGLContextInfoKHR = status!(|_1, _2, _3, _4, _5| Err(UNSUPPORTED));
    table.clCreateFromGLBuffer = refuse!(create, Context, NOT_SHARED, _2 _3);
    table.clCreateFromGLRenderbuffer = table.clCreateFromGLBuffer;
    table.clCreateFromGLTexture = refuse!(create, Context, NOT_SHARED, _2 _3 _4 _5);
    table.clCreateFromGLTexture2D = table.clCreateFromGLTexture;
    table.clCreateFromGLTexture3D = table.clCreateFromGLTexture;
    table.clCreateEventFromGLsyncKHR = refuse!(create, Context, NOT_SHARED, _2);
    table.clGetGLObjectInfo = refuse!(status, Memory, CL_INVALID_GL_OBJECT, _2 _3);
    table.clGetGLTextureInfo = refuse!(status, Memory, CL_INVALID_GL_OBJECT, _2 _3 _4 _5);
    table.clEnqueueAcquireGLObjects = refuse!(status, Queue, NOT_SHARED, _2 _3 _4 _5 _6);
    table.clEnqueueReleaseGLObjects = table.clEnqueueAcquireGLObjects;
    table.clCreateFromEGLImageKHR = refuse!(create, Context, UNSUPPORTED, _2 _3 _4 _5);
    table.clCreateEventFromEGLSyncKHR = refuse!(create, Context, UNSUPPORTED, _2 _3);
    table.clEnqueueAcquireEGLObjectsKHR = refuse!(status, Queue, UNSUPPORTED, _2 _3 _4 _5 _6);
    table.clEnqueueReleaseEGLObjectsKHR = table.clEnqueueAcquireEGLObjectsKHR;
}
