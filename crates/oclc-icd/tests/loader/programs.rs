//! Building, linking and binaries.

use std::ffi::{CStr, CString, c_char, c_void};
use std::sync::Mutex;

use crate::support::*;

const MAIN: &str = "int scale(int); kernel void k(global int *a) { *a = scale(*a); }";

fn compile(session: &Session, source: &str, headers: &[(&CStr, &str)]) -> Handle {
    let program = session.source(source);
    let mut names: Vec<_> = headers.iter().map(|header| header.0.as_ptr()).collect();
    let sources: Vec<_> = headers.iter().map(|header| session.source(header.1)).collect();
    let (count, sources, names) = match headers.len() {
        0 => (0, null(), null_mut()),
        count => (count as u32, sources.as_ptr(), names.as_mut_ptr()),
    };
    ok!(clCompileProgram(program, 0, null(), null(), count, sources, names, None, null_mut()));
    program
}

fn link(session: &Session, inputs: &[Handle], options: &str) -> (Handle, cl_int) {
    let (text, mut code) = (CString::new(options).unwrap(), 1);
    let (context, options, count, inputs) =
        (session.context, text.as_ptr(), inputs.len() as u32, inputs.as_ptr());
    (
        call!(clLinkProgram(
            context,
            0,
            null(),
            options,
            count,
            inputs,
            None,
            null_mut(),
            &mut code
        )),
        code,
    )
}

fn binary(program: Handle) -> Vec<u8> {
    let mut bytes = vec![0; query!(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES)).value()];
    let mut start = bytes.as_mut_ptr();
    ok!(clGetProgramInfo(program, CL_PROGRAM_BINARIES, 8, (&raw mut start).cast(), null_mut()));
    bytes
}

fn load(session: &Session, bytes: &[u8]) -> Result<Handle, cl_int> {
    let (context, device, mut start, mut status) =
        (session.context, session.device, bytes.as_ptr(), 1);
    let program = create!(clCreateProgramWithBinary(
        context,
        1,
        &device,
        &bytes.len(),
        &mut start,
        &mut status
    ));
    assert_eq!(status, program.err().unwrap_or(CL_SUCCESS));
    program
}

#[test]
fn strings_are_joined_whatever_their_lengths_say() {
    let session = Session::new();
    let parts = [c"kernel void k(global in", c"t *a) {", c" *a = 7; } and no more"];
    let (mut starts, lengths) = (parts.map(CStr::as_ptr), [0, parts[1].count_bytes() + 1, 10]);
    let program = create!(clCreateProgramWithSource(
        session.context,
        3,
        starts.as_mut_ptr(),
        lengths.as_ptr()
    ))
    .unwrap();
    assert_eq!(build(program, ""), CL_SUCCESS);
    assert_eq!(session.apply(kernel_of(program), &[0]), [7]);
}

#[test]
fn a_failed_build_leaves_a_log_and_can_be_repeated() {
    let session = Session::new();
    let program = session.source("kernel void k(global int *a) {\n *a = VALUE;\n}");
    assert_eq!(build(program, "-cl-mad-enabel"), CL_INVALID_BUILD_OPTIONS);
    assert!(session.log(program).contains("did you mean '-cl-mad-enable'"));
    assert_eq!(build(program, ""), CL_BUILD_PROGRAM_FAILURE);
    assert!(session.log(program).contains("<source>:2:7"), "{}", session.log(program));
    assert_eq!(create!(clCreateKernel(program, c"k".as_ptr())), Err(CL_INVALID_PROGRAM_EXECUTABLE));

    assert_eq!(build(program, "-D VALUE=3"), CL_SUCCESS);
    assert_eq!(create!(clCreateKernel(program, c"other".as_ptr())), Err(CL_INVALID_KERNEL_NAME));
    let kernel = kernel_of(program);
    assert_eq!(session.apply(kernel, &[0]), [3]);
    assert_eq!(build(program, "-D VALUE=4"), CL_INVALID_OPERATION);
    ok!(clReleaseKernel(kernel));
    assert_eq!(build(program, "-D VALUE=4"), CL_SUCCESS);
    assert_eq!(session.apply(kernel_of(program), &[0]), [4]);
}

#[test]
fn a_kernel_beyond_the_back_end_fails_and_says_why() {
    static MESSAGE: Mutex<String> = Mutex::new(String::new());
    unsafe extern "C" fn on_error(message: *const c_char, _: *const c_void, _: usize, _: Handle) {
        // SAFETY: The message is a C string.
        *MESSAGE.lock().unwrap() = unsafe { CStr::from_ptr(message) }.to_string_lossy().into();
    }
    let device = devices()[0];
    let context = create!(clCreateContext(null(), 1, &device, Some(on_error), null_mut())).unwrap();
    let session = Session { context, device, queue: null_mut() }.with_queue(0);
    let plainly =
        session.source("kernel void k(global int *a) { char big[1 << 30 | 1]; *a = big[*a]; }");
    assert_eq!(build(plainly, ""), CL_BUILD_PROGRAM_FAILURE);
    assert!(session.log(plainly).starts_with("error: the objects of kernel 'k'"));

    // Only inlining makes this one too large.
    let huge = "void note(char **place) { char part[60000000]; *place = part; }
    #define SIX(at) note(at); note(at + 1); note(at + 2); note(at + 3); note(at + 4); note(at + 5);
    kernel void huge(global int *a) {
        char *parts[18];
        SIX(parts) SIX(parts + 6) SIX(parts + 12)
        *a = parts[a[1]][a[2]];
    }";
    let program = session.program(&format!("{huge} {INCREMENT}"), "");
    let kernel = create!(clCreateKernel(program, c"huge".as_ptr())).unwrap();
    assert_eq!(set_argument(kernel, 0, &session.buffer(&[0; 3])), CL_SUCCESS);
    assert_eq!(session.try_launch(kernel, &[1], &[]), CL_INVALID_PROGRAM_EXECUTABLE);
    assert!(session.log(program).contains("kernel 'huge'"));
    assert!(MESSAGE.lock().unwrap().contains("kernel 'huge'"));
    assert_eq!(session.apply(kernel_of(program), &[1]), [2]);
}

#[test]
fn a_binary_needs_neither_the_headers_nor_the_device_of_its_build() {
    let session = Session::new();
    let folder = tempfile::Builder::new().prefix("my headers").tempdir().unwrap();
    std::fs::write(folder.path().join("base.h"), "#define BASE 40").unwrap();
    let source =
        "#include <base.h>\nkernel void k(global int *a) { int n = *a; *a = BASE + STEP; }";
    let program =
        session.program(source, &format!("-I \"{}\" -DSTEP=n+1", folder.path().display()));
    drop(folder);

    let [other] = Session::spanning([devices()[1]]);
    let loaded = load(&other, &binary(program)).unwrap();
    assert_eq!(build(loaded, ""), CL_SUCCESS);
    assert_eq!(other.apply(kernel_of(loaded), &[1]), [42]);
    let unbuilt = load(&other, &binary(loaded)).unwrap();
    assert_eq!(other.apply(kernel_of(unbuilt), &[2]), [43]);
}

#[test]
fn a_binary_of_format_1_still_runs() {
    let session = Session::new();
    let program = load(&session, include_bytes!("../triple-and-add-seven.v1.bin")).unwrap();
    assert_eq!(build(program, ""), CL_SUCCESS);
    assert_eq!(session.apply(kernel_of(program), &[5]), [22]);
}

#[test]
fn any_damage_to_a_binary_is_noticed() {
    let session = Session::new();
    let bytes = binary(session.program(INCREMENT, ""));
    for index in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[index] ^= 1;
        assert_eq!(load(&session, &damaged), Err(CL_INVALID_BINARY));
        assert_eq!(load(&session, &bytes[..index.max(1)]), Err(CL_INVALID_BINARY));
    }
}

#[test]
fn objects_link_with_a_stored_library() {
    let session = Session::new();
    let header = (c"inner/factor.h", "#define FACTOR 6");
    let source = "#include \"inner/factor.h\"\nint scale(int x) { return x * FACTOR; }";
    let (library, _) = link(&session, &[compile(&session, source, &[header])], "-create-library");
    let library = load(&session, &binary(library)).unwrap();
    let kind = query!(clGetProgramBuildInfo(library, session.device, CL_PROGRAM_BINARY_TYPE));
    assert_eq!(kind.value::<u32>(), CL_PROGRAM_BINARY_TYPE_LIBRARY);
    let (program, code) = link(&session, &[compile(&session, MAIN, &[]), library], "");
    assert_eq!(code, CL_SUCCESS);
    assert_eq!(session.apply(kernel_of(program), &[7]), [42]);
}

#[test]
fn a_failed_link_names_what_is_missing() {
    let session = Session::new();
    let object = compile(&session, MAIN, &[]);
    let (program, code) = link(&session, &[object], "");
    assert_eq!(code, CL_LINK_PROGRAM_FAILURE);
    assert!(session.log(program).contains("scale"));
    assert_eq!(link(&session, &[object], "-DX"), (null_mut(), CL_INVALID_LINKER_OPTIONS));
    assert_eq!(
        link(&session, &[object, session.source(MAIN)], ""),
        (null_mut(), CL_INVALID_OPERATION)
    );
}

#[test]
fn a_thread_with_a_small_stack_builds_deeply_nested_code() {
    let work = || {
        let (open, close) = ("if (*a) { (*a)++; ".repeat(100), "}".repeat(100));
        let sum = format!("{}*a{}", "(1 + ".repeat(200), ")".repeat(200));
        let source = format!("kernel void k(global int *a) {{ {open} *a = {sum}; {close} }}");
        let session = Session::new();
        let kernel = session.kernel(&source, "");
        let result = session.apply(kernel, &[1]);
        ok!(clReleaseKernel(kernel));
        result
    };
    let thread = std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap();
    assert_eq!(thread.join().unwrap(), [301]);
}
