//! Tests that need a process of their own: its output, its environment and its exit.

use std::process::Command;

use crate::support::*;

const CHILD: &str = "OCLC_TEST_CHILD";

/// Runs the test with this name again in a new process, where it runs `scenario` and exits. Gives
/// the standard output and error.
fn in_child(test: &str, environment: &[(&str, &str)], scenario: fn()) -> (String, String) {
    if std::env::var_os(CHILD).is_some() {
        println!("{CHILD}");
        scenario();
        std::process::exit(0);
    }
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", &format!("process::{test}"), "--nocapture"]).env(CHILD, "1");
    command.env("OCLC_DEVICE", selector()).env_remove("OCLC_LOG").envs(environment.iter().copied());
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|o| String::from_utf8(o).unwrap());
    assert!(output.status.success(), "{}: {stderr}", output.status);
    (stdout.split_once(&format!("{CHILD}\n")).unwrap().1.into(), stderr)
}

#[test]
fn exiting_with_live_objects_and_busy_queues_is_quiet() {
    let output = in_child("exiting_with_live_objects_and_busy_queues_is_quiet", &[], || {
        let session = Session::new();
        let (kernel, buffer) = (session.kernel(INCREMENT, ""), session.buffer(&[0; 1 << 16]));
        for _ in 0..100 {
            session.launch(kernel, 1 << 16, &[buffer]);
        }
        ok!(clFlush(session.queue));
        session.gate();
        let queue = session.queue as usize;
        std::thread::spawn(move || call!(clFinish(queue as Handle)));
    });
    assert_eq!(output, Default::default());
}

#[test]
fn errors_are_printed_only_on_request() {
    let stderr = |environment| {
        let (stdout, stderr) = in_child("errors_are_printed_only_on_request", environment, || {
            let session = Session::new();
            assert_eq!(build(session.source("mistake"), ""), CL_BUILD_PROGRAM_FAILURE);
            let kernel = session.kernel("kernel void k() {}", "");
            assert_eq!(session.try_launch(kernel, &[5], &[3]), CL_INVALID_WORK_GROUP_SIZE);
        });
        assert_eq!(stdout, "");
        stderr
    };
    assert_eq!(stderr(&[]), "");
    let log = stderr(&[("OCLC_LOG", "1")]);
    assert!(log.contains("mistake") && log.contains("invalid local size"), "{log}");
}

#[test]
fn a_profile_counts_every_launch() {
    let (_, table) = in_child("a_profile_counts_every_launch", &[("OCLC_PROFILE", "1")], || {
        let session = Session::new();
        let (kernel, buffer) = (session.kernel(INCREMENT, ""), session.buffer(&[0; 4]));
        (0..1000).for_each(|_| session.launch(kernel, 4, &[buffer]));
        assert_eq!(session.read::<i32>(buffer), [1000; 4]);
    });
    let is_row = |line: &str| line.split_whitespace().take(2).eq(["k", "1000"]);
    assert!(table.lines().any(is_row), "{table}");
}

#[test]
fn a_variable_turns_checks_on() {
    let (_, report) = in_child("a_variable_turns_checks_on", &[("OCLC_CHECK", "1")], || {
        let session = Session::new();
        let (kernel, buffer) = (session.kernel(INCREMENT, ""), session.buffer(&[0; 4]));
        session.launch(kernel, 4, &[buffer]);
        let (queue, none, mut event) = (session.queue, null(), null_mut());
        for _ in 0..2 {
            ok!(clEnqueueNDRangeKernel(queue, kernel, 1, none, &5, none, 0, null(), &mut event));
            assert_eq!(
                call!(clWaitForEvents(1, &event)),
                CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
            );
        }
        assert_eq!(session.read::<i32>(buffer), [3; 4]);
    });
    assert_eq!(report.matches("error: out-of-bounds read").count(), 1, "{report}");
}

#[test]
fn printf_reaches_standard_output() {
    let (stdout, _) = in_child("printf_reaches_standard_output", &[], || {
        let session = Session::new();
        let source = r#"kernel void k() { printf("%s %v2hld\n", "pair", (int2)(1, -2)); }"#;
        session.launch(session.kernel(source, ""), 1, &[]);
        ok!(clFinish(session.queue));
    });
    assert_eq!(stdout, "pair 1,-2\n");
}

#[test]
fn without_a_vulkan_driver_there_is_no_platform() {
    let environment = [("VK_ICD_FILENAMES", "none.json"), ("VK_DRIVER_FILES", "none.json")];
    let output = in_child("without_a_vulkan_driver_there_is_no_platform", &environment, || {
        println!("{}", call!(clGetPlatformIDs(0, null_mut(), &mut 0)));
    });
    assert_eq!(output, (format!("{CL_PLATFORM_NOT_FOUND_KHR}\n"), String::new()));
}

#[test]
fn a_variable_sets_the_device_type() {
    for (name, wanted) in [("gpu", CL_DEVICE_TYPE_GPU), ("accelerator", CL_DEVICE_TYPE_ACCELERATOR)]
    {
        let environment = [("OCLC_DEVICE_TYPE", name)];
        let (stdout, _) = in_child("a_variable_sets_the_device_type", &environment, || {
            for kind in [CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ACCELERATOR] {
                if create!(clCreateContextFromType(null(), kind, None, null_mut())).is_ok() {
                    println!("{kind}");
                }
            }
        });
        assert_eq!(stdout, format!("{wanted}\n"));
    }
}

#[test]
fn a_small_device_reports_the_embedded_profile() {
    let report = |mask| {
        let environment = [("OCLC_MASK", mask)];
        in_child("a_small_device_reports_the_embedded_profile", &environment, || {
            let session = Session::new();
            let info = |name| query!(clGetDeviceInfo(session.device, name));
            let source = "kernel void k(global int *a) {
                #if __EMBEDDED_PROFILE__ && cles_khr_int64
                *a = 1;
                #endif
            }";
            let extensions = info(CL_DEVICE_EXTENSIONS).text();
            println!(
                "{} {} {:?} {:?} {}",
                query!(clGetPlatformInfo(platform(), CL_PLATFORM_PROFILE)).text(),
                info(CL_DEVICE_PROFILE).text(),
                session.apply(session.kernel(source, ""), &[0]),
                ["cles_khr_int64", "cl_khr_fp64"].map(|name| extensions.contains(name)),
                info(CL_DEVICE_DOUBLE_FP_CONFIG).value::<u64>() != 0,
            );
        })
        .0
    };
    assert_eq!(report(""), "FULL_PROFILE FULL_PROFILE [0] [false, true] true\n");
    let embedded = "EMBEDDED_PROFILE EMBEDDED_PROFILE [1] [true, false] false\n";
    assert_eq!(report("least-limits,-float64"), embedded);
}
