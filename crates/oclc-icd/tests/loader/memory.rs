//! Buffers.

use crate::support::*;

fn sub_buffer(parent: Handle, flags: u64, region: [usize; 2]) -> Result<Handle, cl_int> {
    create!(clCreateSubBuffer(parent, flags, CL_BUFFER_CREATE_TYPE_REGION, region.as_ptr().cast()))
}

fn alignment(session: &Session) -> usize {
    query!(clGetDeviceInfo(session.device, CL_DEVICE_MEM_BASE_ADDR_ALIGN)).value::<u32>() as usize
        / 8
}

fn map(session: &Session, buffer: Handle, flags: u64, offset: usize) -> Result<*mut i32, cl_int> {
    let queue = session.queue;
    create!(clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags, offset, 4, 0, null(), null_mut()))
        .map(Handle::cast)
}

/// Maps one integer, and exchanges it for another.
fn exchange(session: &Session, buffer: Handle, index: usize, value: i32) -> i32 {
    let pointer = map(session, buffer, CL_MAP_READ | CL_MAP_WRITE, index * 4).unwrap();
    // SAFETY: The integer is mapped.
    let old = unsafe { pointer.replace(value) };
    assert_eq!(
        enqueue!(clEnqueueUnmapMemObject(session.queue, buffer, pointer.cast())),
        CL_SUCCESS
    );
    old
}

#[test]
fn creation_checks_flags_sizes_and_pointers() {
    let session = Session::new();
    let new = |flags, size| create!(clCreateBuffer(session.context, flags, size, null_mut()));
    assert_eq!(new(CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4), Err(CL_INVALID_VALUE));
    assert_eq!(new(CL_MEM_USE_HOST_PTR, 4), Err(CL_INVALID_HOST_PTR));
    assert_eq!([new(0, 0), new(0, usize::MAX)], [Err(CL_INVALID_BUFFER_SIZE); 2]);

    let parent = new(CL_MEM_READ_ONLY | CL_MEM_HOST_WRITE_ONLY, 4096).unwrap();
    assert_eq!(sub_buffer(parent, CL_MEM_READ_WRITE, [0, 4]), Err(CL_INVALID_VALUE));
    assert_eq!(sub_buffer(parent, 0, [4, 4]), Err(CL_MISALIGNED_SUB_BUFFER_OFFSET));
    assert_eq!(sub_buffer(parent, 0, [2048, usize::MAX]), Err(CL_INVALID_VALUE));
    let child = sub_buffer(parent, 0, [2048, 4]).unwrap();
    assert_eq!(sub_buffer(child, 0, [0, 4]), Err(CL_INVALID_MEM_OBJECT));
    assert_eq!(map(&session, child, CL_MAP_READ, 0), Err(CL_INVALID_OPERATION));
}

#[test]
fn mapping_works_for_each_kind_of_memory() {
    let session = Session::new();
    let kernel = session.kernel(INCREMENT, "");
    let copied = CL_MEM_COPY_HOST_PTR;
    for flags in [copied, copied | CL_MEM_ALLOC_HOST_PTR, CL_MEM_USE_HOST_PTR] {
        let host = Box::into_raw(Box::new([10, 20, 30])).cast();
        let buffer = create!(clCreateBuffer(session.context, flags, 12, host)).unwrap();
        session.launch(kernel, 3, &[buffer]);
        assert_eq!(exchange(&session, buffer, 1, 50), 21);
        session.launch(kernel, 3, &[buffer]);
        assert_eq!(session.read::<i32>(buffer), [12, 51, 32]);
        let is_in_place = map(&session, buffer, CL_MAP_READ, 8) == Ok(host.wrapping_add(8).cast());
        assert_eq!(is_in_place, flags == CL_MEM_USE_HOST_PTR);
        assert_eq!(
            enqueue!(clEnqueueUnmapMemObject(session.queue, buffer, host)),
            CL_INVALID_VALUE
        );
    }
}

#[test]
fn rectangles_and_fills_touch_only_their_bytes() {
    let session = Session::new();
    let (queue, buffer) = (session.queue, session.buffer(b"............"));
    let (origin, zero, region) = ([1, 1, 0].as_ptr(), [0; 3].as_ptr(), [2, 2, 1].as_ptr());
    let text = b"ab-cd".as_ptr().cast();
    let write = |row_pitch| {
        enqueue!(clEnqueueWriteBufferRect(
            queue, buffer, CL_TRUE, origin, zero, region, row_pitch, 0, 3, 0, text
        ))
    };
    assert_eq!([write(4), write(1), write(6)], [CL_SUCCESS, CL_INVALID_VALUE, CL_INVALID_VALUE]);
    assert_eq!(enqueue!(clEnqueueFillBuffer(queue, buffer, text, 2, 0, 4)), CL_SUCCESS);
    assert_eq!(enqueue!(clEnqueueFillBuffer(queue, buffer, text, 2, 1, 4)), CL_INVALID_VALUE);
    assert_eq!(enqueue!(clEnqueueCopyBuffer(queue, buffer, buffer, 0, 1, 2)), CL_MEM_COPY_OVERLAP);
    assert_eq!(session.read::<u8>(buffer), b"abab.ab..cd.");
}

#[test]
fn destructors_wait_for_commands_and_run_last_first() {
    let (session, signals) = (Session::new(), Signals::new());
    let parent = session.buffer(&[0; 4]);
    let child = sub_buffer(parent, 0, [0, 8]).unwrap();
    let gate = session.gate();
    session.launch(session.kernel(INCREMENT, ""), 2, &[child]);
    for (number, buffer) in [(3, parent), (2, parent), (1, child)] {
        ok!(clSetMemObjectDestructorCallback(buffer, Some(signal), signals.data(number)));
    }
    ok!(clReleaseMemObject(parent));
    ok!(clReleaseMemObject(child));
    assert!(signals.is_quiet());
    ok!(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_eq!([signals.next(), signals.next(), signals.next()], [1, 2, 3]);
}

#[test]
fn a_buffer_follows_the_queue_that_uses_it() {
    let [one, other] = Session::spanning(devices());
    let (kernel, buffer) = (one.kernel(INCREMENT, ""), one.buffer(&[1, 2]));
    for session in [other, one, other] {
        session.launch(kernel, 2, &[buffer]);
        ok!(clFinish(session.queue));
    }
    assert_eq!(exchange(&one, buffer, 0, 9), 4);
    ok!(clFinish(one.queue));
    assert_eq!(other.read::<i32>(buffer), [9, 5]);
}

#[test]
fn two_devices_write_different_parts_of_one_buffer() {
    let sessions = Session::spanning(devices());
    let (part, kernel) = (alignment(&sessions[0]), sessions[0].kernel(INCREMENT, ""));
    let buffer = create!(clCreateBuffer(sessions[0].context, 0, 2 * part, null_mut())).unwrap();
    let parts = [0, part].map(|origin| sub_buffer(buffer, 0, [origin, part]).unwrap());
    for index in [0, 1, 1, 0, 1] {
        sessions[index].launch(kernel, part / 4, &[parts[index]]);
    }
    ok!(clFinish(sessions[1].queue));
    assert_eq!(sessions[0].read::<i32>(buffer), [vec![2; part / 4], vec![3; part / 4]].concat());
}

#[test]
fn a_failed_command_loses_no_data_between_devices() {
    let [one, other] = Session::spanning(devices());
    let (buffer, target) = (one.buffer(&[5]), one.buffer(&[6]));
    let gate = create!(clCreateUserEvent(one.context)).unwrap();
    ok!(clEnqueueCopyBuffer(one.queue, buffer, target, 0, 0, 4, 1, &gate, null_mut()));
    assert_eq!(enqueue!(clEnqueueMigrateMemObjects(other.queue, 1, &target, 0)), CL_SUCCESS);
    ok!(clSetUserEventStatus(gate, -1));
    assert_eq!(other.read::<i32>(target), [6]);
}
