//! Tests that need a process of their own: its exit, its environment and its memory.
//!
//! Each runs this program again, with a scenario's name in an environment variable.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, ExitCode, Output, Stdio};
use std::sync::atomic::{AtomicIsize, Ordering};

use libtest_mimic::{Arguments, Trial};
use oclc_runtime::{Buffer, Device, Kernel, Program, Queue, UserEvent, args};

const SCENARIO: &str = "OCLC_TEST_SCENARIO";

fn main() -> ExitCode {
    match std::env::var(SCENARIO).as_deref() {
        Ok("open") => {
            println!("{:?}", Device::new().map(|d| d.target().clone()).map_err(|e| e.to_string()))
        }
        Ok("full") => launch_after(fill_the_disk),
        Ok("read-only") => launch_after(give_up_root),
        Ok("exit") => exit_while_busy(),
        Ok("launches") => launch_many(),
        Ok("few") => launch_with_changing_argument(20),
        Ok("hot") => launch_with_changing_argument(100_000),
        _ => {
            let tests: [(&str, fn()); 7] = [
                (
                    "a_changing_argument_is_not_compiled_for",
                    a_changing_argument_is_not_compiled_for,
                ),
                (
                    "a_hot_kernel_is_tuned_and_the_next_run_knows",
                    a_hot_kernel_is_tuned_and_the_next_run_knows,
                ),
                ("exiting_while_busy_is_quiet", exiting_while_busy_is_quiet),
                ("an_unwritable_cache_only_costs_time", an_unwritable_cache_only_costs_time),
                ("memory_stays_flat", memory_stays_flat),
                ("a_missing_driver_says_what_to_install", a_missing_driver_says_what_to_install),
                ("probes_are_cached_where_they_can_be", probes_are_cached_where_they_can_be),
            ];
            let trial = |(name, test): (&str, fn())| {
                Trial::test(name, move || {
                    test();
                    Ok(())
                })
            };
            return libtest_mimic::run(&Arguments::from_args(), tests.map(trial).into())
                .exit_code();
        }
    }
    ExitCode::SUCCESS
}

fn scenario_command(scenario: &str, environment: &[(&str, &Path)]) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.env(SCENARIO, scenario).env_remove("OCLC_LOG").env_remove("OCLC_SPECIALIZE");
    command.envs(environment.iter().copied());
    command
}

/// Returns the standard output and error of a scenario that succeeds.
fn run(scenario: &str, environment: &[(&str, &Path)]) -> (String, String) {
    let Output { status, stdout, stderr } =
        scenario_command(scenario, environment).output().unwrap();
    let (stdout, stderr) = (String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap());
    assert!(status.success(), "{status}: {stderr}");
    (stdout, stderr)
}

fn set_up(len: usize) -> (Queue, Kernel, Buffer<i32>) {
    let source = "kernel void increment(global int *a) { a[get_global_id(0)] += 1; }";
    let device = Device::new().unwrap();
    let kernel = Program::from_source(&device, source).unwrap().kernel("increment").unwrap();
    (device.queue(), kernel, device.buffer(len).unwrap())
}

fn increment(queue: &Queue, kernel: &Kernel, buffer: &Buffer<i32>, times: i32) {
    for _ in 0..times {
        // SAFETY: The buffer has an element for each work-item.
        unsafe { queue.launch_unchecked(kernel, buffer.len(), &args![buffer]) }.unwrap();
    }
}

fn exit_while_busy() {
    let (queue, kernel, buffer) = set_up(1 << 16);
    increment(&queue, &kernel, &buffer, 100);
    queue.flush();
    let gate = UserEvent::new();
    let held = queue.enqueue(oclc_runtime::Command::marker(), &[gate.event()]).unwrap();
    held.on_complete(drop);
    std::thread::spawn(move || queue.finish());
    std::process::exit(0);
}

fn exiting_while_busy_is_quiet() {
    // Without its cache, Mesa starts LLVM, whose destructors run at exit.
    for _ in 0..5 {
        assert_eq!(run("exit", &[("MESA_SHADER_CACHE_DISABLE", "true".as_ref())]).1, "");
    }
}

static HEAP_BYTES: AtomicIsize = AtomicIsize::new(0);
static ALLOCATIONS: AtomicIsize = AtomicIsize::new(0);

struct CountingAllocator;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

// SAFETY: It passes every call on to the system's allocator.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.fetch_add(1, Ordering::Relaxed);
        HEAP_BYTES.fetch_add(layout.size() as isize, Ordering::Relaxed);
        // SAFETY: The caller makes the same promises.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HEAP_BYTES.fetch_sub(layout.size() as isize, Ordering::Relaxed);
        // SAFETY: The caller makes the same promises.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// Prints the heap's growth and its allocations over many launches that nothing waits for.
fn launch_many() {
    let (queue, kernel, buffer) = set_up(1);
    increment(&queue, &kernel, &buffer, 20_000);
    let measure = || [&HEAP_BYTES, &ALLOCATIONS].map(|count| count.load(Ordering::Relaxed));
    let before = measure();
    increment(&queue, &kernel, &buffer, 80_000);
    let after = measure();
    println!("{} {}", after[0] - before[0], after[1] - before[1]);
    assert_eq!(queue.read(&buffer).unwrap(), [100_000]);
}

fn memory_stays_flat() {
    // All batches in flight hold less than this, and an event for each launch holds far more.
    let figures = run("launches", &[]).0;
    let mut figures = figures.split_whitespace().map(|word| word.parse::<isize>().unwrap());
    let (growth_bytes, allocations) = (figures.next().unwrap(), figures.next().unwrap());
    assert!(growth_bytes < 4 << 20, "the heap grew by {growth_bytes} bytes");
    // A device that falls further behind than before needs more batches and events.
    assert!(allocations < 20_000, "80,000 launches allocated {allocations} times");
}

/// Launches a kernel with one argument that stays and one that never does.
fn launch_with_changing_argument(rounds: u32) {
    let source = "kernel void sum(global uint *out, uint n, uint start) {
        for (uint i = 0; i < n; i++) start = start * 3 + i;
        out[get_global_id(0)] = start;
    }";
    let device = Device::new().unwrap();
    let kernel = Program::from_source(&device, source).unwrap().kernel("sum").unwrap();
    let (queue, out) = (device.queue(), device.buffer::<u32>(1 << 14).unwrap());
    for start in 0..rounds {
        // SAFETY: The buffer has an element for each work-item.
        unsafe { queue.launch_unchecked(&kernel, out.len(), &args![&out, 1000u32, start]) }
            .unwrap();
        let expected = (0..1000).fold(start, |sum, i| sum.wrapping_mul(3).wrapping_add(i));
        assert_eq!(queue.read(&out).unwrap().last(), Some(&expected));
    }
}

fn a_changing_argument_is_not_compiled_for() {
    let folder = tempfile::tempdir().unwrap();
    let log = |specialize: &str| {
        let environment = [("OCLC_CACHE_DIR", folder.path()), ("OCLC_LOG", "1".as_ref())];
        run("few", &[environment[0], environment[1], ("OCLC_SPECIALIZE", specialize.as_ref())]).1
    };
    let tiered = log("1");
    assert_eq!(tiered.matches("as the best guess").count(), 2, "{tiered}");
    assert!(
        tiered.contains("argument 1 = 1000: ") && !tiered.contains("argument 2 = 1"),
        "{tiered}"
    );
    assert_eq!(log("0").matches("sum: pipeline").count(), 1);
}

fn a_hot_kernel_is_tuned_and_the_next_run_knows() {
    let folder = tempfile::tempdir().unwrap();
    let environment = [("OCLC_CACHE_DIR", folder.path()), ("OCLC_LOG", "1".as_ref())];
    let mut child = scenario_command("hot", &environment).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let has_compared = lines.any(|line| line.contains(" against "));
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(has_compared, "no two variants were compared");
    let next_run = run("few", &environment).1;
    assert!(next_run.contains("from the cache") && next_run.contains("the module is on disk"));
}

fn a_missing_driver_says_what_to_install() {
    let folder = tempfile::tempdir().unwrap();
    let missing = folder.path().join("none.json");
    let (result, _) = run("open", &[("VK_ICD_FILENAMES", &missing), ("VK_DRIVER_FILES", &missing)]);
    assert!(result.starts_with("Err") && result.contains("mesa-vulkan-drivers"), "{result}");
}

fn probes_are_cached_where_they_can_be() {
    let folder = tempfile::tempdir().unwrap();
    let cache = folder.path().join("new");
    let open = |cache: &Path| {
        let (target, log) = run("open", &[("OCLC_CACHE_DIR", cache), ("OCLC_LOG", "1".as_ref())]);
        (target, log.contains("probed"))
    };
    let (target, probed) = open(&cache);
    assert!(target.starts_with("Ok") && probed, "{target}");
    assert_eq!(open(&cache), (target.clone(), false));

    let files: Vec<_> = std::fs::read_dir(&cache).unwrap().map(|it| it.unwrap().path()).collect();
    files.iter().for_each(|file| std::fs::write(file, "{ damaged").unwrap());
    assert_eq!(open(&cache), (target.clone(), true));
    assert_eq!(open(&files[0].join("not a folder")), (target, true));
}

/// Lets a file grow to a few bytes, so that it is made but cannot be finished.
fn fill_the_disk() {
    // SAFETY: These calls only change how the process's writes end.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
        assert_eq!(
            libc::setrlimit(libc::RLIMIT_FSIZE, &libc::rlimit { rlim_cur: 9, rlim_max: 9 }),
            0
        );
    }
}

/// Root may write to any folder. For other users this fails, and is not needed.
fn give_up_root() {
    const NOBODY: libc::uid_t = 65534;
    // SAFETY: This only changes what the process may open.
    unsafe { libc::seteuid(NOBODY) };
}

fn launch_after(restrict: fn()) {
    restrict();
    let (queue, kernel, buffer) = set_up(1);
    increment(&queue, &kernel, &buffer, 3);
    assert_eq!(queue.read(&buffer).unwrap(), [3]);
}

fn an_unwritable_cache_only_costs_time() {
    for (scenario, mode) in [("full", 0o755), ("read-only", 0o555)] {
        let folder = tempfile::tempdir().unwrap();
        std::fs::set_permissions(&folder, PermissionsExt::from_mode(mode)).unwrap();
        let environment = [
            ("OCLC_CACHE_DIR", folder.path()),
            ("OCLC_LOG", "1".as_ref()),
            ("MESA_SHADER_CACHE_DISABLE", "true".as_ref()),
        ];
        let log = run(scenario, &environment).1;
        assert!(log.contains("cannot write to the cache"), "{log}");
        assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 0, "a file was left unfinished");
    }
}
