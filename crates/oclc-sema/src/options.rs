//! What the build options and the device change about the language.

use oclc_builtins::MathOptions;
use oclc_interface::{Features, Target};

use crate::Precompiled;

/// A version of OpenCL C, as `-cl-std=` names it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LanguageVersion {
    V1_0,
    V1_1,
    #[default]
    V1_2,
    V2_0,
    V3_0,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    pub version: LanguageVersion,
    /// The extensions that the device has. `cl_khr_fp64` and `cl_khr_fp16` allow their types.
    pub extensions: Vec<String>,
    /// What library code may count on. Modules must be generated for a target that has all of it.
    pub features: Features,
    /// A pointer without an address space is generic, not private.
    pub generic_address_space: bool,
    /// `-cl-uniform-work-group-size`.
    pub uniform_work_groups: bool,
    /// `-cl-single-precision-constant`.
    pub single_precision_constant: bool,
    /// `-cl-fast-relaxed-math` or `-cl-unsafe-math-optimizations`.
    pub relaxed_math: bool,
    /// `-cl-finite-math-only` or `-cl-fast-relaxed-math`.
    pub finite_math_only: bool,
    /// `-cl-denorms-are-zero`.
    pub denorms_are_zero: bool,
    /// `-cl-fp32-correctly-rounded-divide-sqrt`.
    pub correctly_rounded_divide_sqrt: bool,
    /// Also give the warnings that clang keeps for `-Wall`, such as for an unused variable. A
    /// program that builds elsewhere with `-Werror` may fail with these.
    pub extra_warnings: bool,
    /// What [`precompile`](crate::precompile) made. It only saves time.
    pub precompiled: &'static [Precompiled<'static>],
}

impl Options {
    pub fn has_global_variables(&self) -> bool {
        self.version >= LanguageVersion::V2_0
    }

    pub(crate) fn math(&self) -> MathOptions {
        MathOptions {
            fast_relaxed_math: self.relaxed_math,
            finite_math_only: self.finite_math_only,
            denorms_are_zero: self.denorms_are_zero,
            correctly_rounded_divide_sqrt: self.correctly_rounded_divide_sqrt,
        }
    }

    pub fn has_extension(&self, name: &str) -> bool {
        self.extensions.iter().any(|extension| extension == name)
    }
}

impl Default for Options {
    fn default() -> Self {
        Options {
            version: LanguageVersion::default(),
            extensions: vec!["cl_khr_fp16".into(), "cl_khr_fp64".into()],
            features: Target::default().features,
            generic_address_space: false,
            uniform_work_groups: false,
            single_precision_constant: false,
            relaxed_math: false,
            finite_math_only: false,
            denorms_are_zero: false,
            correctly_rounded_divide_sqrt: false,
            extra_warnings: true,
            precompiled: &[],
        }
    }
}
