//! Samplers.

use oclc_runtime::{AddressingMode, FilterMode};

use super::prelude::*;

const ADDRESSING: [(cl_addressing_mode, AddressingMode); 5] = [
    (CL_ADDRESS_NONE, AddressingMode::None),
    (CL_ADDRESS_CLAMP_TO_EDGE, AddressingMode::ClampToEdge),
    (CL_ADDRESS_CLAMP, AddressingMode::Clamp),
    (CL_ADDRESS_REPEAT, AddressingMode::Repeat),
    (CL_ADDRESS_MIRRORED_REPEAT, AddressingMode::MirroredRepeat),
];

const FILTERS: [(cl_filter_mode, FilterMode); 2] =
    [(CL_FILTER_NEAREST, FilterMode::Nearest), (CL_FILTER_LINEAR, FilterMode::Linear)];

pub const fn register(table: &mut Dispatch) {
    table.clCreateSampler = create!(|context, normalized, addressing, filter| {
        new_sampler(object(context)?, [normalized, addressing, filter], &[])
    });
    table.clCreateSamplerWithProperties =
        create!(|context, list| with_properties(object(context)?, properties(list)));
    table.clRetainSampler = status!(|sampler| retain::<Sampler>(object(sampler)?));
    table.clReleaseSampler = status!(|sampler| release::<Sampler>(sampler));
    table.clGetSamplerInfo = query!(|sampler, name| info(object(sampler)?, name));
}

fn decode<T: Copy>(table: &[(cl_uint, T)], code: cl_uint) -> Result<T> {
    table.iter().find(|row| row.0 == code).map(|row| row.1).ok_or(CL_INVALID_VALUE)
}

fn encode<T: PartialEq>(table: &[(cl_uint, T)], mode: T) -> Info {
    Info::uint(table.iter().find(|row| row.1 == mode).expect("the table has every mode").0)
}

fn new_sampler(
    context: &Object<Context>,
    [normalized, addressing, filter]: [cl_uint; 3],
    properties: &[cl_sampler_properties],
) -> Result<Shared<Sampler>> {
    let sampler = oclc_runtime::Sampler {
        normalized_coordinates: decode(&[(CL_FALSE, false), (CL_TRUE, true)], normalized)?,
        addressing: decode(&ADDRESSING, addressing)?,
        filter: decode(&FILTERS, filter)?,
    };
    Ok(Object::new(Sampler { context: context.share(), sampler, properties: properties.to_vec() }))
}

fn with_properties(
    context: &Object<Context>,
    properties: &[cl_sampler_properties],
) -> Result<Shared<Sampler>> {
    let [mut normalized, mut addressing, mut filter] =
        [CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST];
    for &[name, value] in property_pairs(properties, CL_INVALID_VALUE)? {
        match (name.try_into(), value.try_into()) {
            (Ok(CL_SAMPLER_NORMALIZED_COORDS), Ok(value)) => normalized = value,
            (Ok(CL_SAMPLER_ADDRESSING_MODE), Ok(value)) => addressing = value,
            (Ok(CL_SAMPLER_FILTER_MODE), Ok(value)) => filter = value,
            _ => return Err(CL_INVALID_VALUE),
        }
    }
    new_sampler(context, [normalized, addressing, filter], properties)
}

fn info(object: &Object<Sampler>, name: cl_sampler_info) -> Result<Info> {
    Ok(match name {
        CL_SAMPLER_REFERENCE_COUNT => Info::uint(object.references()),
        CL_SAMPLER_CONTEXT => Info::handle(&object.context),
        CL_SAMPLER_NORMALIZED_COORDS => Info::bool(object.sampler.normalized_coordinates),
        CL_SAMPLER_ADDRESSING_MODE => encode(&ADDRESSING, object.sampler.addressing),
        CL_SAMPLER_FILTER_MODE => encode(&FILTERS, object.sampler.filter),
        CL_SAMPLER_PROPERTIES => Info::array(&object.properties),
        _ => return Err(CL_INVALID_VALUE),
    })
}
