//! Through the OpenCL platform.

use std::ptr::null_mut;

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_DEFAULT, Device, get_all_devices};
use opencl3::error_codes::*;
use opencl3::event::Event;
use opencl3::kernel::{ExecuteKernel, Kernel};
use opencl3::memory::{Buffer, CL_MEM_READ_WRITE};
use opencl3::program::Program;
use opencl3::types::CL_BLOCKING;

use super::*;

/// The status of a call.
fn status<T>(result: opencl3::Result<T>) -> i32 {
    result.err().map_or(CL_SUCCESS, |error| error.0)
}

fn new_context() -> opencl3::Result<Context> {
    Context::from_device(&Device::new(get_all_devices(CL_DEVICE_TYPE_DEFAULT)?[0]))
}

struct Session {
    context: Context,
    queue: CommandQueue,
    kernel: Kernel,
}

impl Session {
    fn new() -> Session {
        let context = new_context().unwrap();
        let queue = CommandQueue::create_default(&context, 0).unwrap();
        let program = Program::create_and_build_from_source(&context, INCREMENT, "").unwrap();
        Session { kernel: Kernel::create(&program, "increment").unwrap(), queue, context }
    }

    fn buffer(&self) -> opencl3::Result<Buffer<i32>> {
        // SAFETY: There is no host pointer.
        unsafe { Buffer::create(&self.context, CL_MEM_READ_WRITE, 1, null_mut()) }
    }

    fn increment(&self, buffer: &Buffer<i32>) -> opencl3::Result<Event> {
        let mut launch = ExecuteKernel::new(&self.kernel);
        // SAFETY: The buffer has an element.
        unsafe { launch.set_arg(buffer).set_global_work_size(1).enqueue_nd_range(&self.queue) }
    }

    fn read(&self, buffer: &Buffer<i32>) -> opencl3::Result<i32> {
        let mut value = [0];
        // SAFETY: The read blocks.
        unsafe { self.queue.enqueue_read_buffer(buffer, CL_BLOCKING, 0, &mut value, &[]) }?;
        Ok(value[0])
    }
}

#[test]
fn a_program_carries_on_after_a_lack_of_memory() {
    let layer = layer();
    let codes = [
        (NO_DEVICE_MEMORY, CL_MEM_OBJECT_ALLOCATION_FAILURE),
        (NO_HOST_MEMORY, CL_OUT_OF_HOST_MEMORY),
    ];
    for (error, code) in codes {
        let session = Session::new();
        let buffer = session.buffer().unwrap();
        layer.state().inject(fail("vkCreateBuffer", error));
        assert_eq!(status(session.buffer()), code);
        layer.state().inject(fail("vkCreateComputePipelines", error));
        assert_eq!(status(session.increment(&buffer)), code);
        layer.state().heal();
        session.increment(&buffer).unwrap();
        assert_eq!(session.read(&buffer).unwrap(), 1);
    }
}

#[test]
fn a_lost_device_fails_its_context_but_not_the_next() {
    let layer = layer();
    let session = Session::new();
    let buffer = session.buffer().unwrap();
    session.increment(&buffer).unwrap().wait().unwrap();

    layer.state().inject(fail("vkQueueSubmit", LOST));
    let event = session.increment(&buffer).unwrap();
    assert_eq!(status(event.wait()), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    assert_eq!(event.command_execution_status().unwrap().0, CL_OUT_OF_RESOURCES);
    assert_eq!(status(session.read(&buffer)), CL_OUT_OF_RESOURCES);
    assert_eq!(status(session.queue.finish()), CL_OUT_OF_RESOURCES);

    let codes = [
        (LOST, CL_DEVICE_NOT_AVAILABLE),
        (NO_DEVICE_MEMORY, CL_OUT_OF_RESOURCES),
        (NO_HOST_MEMORY, CL_OUT_OF_HOST_MEMORY),
    ];
    for (error, code) in codes {
        layer.state().inject(fail("vkCreateDevice", error));
        assert_eq!(status(new_context()), code);
    }
    layer.state().heal();
    let devices = layer.state().devices;
    let next = Session::new();
    let fresh = next.buffer().unwrap();
    next.increment(&fresh).unwrap();
    assert_eq!(next.read(&fresh).unwrap(), 1);

    drop((event, buffer, session));
    assert_eq!(layer.state().devices, devices, "the new device has replaced the lost one");
}
