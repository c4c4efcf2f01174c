//! Contexts.

use super::platform::devices_of_type;
use super::prelude::*;

pub const fn register(table: &mut Dispatch) {
    table.clCreateContext = create!(|list, count, devices, on_error, user_data| {
        check_properties(properties(list))?;
        let on_error = Callback::optional(on_error, user_data)?;
        ensure(count > 0, CL_INVALID_VALUE)?;
        Context::new(&objects(count, devices)?, properties(list), on_error).map(Object::new)
    });
    table.clCreateContextFromType = create!(|list, device_type, on_error, user_data| {
        check_properties(properties(list))?;
        let on_error = Callback::optional(on_error, user_data)?;
        let devices = devices_of_type(device_type)?;
        ensure(!devices.is_empty(), CL_DEVICE_NOT_FOUND)?;
        Context::new(&devices, properties(list), on_error).map(Object::new)
    });
    table.clRetainContext = status!(|context| retain::<Context>(object(context)?));
    table.clReleaseContext = status!(|context| release::<Context>(context));
    table.clGetContextInfo = query!(|context, name| info(object(context)?, name));
    table.clSetContextDestructorCallback = status!(|context, function, user_data| {
        let destructors = &object::<Context>(context)?.destructors;
        destructors.push(Callback::required(function, user_data)?.bind(context));
        Ok(())
    });
}

fn check_properties(properties: &[cl_context_properties]) -> Result {
    for &[name, value] in property_pairs(properties, CL_INVALID_PROPERTY)? {
        match name {
            CL_CONTEXT_PLATFORM => {
                ensure(value as usize == Platform::get().handle().addr(), CL_INVALID_PLATFORM)?;
            }
            CL_CONTEXT_INTEROP_USER_SYNC => ensure(matches!(value, 0 | 1), CL_INVALID_PROPERTY)?,
            _ => return Err(CL_INVALID_PROPERTY),
        }
    }
    Ok(())
}

fn info(context: &Object<Context>, name: cl_context_info) -> Result<Info> {
    Ok(match name {
        CL_CONTEXT_REFERENCE_COUNT => Info::uint(context.references()),
        CL_CONTEXT_NUM_DEVICES => Info::uint(context.devices.len() as u32),
        CL_CONTEXT_DEVICES => Info::handles(context.devices.iter().map(|device| &**device)),
        CL_CONTEXT_PROPERTIES => Info::array(&context.properties),
        _ => return Err(CL_INVALID_VALUE),
    })
}
