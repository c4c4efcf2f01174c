//! Calls into the loader, and the set-up that tests share. Tests leave most objects to the exit.

use std::ffi::{CString, c_void};
pub use std::ptr::{null, null_mut};
use std::sync::LazyLock;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use bytemuck::Pod;
use libloading::Library;
pub use opencl_sys::*;

pub type Handle = *mut c_void;

/// The device under test, as `OCLC_DEVICE` first named it.
pub fn selector() -> &'static str {
    static SELECTOR: LazyLock<String> =
        LazyLock::new(|| std::env::var("OCLC_DEVICE").unwrap_or_default());
    &SELECTOR
}

/// The platform shows the device under test twice, which gives contexts a second device.
static LOADER: LazyLock<Library> = LazyLock::new(|| {
    let name = libloading::library_filename("oclc_icd");
    let library = std::env::current_exe().unwrap().with_file_name(name);
    let device = selector();
    // SAFETY: No C code reads the environment before the loader has been opened.
    unsafe {
        std::env::set_var("OCL_ICD_VENDORS", &library);
        std::env::set_var("OCLC_DEVICE", format!("{device}:{device}"));
        Library::new("libOpenCL.so.1").unwrap()
    }
});

/// The loader's function with the name and the type of an entry of the dispatch table.
pub fn function<F: Copy>(name: &str, _: fn(&cl_icd::cl_icd_dispatch) -> Option<F>) -> F {
    // SAFETY: The table has the types of the functions.
    *unsafe { LOADER.get(name.as_bytes()) }.unwrap()
}

/// Calls a function, and gives what it returns.
macro_rules! call {
    ($name:ident($($argument:expr),* $(,)?)) => {{
        let function = function(stringify!($name), |table| table.$name);
        // SAFETY: Tests pass only what the specification allows or has an error code for.
        unsafe { function($($argument),*) }
    }};
}

/// Calls a function that must succeed.
macro_rules! ok {
    ($name:ident($($argument:expr),* $(,)?)) => {
        assert_eq!(call!($name($($argument),*)), CL_SUCCESS, stringify!($name))
    };
}

/// Calls a function that ends with `errcode_ret`, and gives a `Result`.
macro_rules! create {
    ($name:ident($($argument:expr),* $(,)?)) => {{
        let mut code = 1;
        let handle = call!($name($($argument,)* &mut code));
        assert_eq!(handle.is_null(), code != CL_SUCCESS);
        if code == CL_SUCCESS { Ok(handle) } else { Err(code) }
    }};
}

/// Calls a `clEnqueue...` without a wait list or an event, and gives its status.
macro_rules! enqueue {
    ($name:ident($($argument:expr),* $(,)?)) => {
        call!($name($($argument,)* 0, null(), null_mut()))
    };
}

/// Calls a `clGet...Info` twice, for the size and the value.
macro_rules! query {
    ($name:ident($($argument:expr),*)) => {{
        let mut size = 0;
        ok!($name($($argument,)* 0, null_mut(), &mut size));
        let mut bytes = vec![0u8; size];
        ok!($name($($argument,)* size, bytes.as_mut_ptr().cast(), null_mut()));
        Answer(bytes)
    }};
}

pub struct Answer(pub Vec<u8>);

impl Answer {
    pub fn value<T: Pod>(&self) -> T {
        bytemuck::pod_read_unaligned(&self.0)
    }

    pub fn handle(&self) -> Handle {
        self.value::<usize>() as Handle
    }

    pub fn text(&self) -> String {
        String::from_utf8(self.0.strip_suffix(&[0]).unwrap().to_vec()).unwrap()
    }
}

pub fn platform() -> Handle {
    let mut platform = null_mut();
    ok!(clGetPlatformIDs(1, &mut platform, null_mut()));
    platform
}

pub fn devices() -> [Handle; 2] {
    let mut devices = [null_mut(); 2];
    ok!(clGetDeviceIDs(platform(), CL_DEVICE_TYPE_ALL, 2, devices.as_mut_ptr(), null_mut()));
    devices
}

/// A context with a queue on one of its devices.
#[derive(Clone, Copy)]
pub struct Session {
    pub context: Handle,
    pub device: Handle,
    pub queue: Handle,
}

// SAFETY: Any thread may use OpenCL's handles.
unsafe impl Sync for Session {}

impl Session {
    pub fn new() -> Session {
        let [session] = Session::spanning([devices()[0]]);
        session
    }

    /// One context, with a queue on each device.
    pub fn spanning<const N: usize>(devices: [Handle; N]) -> [Session; N] {
        let context =
            create!(clCreateContext(null(), N as u32, devices.as_ptr(), None, null_mut()));
        devices.map(|device| {
            Session { context: context.unwrap(), device, queue: null_mut() }.with_queue(0)
        })
    }

    pub fn with_queue(&self, flags: cl_command_queue_properties) -> Session {
        let queue = create!(clCreateCommandQueue(self.context, self.device, flags)).unwrap();
        Session { queue, ..*self }
    }

    pub fn source(&self, source: &str) -> Handle {
        let (mut start, length) = (source.as_ptr().cast(), source.len());
        create!(clCreateProgramWithSource(self.context, 1, &mut start, &length)).unwrap()
    }

    pub fn log(&self, program: Handle) -> String {
        query!(clGetProgramBuildInfo(program, self.device, CL_PROGRAM_BUILD_LOG)).text()
    }

    pub fn program(&self, source: &str, options: &str) -> Handle {
        let program = self.source(source);
        assert_eq!(build(program, options), CL_SUCCESS, "{}", self.log(program));
        program
    }

    /// The kernel `k` of a source.
    pub fn kernel(&self, source: &str, options: &str) -> Handle {
        let program = self.program(source, options);
        let kernel = kernel_of(program);
        ok!(clReleaseProgram(program));
        kernel
    }

    pub fn buffer<T: Pod>(&self, values: &[T]) -> Handle {
        let (size, start) = (size_of_val(values), values.as_ptr().cast_mut().cast());
        create!(clCreateBuffer(self.context, CL_MEM_COPY_HOST_PTR, size, start)).unwrap()
    }

    pub fn read<T: Pod>(&self, buffer: Handle) -> Vec<T> {
        let size: usize = query!(clGetMemObjectInfo(buffer, CL_MEM_SIZE)).value();
        let mut values = vec![T::zeroed(); size / size_of::<T>()];
        let start = values.as_mut_ptr().cast();
        let status = enqueue!(clEnqueueReadBuffer(self.queue, buffer, CL_TRUE, 0, size, start));
        assert_eq!(status, CL_SUCCESS);
        values
    }

    pub fn try_launch(&self, kernel: Handle, global: &[usize], local: &[usize]) -> cl_int {
        let local = if local.is_empty() { null() } else { local.as_ptr() };
        let (dimensions, global) = (global.len() as u32, global.as_ptr());
        enqueue!(clEnqueueNDRangeKernel(self.queue, kernel, dimensions, null(), global, local))
    }

    /// Sets the first arguments to objects, and launches.
    pub fn launch(&self, kernel: Handle, items: usize, objects: &[Handle]) {
        for (index, object) in (0..).zip(objects) {
            assert_eq!(set_argument(kernel, index, object), CL_SUCCESS);
        }
        assert_eq!(self.try_launch(kernel, &[items], &[]), CL_SUCCESS);
    }

    /// What a kernel with one parameter makes of some integers.
    pub fn apply(&self, kernel: Handle, values: &[i32]) -> Vec<i32> {
        let buffer = self.buffer(values);
        self.launch(kernel, values.len(), &[buffer]);
        let values = self.read(buffer);
        ok!(clReleaseMemObject(buffer));
        values
    }

    /// A user event that holds back the later commands of the queue.
    pub fn gate(&self) -> Handle {
        let gate = create!(clCreateUserEvent(self.context)).unwrap();
        ok!(clEnqueueBarrierWithWaitList(self.queue, 1, &gate, null_mut()));
        gate
    }
}

pub fn build(program: Handle, options: &str) -> cl_int {
    let options = CString::new(options).unwrap();
    call!(clBuildProgram(program, 0, null(), options.as_ptr(), None, null_mut()))
}

pub fn kernel_of(program: Handle) -> Handle {
    create!(clCreateKernel(program, c"k".as_ptr())).unwrap()
}

pub fn set_argument<T>(kernel: Handle, index: u32, value: &T) -> cl_int {
    call!(clSetKernelArg(kernel, index, size_of::<T>(), std::ptr::from_ref(value).cast()))
}

pub const INCREMENT: &str = "kernel void k(global int *a) { a[get_global_id(0)] += 1; }";

/// Collects the numbers that callbacks send.
pub struct Signals(Sender<i32>, Receiver<i32>);

impl Signals {
    pub fn new() -> Signals {
        let (sender, receiver) = channel();
        Signals(sender, receiver)
    }

    /// The user data for one call of [`signal`].
    pub fn data(&self, number: i32) -> Handle {
        Box::into_raw(Box::new((self.0.clone(), number))).cast()
    }

    pub fn next(&self) -> i32 {
        self.1.recv_timeout(Duration::from_secs(60)).unwrap()
    }

    pub fn is_quiet(&self) -> bool {
        self.1.recv_timeout(Duration::from_millis(50)).is_err()
    }
}

pub unsafe extern "C" fn signal(_: Handle, data: Handle) {
    // SAFETY: The caller passes the result of `Signals::data`.
    unsafe { signal_status(null_mut(), 0, data) }
}

/// Sends the number plus the status.
pub unsafe extern "C" fn signal_status(_: Handle, status: cl_int, data: Handle) {
    // SAFETY: The caller passes the result of `Signals::data`, once.
    let (sender, number) = *unsafe { Box::from_raw(data.cast::<(Sender<i32>, i32)>()) };
    sender.send(number + status).unwrap();
}
