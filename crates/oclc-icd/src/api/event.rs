//! Events and profiling.

use super::prelude::*;

pub const fn register(table: &mut Dispatch) {
    table.clCreateUserEvent =
        create!(|context| object(context).map(Event::of_user).map(Object::new));
    table.clSetUserEventStatus = status!(|event, status| set_status(object(event)?, status));
    table.clRetainEvent = status!(|event| retain::<Event>(object(event)?));
    table.clReleaseEvent = status!(|event| release::<Event>(event));
    table.clWaitForEvents = status!(|count, events| wait(&objects(count, events)?));
    table.clSetEventCallback = status!(|event, trigger, function, user_data| {
        add_callback(object(event)?, trigger, Callback::required(function, user_data)?)
    });
    table.clGetEventInfo = query!(|event, name| info(object(event)?, name));
    table.clGetEventProfilingInfo = query!(|event, name| profiling_info(object(event)?, name));
}

fn set_status(event: &Object<Event>, status: cl_int) -> Result {
    ensure(event.queue().is_none(), CL_INVALID_EVENT)?;
    ensure(status <= CL_COMPLETE, CL_INVALID_VALUE)?;
    event.set_status(status)
}

fn wait(events: &[&Object<Event>]) -> Result {
    let context = events.first().ok_or(CL_INVALID_VALUE)?.context();
    ensure(events.iter().all(|event| event.context().is(context)), CL_INVALID_CONTEXT)?;
    let mut outcome = Ok(());
    for error in events.iter().filter_map(|event| event.event.wait().err()) {
        context.report(error);
        outcome = Err(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    }
    outcome
}

fn add_callback(event: &Object<Event>, trigger: cl_int, callback: EventCallback) -> Result {
    ensure(matches!(trigger, CL_SUBMITTED | CL_RUNNING | CL_COMPLETE), CL_INVALID_VALUE)?;
    event.on_status(trigger, callback);
    Ok(())
}

fn info(event: &Object<Event>, name: cl_event_info) -> Result<Info> {
    Ok(match name {
        CL_EVENT_COMMAND_QUEUE => event.queue().map_or_else(Info::null, Info::handle),
        CL_EVENT_CONTEXT => Info::handle(event.context()),
        CL_EVENT_COMMAND_TYPE => Info::uint(event.command_type),
        CL_EVENT_COMMAND_EXECUTION_STATUS => Info::int(event.status()),
        CL_EVENT_REFERENCE_COUNT => Info::uint(event.references()),
        _ => return Err(CL_INVALID_VALUE),
    })
}

fn profiling_info(event: &Object<Event>, name: cl_profiling_info) -> Result<Info> {
    // Under `OCLC_PROFILE`, every command has timestamps.
    let is_asked = event.queue().is_some_and(|it| it.flags() & CL_QUEUE_PROFILING_ENABLE != 0);
    let times =
        event.event.timestamps().filter(|_| is_asked).ok_or(CL_PROFILING_INFO_NOT_AVAILABLE);
    Ok(Info::ulong(match name {
        CL_PROFILING_COMMAND_QUEUED => times?.queued,
        CL_PROFILING_COMMAND_SUBMIT => times?.submitted,
        CL_PROFILING_COMMAND_START => times?.started,
        CL_PROFILING_COMMAND_END | CL_PROFILING_COMMAND_COMPLETE => times?.ended,
        _ => return Err(CL_INVALID_VALUE),
    }))
}
