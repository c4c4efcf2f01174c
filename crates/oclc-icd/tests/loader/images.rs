//! Images and samplers.

use crate::support::*;

/// One byte for each pixel.
const BYTES: cl_image_format =
    cl_image_format { image_channel_order: CL_R, image_channel_data_type: CL_UNSIGNED_INT8 };

fn descriptor(image_type: u32, width: usize, height: usize) -> cl_image_desc {
    cl_image_desc {
        image_type,
        image_width: width,
        image_height: height,
        image_depth: 0,
        image_array_size: height,
        image_row_pitch: 0,
        image_slice_pitch: 0,
        num_mip_levels: 0,
        num_samples: 0,
        buffer: null_mut(),
    }
}

fn image(session: &Session, descriptor: cl_image_desc, pixels: &[u8]) -> Result<Handle, cl_int> {
    let (flags, host) = match pixels {
        [] => (0, null_mut()),
        _ => (CL_MEM_COPY_HOST_PTR, pixels.as_ptr().cast_mut().cast()),
    };
    create!(clCreateImage(session.context, flags, &BYTES, &descriptor, host))
}

fn pixels(session: &Session, image: Handle, region: [usize; 3]) -> String {
    let mut bytes = vec![0u8; region.iter().product()];
    let (origin, region, host) = ([0; 3].as_ptr(), region.as_ptr(), bytes.as_mut_ptr().cast());
    let status =
        enqueue!(clEnqueueReadImage(session.queue, image, CL_TRUE, origin, region, 0, 0, host));
    assert_eq!(status, CL_SUCCESS);
    String::from_utf8(bytes).unwrap()
}

#[test]
fn creation_checks_the_format_and_the_descriptor() {
    let session = Session::new();
    let plane = descriptor(CL_MEM_OBJECT_IMAGE2D, 4, 4);
    let new = |descriptor| image(&session, descriptor, &[]);
    assert_eq!(new(cl_image_desc { image_width: 1 << 30, ..plane }), Err(CL_INVALID_IMAGE_SIZE));
    assert_eq!(
        new(cl_image_desc { image_row_pitch: 8, ..plane }),
        Err(CL_INVALID_IMAGE_DESCRIPTOR)
    );
    let buffer = session.buffer(&[0u8; 15]);
    assert_eq!(new(cl_image_desc { buffer, ..plane }), Err(CL_INVALID_IMAGE_DESCRIPTOR));
    let format = cl_image_format { image_channel_order: CL_RGB, ..BYTES };
    let created = create!(clCreateImage(session.context, 0, &format, &plane, null_mut()));
    assert_eq!(created, Err(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR));
}

#[test]
fn fills_and_copies_follow_the_pitches() {
    let session = Session::new();
    let lines =
        cl_image_desc { image_slice_pitch: 6, ..descriptor(CL_MEM_OBJECT_IMAGE1D_ARRAY, 3, 2) };
    let lines = image(&session, lines, b"abc---def---").unwrap();
    let plane = image(&session, descriptor(CL_MEM_OBJECT_IMAGE2D, 4, 3), &[b'.'; 12]).unwrap();
    let (queue, color) = (session.queue, [b'#' as u32; 4].as_ptr().cast());
    let (zero, one, region) = ([0; 3].as_ptr(), [1, 1, 0].as_ptr(), [3, 2, 1].as_ptr());
    assert_eq!(enqueue!(clEnqueueFillImage(queue, plane, color, zero, region)), CL_SUCCESS);
    assert_eq!(enqueue!(clEnqueueCopyImage(queue, lines, plane, zero, one, region)), CL_SUCCESS);
    assert_eq!(
        enqueue!(clEnqueueCopyImage(queue, lines, plane, one, one, region)),
        CL_INVALID_VALUE
    );
    assert_eq!(pixels(&session, plane, [4, 3, 1]), "###.#abc.def");
}

#[test]
fn columns_that_are_mapped_at_once_keep_their_writes() {
    for session in [Session::new(), Session::spanning(devices())[1]] {
        let plane = image(&session, descriptor(CL_MEM_OBJECT_IMAGE2D, 3, 2), b"......").unwrap();
        let map_column = |(x, letter): (usize, u8)| {
            let (queue, origin, region, mut pitch) = (session.queue, [x, 0, 0], [1, 2, 1], 0);
            let (origin, region, flags) = (origin.as_ptr(), region.as_ptr(), CL_MAP_WRITE);
            let pointer = create!(clEnqueueMapImage(
                queue,
                plane,
                CL_TRUE,
                flags,
                origin,
                region,
                &mut pitch,
                null_mut(),
                0,
                null(),
                null_mut()
            ))
            .unwrap();
            for row in 0..2 {
                // SAFETY: The pixel is mapped.
                unsafe { pointer.cast::<u8>().add(row * pitch).write(letter) };
            }
            pointer
        };
        for pointer in [(0, b'a'), (2, b'b')].map(map_column) {
            assert_eq!(
                enqueue!(clEnqueueUnmapMemObject(session.queue, plane, pointer)),
                CL_SUCCESS
            );
        }
        assert_eq!(pixels(&session, plane, [3, 2, 1]), "a.ba.b");
    }
}

#[test]
fn a_kernel_samples_an_image_that_shares_a_buffer() {
    let source = "kernel void k(read_only image2d_t in, sampler_t sampler, global uchar *out) {
        int i = get_global_id(0);
        out[i] = read_imageui(in, sampler, (int2)(i - 1, 1)).x;
    }";
    let session = Session::new();
    let (kernel, buffer, out) =
        (session.kernel(source, ""), session.buffer(b"ab-cd-"), session.buffer(&[0u8; 4]));
    let plane =
        cl_image_desc { buffer, image_row_pitch: 3, ..descriptor(CL_MEM_OBJECT_IMAGE2D, 2, 2) };
    let plane = image(&session, plane, &[]).unwrap();
    let (addressing, filter) = (CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST);
    let sampler = create!(clCreateSampler(session.context, CL_FALSE, addressing, filter)).unwrap();
    assert_eq!(set_argument(kernel, 0, &buffer), CL_INVALID_MEM_OBJECT);
    assert_eq!(set_argument(kernel, 1, &plane), CL_INVALID_SAMPLER);
    session.launch(kernel, 4, &[plane, sampler, out]);
    assert_eq!(session.read::<u8>(out), b"ccdd");
}
