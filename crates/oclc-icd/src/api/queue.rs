//! Command queues, markers and barriers.

use oclc_runtime::Command;

use super::prelude::*;

const ON_DEVICE: cl_command_queue_properties = CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT;

pub const fn register(table: &mut Dispatch) {
    table.clCreateCommandQueue =
        create!(|context, device, flags| new_queue(object(context)?, object(device)?, flags, &[]));
    table.clCreateCommandQueueWithProperties = create!(|context, device, list| {
        with_properties(object(context)?, object(device)?, properties(list))
    });
    table.clRetainCommandQueue = status!(|queue| retain::<Queue>(object(queue)?));
    table.clReleaseCommandQueue = status!(|queue| {
        object::<Queue>(queue)?.flush();
        release::<Queue>(queue)
    });
    table.clGetCommandQueueInfo = query!(|queue, name| info(object(queue)?, name));
    table.clSetCommandQueueProperty = status!(|queue, flags, enable, old| {
        change_flags(object(queue)?, flags, enable != CL_FALSE, Out::new(old))
    });
    table.clFlush = status!(|queue| object::<Queue>(queue).map(|queue| queue.flush()));
    table.clFinish = status!(|queue| object::<Queue>(queue)?.finish());

    table.clEnqueueMarkerWithWaitList = enqueue!(|to| marker(to));
    table.clEnqueueBarrierWithWaitList = enqueue!(|to| barrier(to));
    table.clEnqueueMarker = status!(|queue, event| {
        let submission = Submission::new(object(queue)?, Out::new(event));
        ensure(!event.is_null(), CL_INVALID_VALUE)?;
        marker(submission)
    });
    table.clEnqueueBarrier =
        status!(|queue| barrier(Submission::new(object(queue)?, Out::IGNORED)));
    table.clEnqueueWaitForEvents = status!(|queue, count, events| {
        let mut submission = Submission::new(object(queue)?, Out::IGNORED);
        ensure(count > 0, CL_INVALID_VALUE)?;
        objects::<Event>(count, events)?.iter().try_for_each(|event| submission.wait_for(event))?;
        barrier(submission)
    });
}

/// An entry point that starts with a queue, and ends with a wait list and an event. The closure's
/// first parameter is the [`Submission`] for those.
macro_rules! enqueue {
    (|$to:ident $(, $name:ident)*| $body:expr) => { enqueue!(status, |$to $(, $name)*| $body) };
    ($wrapper:ident, |$to:ident $(, $name:ident)*| $body:expr) => {
        $wrapper!(|queue, $($name,)* wait_count, waits, event| {
            let $to = $crate::api::queue::submission(queue, wait_count, waits, event)?;
            $body
        })
    };
}
pub(super) use enqueue;

/// The arguments that every `clEnqueue...` has. The conditions are those of `boundary`.
pub unsafe fn submission<'a>(
    queue: cl_command_queue,
    count: cl_uint,
    waits: *const cl_event,
    event: *mut cl_event,
) -> Result<Submission<'a>> {
    // SAFETY: The caller makes the same promise.
    unsafe {
        let mut submission = Submission::new(object(queue)?, Out::new(event));
        for &wait in list(count as usize, waits).or(Err(CL_INVALID_EVENT_WAIT_LIST))? {
            submission.wait_for(object::<Event>(wait).or(Err(CL_INVALID_EVENT_WAIT_LIST))?)?;
        }
        Ok(submission)
    }
}

fn new_queue(
    context: &Object<Context>,
    device: &Object<Device>,
    flags: cl_command_queue_properties,
    properties: &[cl_queue_properties],
) -> Result<Shared<Queue>> {
    let device = context.index_of(device)?;
    ensure(flags & !Queue::SUPPORTED_FLAGS == 0, CL_INVALID_VALUE)?;
    Ok(Object::new(Queue::new(context, device, flags, properties)))
}

fn with_properties(
    context: &Object<Context>,
    device: &Object<Device>,
    properties: &[cl_queue_properties],
) -> Result<Shared<Queue>> {
    let (mut flags, mut has_size) = (0, false);
    for &[name, value] in property_pairs(properties, CL_INVALID_VALUE)? {
        match name.try_into() {
            Ok(CL_QUEUE_PROPERTIES) => flags = value,
            Ok(CL_QUEUE_SIZE) => has_size = true,
            _ => return Err(CL_INVALID_VALUE),
        }
    }
    // A queue on the device is valid only out of order, and then it is not supported.
    let device_queue = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    let is_known = flags & !(Queue::SUPPORTED_FLAGS | ON_DEVICE) == 0;
    ensure(!is_known || flags & device_queue != device_queue, CL_INVALID_QUEUE_PROPERTIES)?;
    ensure(!has_size, CL_INVALID_VALUE)?;
    new_queue(context, device, flags, properties)
}

fn change_flags(
    queue: &Object<Queue>,
    flags: cl_command_queue_properties,
    enable: bool,
    old_flags: Out<cl_command_queue_properties>,
) -> Result {
    ensure(flags & !Queue::SUPPORTED_FLAGS == 0, CL_INVALID_VALUE)?;
    let old = queue.flags();
    old_flags.set(old);
    queue.set_flags(if enable { old | flags } else { old & !flags })
}

fn info(queue: &Object<Queue>, name: cl_command_queue_info) -> Result<Info> {
    Ok(match name {
        CL_QUEUE_CONTEXT => Info::handle(&queue.context),
        CL_QUEUE_DEVICE => Info::handle(&queue.context.devices[queue.device]),
        CL_QUEUE_REFERENCE_COUNT => Info::uint(queue.references()),
        CL_QUEUE_PROPERTIES => Info::ulong(queue.flags()),
        CL_QUEUE_PROPERTIES_ARRAY => Info::array(&queue.properties),
        CL_QUEUE_DEVICE_DEFAULT => Info::null(),
        CL_QUEUE_SIZE => return Err(CL_INVALID_COMMAND_QUEUE),
        _ => return Err(CL_INVALID_VALUE),
    })
}

fn marker(submission: Submission) -> Result {
    submission.run(CL_COMMAND_MARKER, Ok(Command::marker()))
}

fn barrier(submission: Submission) -> Result {
    submission.run(CL_COMMAND_BARRIER, Ok(Command::barrier()))
}
