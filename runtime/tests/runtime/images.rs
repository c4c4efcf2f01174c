//! Images of every shape and format, and samplers.

use oclc_runtime::interface::ImageShape;
use oclc_runtime::{
    AddressingMode, Buffer, ChannelOrder, ChannelType, Error, FilterMode, Image, ImageDescription,
    ImageFormat, Placement, Sampler, args,
};

use super::*;

const R_FLOAT: ImageFormat = ImageFormat::new(ChannelOrder::R, ChannelType::Float);

fn bytes_of(queue: &Queue, image: &Image) -> Vec<u8> {
    queue.read(&Buffer::from_raw(image.buffer().clone())).unwrap()
}

/// A module knows no formats, so one pipeline serves them all.
fn module(device: &Device, source: &str) -> Program {
    let output = compile(device, source).generate(device.target(), None, &Default::default());
    Program::from_spirv(device, bytemuck::cast_slice(&output.unwrap().words)).unwrap()
}

#[test]
fn kernels_and_the_host_agree_on_every_format() {
    let source = "
        kernel void store(write_only image1d_t image, int is_integer, uint4 color) {
            if (is_integer) write_imageui(image, 1, color);
            else write_imagef(image, 1, as_float4(color));
        }
        kernel void copy(read_only image1d_t from, write_only image1d_t to, int is_integer) {
            if (is_integer) write_imageui(to, 1, read_imageui(from, 1));
            else write_imagef(to, 1, read_imagef(from, 1));
        }";
    let device = &DEVICES[0];
    let (program, queue) = (module(device, source), device.queue());
    let [store, copy] = ["store", "copy"].map(|name| program.kernel(name).unwrap());
    for format in ImageFormat::supported() {
        let is_integer = format.channel_type.is_integer();
        let floats = [0.3, -0.6, 7.5, 0.75].map(f32::to_bits);
        let color = if is_integer { [100, 40_000, -5i32 as u32, 3] } else { floats };
        let description = ImageDescription::packed(ImageShape::Line, format, [3, 1, 1]);
        let [first, second] = [(); 2].map(|()| device.image(description).unwrap());
        launch(&queue, &store, 1, &args![&first, i32::from(is_integer), color]);
        launch(&queue, &copy, 1, &args![&first, &second, i32::from(is_integer)]);

        let untouched = vec![0; format.pixel_bytes() as usize];
        let expected = [&untouched[..], &format.encode(color), &untouched].concat();
        assert_eq!(bytes_of(&queue, &first), expected, "{format:?}");
        assert_eq!(bytes_of(&queue, &second), expected, "{format:?}");
    }
    assert_valid(device);

    let color = [0.2, 2.0, -1.0, 0.5].map(f32::to_bits);
    let argb = ImageFormat::new(ChannelOrder::Argb, ChannelType::UnormInt8);
    assert_eq!(argb.encode(color), [128, 51, 255, 0]);
}

#[test]
fn samplers_address_and_filter() {
    use {AddressingMode::*, FilterMode::*};
    let source = "kernel void sample(image1d_t image, sampler_t sampler, global float *x) {
        x[get_global_id(0)] = read_imagef(image, sampler, x[get_global_id(0)]).x;
    }";
    let device = &DEVICES[0];
    let (kernel, queue) = (kernel(device, source), device.queue());
    let description = ImageDescription::packed(ImageShape::Line, R_FLOAT, [4, 1, 1]);
    let image =
        device.image_from(description, bytemuck::bytes_of(&[10f32, 20., 30., 40.])).unwrap();
    let cases = [
        (ClampToEdge, Nearest, [10., 10., 20., 40., 40.]),
        (Clamp, Nearest, [0., 10., 20., 0., 0.]),
        (Repeat, Nearest, [30., 10., 20., 10., 10.]),
        (MirroredRepeat, Nearest, [20., 10., 20., 40., 10.]),
        (ClampToEdge, Linear, [10., 10., 22.5, 40., 40.]),
        (Clamp, Linear, [0., 5., 22.5, 20., 0.]),
        (Repeat, Linear, [30., 25., 22.5, 25., 25.]),
        (MirroredRepeat, Linear, [20., 10., 22.5, 40., 10.]),
    ];
    for (addressing, filter, expected) in cases {
        let sampler = Sampler { normalized_coordinates: true, addressing, filter };
        let x = device.buffer_from(&[-0.375f32, 0.0, 0.4375, 1.0, 1e30]).unwrap();
        launch(&queue, &kernel, x.len(), &args![&image, sampler, &x]);
        assert_eq!(queue.read(&x).unwrap(), expected, "{sampler:?}");
    }
    assert_valid(device);
}

#[test]
fn pitches_are_followed_and_nothing_outside_is_touched() {
    let source = "kernel void copy(read_only image3d_t from, write_only image2d_array_t to) {
        int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 1) - 1;
        write_imagef(to, at, read_imagef(from, at) + read_imagef(from, at * 1000000).y);
    }";
    on_each_device(|device| {
        let queue = device.queue();
        let volume = ImageDescription::packed(ImageShape::Volume, R_FLOAT, [2, 2, 2]);
        let values = [1f32, 2., 3., 4., 5., 6., 7., 8.];
        let from = device.image_from(volume, bytemuck::bytes_of(&values)).unwrap();
        let pixels = device.buffer::<f32>(16).unwrap();
        let shape = ImageShape::PlaneArray;
        let padded = ImageDescription { shape, row_pitch: 12, slice_pitch: 32, ..volume };
        let to = Image::new(pixels.raw(), padded).unwrap();

        launch(&queue, &kernel(device, source), [4, 4, 4], &args![&from, &to]);
        let copied = [1., 2., 0., 3., 4., 0., 0., 0., 5., 6., 0., 7., 8., 0., 0., 0.];
        assert_eq!(queue.read(&pixels).unwrap(), copied);

        let fill = Command::fill_image(&to, [1, 0, 0], [1, 2, 2], [9f32.to_bits(); 4]).unwrap();
        queue.enqueue(fill, &[]).unwrap();
        let filled = [1., 9., 0., 3., 9., 0., 0., 0., 5., 9., 0., 7., 9., 0., 0., 0.];
        assert_eq!(queue.read(&pixels).unwrap(), filled);
    });
}

#[test]
fn a_variant_for_one_size_of_image_serves_no_other() {
    let source = "constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    kernel void corner(image2d_t image, global float *out) {
        out[get_global_id(0)] = read_imagef(image, edge, (int2)(9, 9)).x;
    }";
    let device = &DEVICES[0];
    let (kernel, queue) = (kernel(device, source), device.queue());
    let pixels = device.buffer_from(&[0f32, 1., 2., 3., 4., 5., 6., 7.]).unwrap();
    let out = device.buffer::<f32>(4096).unwrap();
    let first = ImageDescription::packed(ImageShape::Plane, R_FLOAT, [2, 2, 1]);
    let (wider, taller) = (
        ImageDescription { row_pitch: 16, ..first },
        ImageDescription { size: [2, 4, 1], ..first },
    );
    for (description, corner) in [(first, 3.0), (wider, 5.0), (taller, 7.0), (first, 3.0)] {
        let image = Image::new(pixels.raw(), description).unwrap();
        launch(&queue, &kernel, out.len(), &args![&image, &out]);
        assert_eq!(queue.read(&out).unwrap(), [corner; 4096]);
    }
    assert_valid(device);
}

#[test]
fn bad_images_are_errors() {
    let device = &DEVICES[0];
    let buffer = device.raw_buffer(64, Placement::Device).unwrap();
    let good = ImageDescription::packed(ImageShape::Plane, R_FLOAT, [4, 4, 1]);
    for bad in [
        ImageDescription { size: [4, 0, 1], ..good },
        ImageDescription { size: [4, 2, 2], ..good },
        ImageDescription { row_pitch: 12, ..good },
        ImageDescription { row_pitch: 18, ..good },
        ImageDescription {
            format: ImageFormat::new(ChannelOrder::Rgb, ChannelType::Float),
            ..good
        },
        ImageDescription::packed(ImageShape::Plane, R_FLOAT, [u64::MAX, u64::MAX, 1]),
    ] {
        assert!(matches!(Image::new(&buffer, bad), Err(Error::InvalidImage(_))), "{bad:?}");
    }
    let too_tall = ImageDescription { size: [4, 5, 1], ..good };
    assert!(matches!(Image::new(&buffer, too_tall), Err(Error::OutOfBounds { .. })));

    let image = Image::new(&buffer, good).unwrap();
    assert!(matches!(image.region([3, 0, 0], [2, 1, 1]), Err(Error::InvalidRegion(_))));
    let kernel = kernel(device, "kernel void k(image3d_t image) {}");
    let error = command(&kernel, 1, &args![&image]).err().unwrap();
    assert!(error.to_string().ends_with("was given an image2d_t"), "{error}");
}
