//! Queues and events.

use crate::support::*;

fn status(event: Handle) -> cl_int {
    query!(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS)).value()
}

/// The event of a launch that adds one to a new buffer.
fn increment(session: &Session, waits: &[Handle]) -> (Handle, Handle) {
    let (kernel, buffer) = (session.kernel(INCREMENT, ""), session.buffer(&[1]));
    assert_eq!(set_argument(kernel, 0, &buffer), CL_SUCCESS);
    let list = if waits.is_empty() { null() } else { waits.as_ptr() };
    let mut event = null_mut();
    ok!(clEnqueueTask(session.queue, kernel, waits.len() as u32, list, &mut event));
    (event, buffer)
}

#[test]
fn a_user_event_holds_a_command_back() {
    let (session, signals) = (Session::new(), Signals::new());
    let gate = session.gate();
    let (event, buffer) = increment(&session, &[]);
    ok!(clSetEventCallback(event, CL_COMPLETE, Some(signal_status), signals.data(100)));
    assert_eq!([status(gate), status(event)], [CL_SUBMITTED, CL_QUEUED]);
    assert!(signals.is_quiet());
    assert_eq!(call!(clSetUserEventStatus(event, CL_COMPLETE)), CL_INVALID_EVENT);

    // The callback comes without any further call, and after the event's release.
    ok!(clReleaseEvent(event));
    ok!(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_eq!(signals.next(), 100 + CL_COMPLETE);
    assert_eq!(session.read::<i32>(buffer), [2]);
    assert_eq!(call!(clSetUserEventStatus(gate, CL_COMPLETE)), CL_INVALID_OPERATION);
}

#[test]
fn a_failure_reaches_the_commands_that_wait_for_it() {
    let (session, signals) = (Session::new(), Signals::new());
    let gate = create!(clCreateUserEvent(session.context)).unwrap();
    let (event, buffer) = increment(&session, &[gate]);
    ok!(clSetEventCallback(gate, CL_COMPLETE, Some(signal_status), signals.data(0)));
    ok!(clSetUserEventStatus(gate, -77));
    assert_eq!(call!(clWaitForEvents(1, &event)), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    assert!(status(event) < 0);
    assert_eq!([status(gate), signals.next()], [-77; 2]);
    assert_eq!(session.with_queue(0).read::<i32>(buffer), [1]);
}

#[test]
fn an_out_of_order_queue_passes_a_waiting_command() {
    let session = Session::new().with_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    let gate = create!(clCreateUserEvent(session.context)).unwrap();
    let (held, free) = (increment(&session, &[gate]).0, increment(&session, &[]).0);
    ok!(clWaitForEvents(1, &free));
    assert_eq!(status(held), CL_QUEUED);
    ok!(clSetUserEventStatus(gate, CL_COMPLETE));
    ok!(clFinish(session.queue));
    assert_eq!(status(held), CL_COMPLETE);
}

#[test]
fn profiling_follows_the_property_of_the_queue() {
    let session = Session::new();
    let unprofiled = increment(&session, &[]).0;
    ok!(clSetCommandQueueProperty(session.queue, CL_QUEUE_PROFILING_ENABLE, CL_TRUE, null_mut()));
    let profiled = increment(&session, &[]).0;
    ok!(clFinish(session.queue));

    let stages = CL_PROFILING_COMMAND_QUEUED..=CL_PROFILING_COMMAND_END;
    let times: Vec<u64> =
        stages.map(|stage| query!(clGetEventProfilingInfo(profiled, stage)).value()).collect();
    assert!(times.is_sorted() && times[0] < times[3], "{times:?}");
    let code = call!(clGetEventProfilingInfo(
        unprofiled,
        CL_PROFILING_COMMAND_END,
        0,
        null_mut(),
        null_mut()
    ));
    assert_eq!((status(unprofiled), code), (CL_COMPLETE, CL_PROFILING_INFO_NOT_AVAILABLE));
}
