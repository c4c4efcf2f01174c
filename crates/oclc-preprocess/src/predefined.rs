//! The macros that OpenCL C defines for every program.

use crate::Config;

/// The text after `#define` for a predefined macro.
pub(crate) fn definition(name: &str, config: &Config) -> Option<String> {
    let is_named = |head: &str| {
        head.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('('))
    };
    if let Some((head, body)) = config.predefined.iter().find(|(head, _)| is_named(head)) {
        return Some(format!("{head} {body}"));
    }
    if let "__kernel_exec" | "kernel_exec" = name {
        let hints = "work_group_size_hint(X, 1, 1), vec_type_hint(type)";
        return Some(format!("{name}(X, type) __kernel __attribute__(({hints}))"));
    }
    if let Some(body) = limit(name).or_else(|| enumeration(name)).or_else(|| environment(name)) {
        return Some(format!("{name} {body}"));
    }
    let inner = name.strip_prefix("__").and_then(|rest| rest.strip_suffix("__"));
    if let Some(body) = inner
        .and_then(|inner| limit(inner).or_else(|| gnu_limit(inner)).or_else(|| type_name(inner)))
    {
        return Some(format!("{name} {body}"));
    }
    let (stem, suffix) = match name.split_at_checked(name.len().saturating_sub(2)) {
        Some((stem, "_F")) => (stem, "f"),
        Some((stem, "_H")) => (stem, "h"),
        _ => (name, ""),
    };
    Some(format!("{name} {}{suffix}", mathematical(stem)?))
}

/// Digits enough to round correctly to each floating type.
fn mathematical(name: &str) -> Option<&'static str> {
    Some(match name {
        "M_E" => "2.718281828459045235360287",
        "M_LOG2E" => "1.442695040888963407359925",
        "M_LOG10E" => "0.434294481903251827651129",
        "M_LN2" => "0.693147180559945309417232",
        "M_LN10" => "2.302585092994045684017991",
        "M_PI" => "3.141592653589793238462643",
        "M_PI_2" => "1.570796326794896619231322",
        "M_PI_4" => "0.785398163397448309615661",
        "M_1_PI" => "0.318309886183790671537768",
        "M_2_PI" => "0.636619772367581343075535",
        "M_2_SQRTPI" => "1.128379167095512573896159",
        "M_SQRT2" => "1.414213562373095048801689",
        "M_SQRT1_2" => "0.707106781186547524400844",
        _ => return None,
    })
}

fn limit(name: &str) -> Option<&'static str> {
    Some(match name {
        "CHAR_BIT" => "8",
        "CHAR_MAX" | "SCHAR_MAX" => "127",
        "CHAR_MIN" | "SCHAR_MIN" => "(-128)",
        "UCHAR_MAX" => "255",
        "SHRT_MAX" => "32767",
        "SHRT_MIN" => "(-32768)",
        "USHRT_MAX" => "65535",
        "INT_MAX" | "FP_ILOGBNAN" => "2147483647",
        "INT_MIN" | "FP_ILOGB0" => "(-2147483647-1)",
        "UINT_MAX" => "0xffffffff",
        "LONG_MAX" => "0x7fffffffffffffffL",
        "LONG_MIN" => "(-0x7fffffffffffffffL-1)",
        "ULONG_MAX" => "0xffffffffffffffffUL",
        "FLT_RADIX" | "DBL_RADIX" | "HALF_RADIX" => "2",
        "FLT_DIG" => "6",
        "FLT_MANT_DIG" => "24",
        "FLT_MAX_10_EXP" => "+38",
        "FLT_MAX_EXP" => "+128",
        "FLT_MIN_10_EXP" => "-37",
        "FLT_MIN_EXP" => "-125",
        "FLT_MAX" | "MAXFLOAT" => "0x1.fffffep127f",
        "FLT_MIN" => "0x1.0p-126f",
        "FLT_EPSILON" => "0x1.0p-23f",
        "DBL_DIG" => "15",
        "DBL_MANT_DIG" => "53",
        "DBL_MAX_10_EXP" => "+308",
        "DBL_MAX_EXP" => "+1024",
        "DBL_MIN_10_EXP" => "-307",
        "DBL_MIN_EXP" => "-1021",
        "DBL_MAX" => "0x1.fffffffffffffp1023",
        "DBL_MIN" => "0x1.0p-1022",
        "DBL_EPSILON" => "0x1.0p-52",
        "HALF_DIG" => "3",
        "HALF_MANT_DIG" => "11",
        "HALF_MAX_10_EXP" => "+4",
        "HALF_MAX_EXP" => "+16",
        "HALF_MIN_10_EXP" => "-4",
        "HALF_MIN_EXP" => "-13",
        "HALF_MAX" => "0x1.ffcp15h",
        "HALF_MIN" => "0x1.0p-14h",
        "HALF_EPSILON" => "0x1.0p-10h",
        "INFINITY" | "HUGE_VALF" => "(__builtin_inff())",
        "HUGE_VAL" => "(__builtin_huge_val())",
        "NAN" => "(__builtin_nanf(\"\"))",
        _ => return None,
    })
}

/// The sizes and limits that only GNU C names, given without the underscores.
fn gnu_limit(name: &str) -> Option<&'static str> {
    Some(match name {
        "SIZEOF_SHORT" => "2",
        "SIZEOF_INT" | "SIZEOF_FLOAT" => "4",
        "SIZEOF_LONG" | "SIZEOF_DOUBLE" | "SIZEOF_POINTER" | "SIZEOF_SIZE_T" => "8",
        "INT8_MAX" => limit("CHAR_MAX")?,
        "UINT8_MAX" => limit("UCHAR_MAX")?,
        "INT16_MAX" => limit("SHRT_MAX")?,
        "UINT16_MAX" => limit("USHRT_MAX")?,
        "INT32_MAX" => limit("INT_MAX")?,
        "UINT32_MAX" => limit("UINT_MAX")?,
        "INT64_MAX" | "INTPTR_MAX" | "PTRDIFF_MAX" => limit("LONG_MAX")?,
        "UINT64_MAX" | "UINTPTR_MAX" | "SIZE_MAX" => limit("ULONG_MAX")?,
        "FLT_DENORM_MIN" => "0x1p-149f",
        "DBL_DENORM_MIN" => "0x1p-1074",
        _ => return None,
    })
}

/// What GNU C calls `__SIZE_TYPE__` and the like, given without the underscores.
fn type_name(name: &str) -> Option<&'static str> {
    Some(match name.strip_suffix("_TYPE")? {
        "INT8" => "signed char",
        "UINT8" => "unsigned char",
        "INT16" => "short",
        "UINT16" => "unsigned short",
        "INT32" => "int",
        "UINT32" => "unsigned int",
        "INT64" | "INTPTR" | "PTRDIFF" => "long",
        "UINT64" | "UINTPTR" | "SIZE" => "unsigned long",
        _ => return None,
    })
}

/// The values are clang's. Those of channel orders and types are also the host API's.
fn enumeration(name: &str) -> Option<&'static str> {
    Some(match name {
        "CLK_LOCAL_MEM_FENCE" => "1",
        "CLK_GLOBAL_MEM_FENCE" => "2",
        "CLK_IMAGE_MEM_FENCE" => "4",
        "CLK_ADDRESS_NONE" | "CLK_NORMALIZED_COORDS_FALSE" => "0",
        "CLK_NORMALIZED_COORDS_TRUE" => "1",
        "CLK_ADDRESS_CLAMP_TO_EDGE" => "2",
        "CLK_ADDRESS_CLAMP" => "4",
        "CLK_ADDRESS_REPEAT" => "6",
        "CLK_ADDRESS_MIRRORED_REPEAT" => "8",
        "CLK_FILTER_NEAREST" => "0x10",
        "CLK_FILTER_LINEAR" => "0x20",
        "CLK_R" => "0x10B0",
        "CLK_A" => "0x10B1",
        "CLK_RG" => "0x10B2",
        "CLK_RA" => "0x10B3",
        "CLK_RGB" => "0x10B4",
        "CLK_RGBA" => "0x10B5",
        "CLK_BGRA" => "0x10B6",
        "CLK_ARGB" => "0x10B7",
        "CLK_INTENSITY" => "0x10B8",
        "CLK_LUMINANCE" => "0x10B9",
        "CLK_Rx" => "0x10BA",
        "CLK_RGx" => "0x10BB",
        "CLK_RGBx" => "0x10BC",
        "CLK_DEPTH" => "0x10BD",
        "CLK_DEPTH_STENCIL" => "0x10BE",
        "CLK_sRGB" => "0x10BF",
        "CLK_sRGBx" => "0x10C0",
        "CLK_sRGBA" => "0x10C1",
        "CLK_sBGRA" => "0x10C2",
        "CLK_ABGR" => "0x10C3",
        "CLK_SNORM_INT8" => "0x10D0",
        "CLK_SNORM_INT16" => "0x10D1",
        "CLK_UNORM_INT8" => "0x10D2",
        "CLK_UNORM_INT16" => "0x10D3",
        "CLK_UNORM_SHORT_565" => "0x10D4",
        "CLK_UNORM_SHORT_555" => "0x10D5",
        "CLK_UNORM_INT_101010" => "0x10D6",
        "CLK_SIGNED_INT8" => "0x10D7",
        "CLK_SIGNED_INT16" => "0x10D8",
        "CLK_SIGNED_INT32" => "0x10D9",
        "CLK_UNSIGNED_INT8" => "0x10DA",
        "CLK_UNSIGNED_INT16" => "0x10DB",
        "CLK_UNSIGNED_INT32" => "0x10DC",
        "CLK_HALF_FLOAT" => "0x10DD",
        "CLK_FLOAT" => "0x10DE",
        "CLK_UNORM_INT24" => "0x10DF",
        _ => return None,
    })
}

fn environment(name: &str) -> Option<&'static str> {
    Some(match name {
        "NULL" => "((void*)0)",
        "CL_VERSION_1_0" => "100",
        "CL_VERSION_1_1" => "110",
        "CL_VERSION_1_2" => "120",
        "CL_VERSION_2_0" => "200",
        "CL_VERSION_3_0" => "300",
        "__STDC__" | "__ENDIAN_LITTLE__" | "__LITTLE_ENDIAN__" => "1",
        "__STDC_VERSION__" => "199901L",
        "__BYTE_ORDER__" | "__ORDER_LITTLE_ENDIAN__" => "1234",
        "__ORDER_BIG_ENDIAN__" => "4321",
        // The same source must always give the same module.
        "__DATE__" => "\"Jan  1 1970\"",
        "__TIME__" => "\"00:00:00\"",
        _ => return None,
    })
}
