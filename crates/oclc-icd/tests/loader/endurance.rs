//! Many threads and many launches. The long forms run only with `--ignored`.

use std::time::{Duration, Instant};

use crate::support::*;

/// Each thread builds and launches programs of its own, and launches one that all share. Half of
/// them also share a queue. Gives the number of builds.
fn build_and_launch(threads: i32, duration: Duration) -> i32 {
    let shared = Session::new();
    let program = shared.program(INCREMENT, "") as usize;
    let end = Instant::now() + duration;
    let work = |thread: i32| {
        let session = if thread % 2 == 0 { shared } else { shared.with_queue(0) };
        let increment = kernel_of(program as Handle);
        let mut builds = 0;
        while builds < 2 || Instant::now() < end {
            let source =
                "kernel void k(global int *a) { int i = get_global_id(0); a[i] = a[i] * A + B; }";
            let kernel = session.kernel(source, &format!("-DA={thread} -DB={builds}"));
            let input: Vec<i32> = (0..64 + thread).collect();
            let expected: Vec<i32> = input.iter().map(|x| x * thread + builds + 1).collect();
            assert_eq!(session.apply(increment, &session.apply(kernel, &input)), expected);
            ok!(clReleaseKernel(kernel));
            builds += 1;
        }
        builds
    };
    std::thread::scope(|scope| {
        let running: Vec<_> =
            (0..threads).map(|thread| scope.spawn(move || work(thread))).collect();
        running.into_iter().map(|thread| thread.join().unwrap()).sum()
    })
}

#[test]
fn threads_build_and_launch_at_once() {
    build_and_launch(8, Duration::ZERO);
}

#[test]
#[ignore = "takes a minute"]
fn sixteen_threads_build_and_launch_for_a_minute() {
    println!("{} programs gave right results", build_and_launch(16, Duration::from_secs(60)));
}

fn resident_kib() -> i64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
    line.trim_end_matches("kB").trim().parse().unwrap()
}

#[test]
#[ignore = "measures the whole process, so it needs --test-threads 1"]
fn a_million_launches_leave_memory_flat() {
    const WARM_UP: i32 = 100_000;
    const MEASURED: i32 = 1_000_000;
    let session = Session::new();
    let source = "kernel void k(global int *a, int expected) { *a += *a == expected; }";
    let (kernel, buffer) = (session.kernel(source, ""), session.buffer(&[0]));
    let launch = |index: i32| {
        let mut event = null_mut();
        assert_eq!([set_argument(kernel, 0, &buffer), set_argument(kernel, 1, &index)], [0; 2]);
        ok!(clEnqueueTask(session.queue, kernel, 0, null(), &mut event));
        ok!(clReleaseEvent(event));
    };
    (0..WARM_UP).for_each(launch);
    let before = resident_kib();
    (WARM_UP..WARM_UP + MEASURED).for_each(launch);
    let after = resident_kib();
    assert_eq!(session.read::<i32>(buffer), [WARM_UP + MEASURED]);
    println!("resident memory went from {before} KiB to {after} KiB");
    // The smallest leak that an allocator allows, once for each launch, would be four times this.
    assert!(after - before < 8 << 10);
}
