//! The platform, devices, contexts and handles.

use crate::support::*;

#[test]
fn the_platform_and_its_devices_carry_our_name() {
    assert_eq!(query!(clGetPlatformInfo(platform(), CL_PLATFORM_NAME)).text(), "oclc");
    let device = devices()[0];
    assert_eq!(query!(clGetDeviceInfo(device, CL_DEVICE_VENDOR)).text(), "oclc");
    assert_eq!(query!(clGetDeviceInfo(device, CL_DEVICE_PLATFORM)).handle(), platform());
    assert!(query!(clGetDeviceInfo(device, CL_DEVICE_VERSION)).text().starts_with("OpenCL 3.0 "));
}

#[test]
fn a_query_refuses_an_unknown_name_and_too_little_room() {
    let mut byte = 7u8;
    let mut ask =
        |name| call!(clGetDeviceInfo(devices()[0], name, 1, (&raw mut byte).cast(), null_mut()));
    assert_eq!([ask(CL_DEVICE_NAME), ask(1)], [CL_INVALID_VALUE; 2]);
    assert_eq!(byte, 7);
}

#[test]
fn each_extension_is_a_macro() {
    let session = Session::new();
    let extensions = query!(clGetDeviceInfo(session.device, CL_DEVICE_EXTENSIONS)).text();
    let sum = extensions.replace(' ', " + ");
    let kernel = session.kernel(&format!("kernel void k(global int *a) {{ *a = {sum}; }}"), "");
    assert_eq!(session.apply(kernel, &[0]), [extensions.split(' ').count() as i32]);
}

#[test]
fn a_handle_of_another_kind_is_invalid() {
    let Session { context, queue, device } = Session::new();
    assert_eq!(call!(clRetainContext(queue)), CL_INVALID_CONTEXT);
    assert_eq!(call!(clFinish(context)), CL_INVALID_COMMAND_QUEUE);
    assert_eq!(call!(clReleaseMemObject(context)), CL_INVALID_MEM_OBJECT);
    assert_eq!(call!(clReleaseProgram(device)), CL_INVALID_PROGRAM);
    assert_eq!(call!(clWaitForEvents(1, &queue)), CL_INVALID_EVENT);
    assert_eq!(enqueue!(clEnqueueTask(queue, null_mut())), CL_INVALID_KERNEL);
    assert_eq!(create!(clCreateCommandQueue(context, context, 0)), Err(CL_INVALID_DEVICE));
    assert_eq!(create!(clCreateCommandQueue(context, devices()[1], 0)), Err(CL_INVALID_DEVICE));
    let status = call!(clEnqueueMarkerWithWaitList(queue, 1, &context, null_mut()));
    assert_eq!(status, CL_INVALID_EVENT_WAIT_LIST);
}

#[test]
fn objects_of_two_contexts_do_not_mix() {
    let (one, other) = (Session::new(), Session::new());
    let (kernel, buffer) = (one.kernel(INCREMENT, ""), other.buffer(&[0]));
    assert_eq!(set_argument(kernel, 0, &buffer), CL_INVALID_MEM_OBJECT);
    assert_eq!(other.try_launch(kernel, &[1], &[]), CL_INVALID_CONTEXT);
    assert_eq!(enqueue!(clEnqueueMigrateMemObjects(one.queue, 1, &buffer, 0)), CL_INVALID_CONTEXT);
}

#[test]
fn a_context_lives_as_long_as_its_objects() {
    let (session, signals) = (Session::new(), Signals::new());
    for number in [1, 2] {
        ok!(clSetContextDestructorCallback(session.context, Some(signal), signals.data(number)));
    }
    ok!(clReleaseContext(session.context));
    assert_eq!(call!(clReleaseContext(session.context)), CL_INVALID_CONTEXT);
    assert_eq!(
        query!(clGetCommandQueueInfo(session.queue, CL_QUEUE_CONTEXT)).handle(),
        session.context
    );
    assert!(signals.is_quiet());
    ok!(clReleaseCommandQueue(session.queue));
    assert_eq!([signals.next(), signals.next()], [2, 1]);
}

#[test]
fn absent_features_answer_as_the_specification_says() {
    let Session { context, device, .. } = Session::new();
    assert_eq!(query!(clGetDeviceInfo(device, CL_DEVICE_SVM_CAPABILITIES)).value::<u64>(), 0);
    assert!(call!(clSVMAlloc(context, 0, 64, 0)).is_null());
    assert_eq!(create!(clCreatePipe(context, 0, 4, 4, null())), Err(CL_INVALID_OPERATION));
    assert_eq!(create!(clCreateFromGLBuffer(context, 0, 1)), Err(CL_INVALID_CONTEXT));
    let on_device = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    let properties = [CL_QUEUE_PROPERTIES.into(), on_device, 0];
    let queue = create!(clCreateCommandQueueWithProperties(context, device, properties.as_ptr()));
    assert_eq!(queue, Err(CL_INVALID_QUEUE_PROPERTIES));
}
