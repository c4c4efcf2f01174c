//! Arguments and launches.

use crate::support::*;

const REVERSE: &str = "kernel void k(global int *a, local int *shared, short add) {
    size_t i = get_local_id(0);
    shared[i] = a[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    a[i] = shared[get_local_size(0) - 1 - i] + add;
}";

#[test]
fn arguments_are_checked_and_cloned() {
    let session = Session::new();
    let (kernel, buffer) = (session.kernel(REVERSE, ""), session.buffer(&[1, 2, 3]));
    assert_eq!(set_argument(kernel, 3, &0), CL_INVALID_ARG_INDEX);
    assert_eq!(set_argument(kernel, 2, &0i32), CL_INVALID_ARG_SIZE);
    assert_eq!(set_argument(kernel, 1, &0i32), CL_INVALID_ARG_VALUE);
    assert_eq!(set_argument(kernel, 0, &session.queue), CL_INVALID_MEM_OBJECT);
    assert_eq!(
        [set_argument(kernel, 0, &buffer), set_argument(kernel, 2, &10i16)],
        [CL_SUCCESS; 2]
    );
    assert_eq!(session.try_launch(kernel, &[3], &[3]), CL_INVALID_KERNEL_ARGS);
    ok!(clSetKernelArg(kernel, 1, 12, null()));

    let clone = create!(clCloneKernel(kernel)).unwrap();
    ok!(clSetKernelArg(kernel, 1, 1 << 30, null()));
    assert_eq!(session.try_launch(kernel, &[3], &[3]), CL_OUT_OF_RESOURCES);
    assert_eq!(session.try_launch(clone, &[3], &[3]), CL_SUCCESS);
    assert_eq!(session.read::<i32>(buffer), [13, 12, 11]);

    ok!(clReleaseMemObject(buffer));
    assert_eq!(session.try_launch(clone, &[3], &[3]), CL_INVALID_MEM_OBJECT);
}

#[test]
fn buffers_may_be_null_or_the_same() {
    let source = "kernel void k(global int *a, global int *b, global int *none) {
        *a = 1;
        *b += none == 0 ? 10 : 20;
    }";
    let session = Session::new();
    let buffer = session.buffer(&[0]);
    session.launch(session.kernel(source, ""), 1, &[buffer, buffer, null_mut()]);
    assert_eq!(session.read::<i32>(buffer), [11]);
}

#[test]
fn ranges_are_checked_and_need_not_divide_from_opencl_c_2() {
    let source = "kernel void k(global int *a) { a[get_global_id(0)] = get_local_size(0); }";
    let session = Session::new();
    let buffer = session.buffer(&[0; 5]);
    let [old, new] = ["", "-cl-std=CL3.0"].map(|options| session.kernel(source, options));
    for kernel in [old, new] {
        session.launch(kernel, 0, &[buffer]);
    }
    assert_eq!(session.try_launch(old, &[1; 4], &[]), CL_INVALID_WORK_DIMENSION);
    assert_eq!(session.try_launch(old, &[1 << 20], &[1 << 20]), CL_INVALID_WORK_ITEM_SIZE);
    assert_eq!(session.try_launch(old, &[5], &[3]), CL_INVALID_WORK_GROUP_SIZE);
    assert_eq!(session.try_launch(new, &[5], &[3]), CL_SUCCESS);
    assert_eq!(session.read::<i32>(buffer), [3, 3, 3, 2, 2]);
}

#[test]
fn a_kernel_describes_its_parameters_and_memory() {
    let source = "kernel void k(constant float4 *restrict weights, global int *out) {
        local int table[100];
        table[get_local_id(0)] = weights->x;
        barrier(CLK_LOCAL_MEM_FENCE);
        *out = table[*out];
    }";
    let session = Session::new();
    let kernel = session.kernel(source, "-cl-kernel-arg-info");
    let info = |name| query!(clGetKernelArgInfo(kernel, 0, name));
    assert_eq!(info(CL_KERNEL_ARG_NAME).text(), "weights");
    assert_eq!(info(CL_KERNEL_ARG_TYPE_NAME).text(), "float4*");
    let qualifiers = CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT;
    assert_eq!(info(CL_KERNEL_ARG_TYPE_QUALIFIER).value::<u64>(), qualifiers.into());
    let local = query!(clGetKernelWorkGroupInfo(kernel, null_mut(), CL_KERNEL_LOCAL_MEM_SIZE));
    assert_eq!(local.value::<u64>(), 400);
}

#[test]
fn sub_group_queries_agree_with_the_kernel() {
    let source = "kernel void k(global ulong *a) {
    #ifdef __opencl_c_subgroups
        a[0] = get_max_sub_group_size();
        a[1] = get_num_sub_groups();
    #endif
    }";
    let session = Session::new();
    let (kernel, buffer) = (session.kernel(source, "-cl-std=CL3.0"), session.buffer(&[0usize; 2]));
    assert_eq!(set_argument(kernel, 0, &buffer), CL_SUCCESS);
    let local = [20usize, 5];
    assert_eq!(session.try_launch(kernel, &local, &local), CL_SUCCESS);
    let ask = |name| {
        let mut size = 0usize;
        let (device, input, output) =
            (session.device, local.as_ptr().cast(), (&raw mut size).cast());
        (
            call!(clGetKernelSubGroupInfo(kernel, device, name, 16, input, 8, output, null_mut())),
            size,
        )
    };
    let names = [CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE];
    for (name, seen) in names.into_iter().zip(session.read::<usize>(buffer)) {
        assert_eq!(ask(name), (if seen == 0 { CL_INVALID_OPERATION } else { CL_SUCCESS }, seen));
    }
}

#[test]
fn program_variables_last_between_launches() {
    let session = Session::new();
    let source = "global int total[3] = {5}; kernel void k(global int *a) { *a = total[0] += *a; }";
    let program = session.program(source, "-cl-std=CL3.0");
    let name = CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE;
    assert!(query!(clGetProgramBuildInfo(program, session.device, name)).value::<usize>() >= 12);
    assert_eq!(session.apply(kernel_of(program), &[1]), [6]);
    assert_eq!(session.apply(kernel_of(program), &[10]), [16]);
}
