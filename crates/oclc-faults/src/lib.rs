//! A Vulkan layer that makes a driver run out of memory or lose its device on request.
//!
//! The loader opens this crate's shared library as the layer. A test steers that copy through
//! [`Layer`], so the product needs no code of its own for being tested.

mod calls;
mod chain;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::{Mutex, MutexGuard};

use ash::vk;
use libloading::Library;

const NAME: &str = "VK_LAYER_OCLC_faults";

/// Calls that are to fail.
#[derive(Clone, Debug)]
pub struct Fault {
    pub error: vk::Result,
    /// Without one, all calls count that the specification lets fail with `error`.
    pub function: Option<&'static str>,
    /// The calls that fail, among those that count.
    pub calls: Range<u64>,
}

#[derive(Default)]
pub struct State {
    fault: Option<Fault>,
    /// The calls that have counted for the fault.
    pub calls: u64,
    /// Allocations fail if they would take more than this in all.
    pub budget_bytes: Option<u64>,
    allocations: BTreeMap<vk::DeviceMemory, u64>,
    /// The logical devices that exist.
    pub devices: u32,
}

impl State {
    pub fn inject(&mut self, fault: Fault) {
        (self.fault, self.calls) = (Some(fault), 0);
    }

    /// Lets every call through again.
    pub fn heal(&mut self) {
        (self.fault, self.budget_bytes) = (None, None);
    }

    pub fn allocated_bytes(&self) -> u64 {
        self.allocations.values().sum()
    }

    /// The error for a call of a function that may give these.
    fn error_for(&mut self, function: &str, errors: &[vk::Result]) -> Option<vk::Result> {
        let fault = self.fault.as_ref()?;
        if !errors.contains(&fault.error) || fault.function.is_some_and(|it| it != function) {
            return None;
        }
        self.calls += 1;
        fault.calls.contains(&(self.calls - 1)).then_some(fault.error)
    }
}

/// The standard lock, because it keeps all its state in itself, and two copies of this crate use it.
#[unsafe(no_mangle)]
static OCLC_FAULTS_STATE: Mutex<State> = Mutex::new(State {
    fault: None,
    calls: 0,
    budget_bytes: None,
    allocations: BTreeMap::new(),
    devices: 0,
});

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
}

/// The layer, as the loader has it.
pub struct Layer(&'static Mutex<State>);

impl Layer {
    /// Puts the layer, and the validation layer below it, into all instances to come. It lies beside
    /// the test's program, and its manifest is written to `folder`.
    ///
    /// # Safety
    ///
    /// No other thread may be reading the environment.
    pub unsafe fn install(folder: &Path) -> Result<Layer, Box<dyn std::error::Error>> {
        let path =
            std::env::current_exe()?.with_file_name(libloading::library_filename("oclc_faults"));
        let manifest = serde_json::json!({
            "file_format_version": "1.1.0",
            "layer": {
                "name": NAME,
                "description": env!("CARGO_PKG_DESCRIPTION"),
                "type": "GLOBAL",
                "library_path": path,
                "api_version": "1.3.0",
                "implementation_version": "1",
                "functions": { "vkNegotiateLoaderLayerInterfaceVersion": "oclc_faults_negotiate" },
            },
        });
        // An instance that asks for validation then has the same chain as one that does not.
        let layers = std::env::join_paths([NAME, "VK_LAYER_KHRONOS_validation"])?;
        std::fs::create_dir_all(folder)?;
        std::fs::write(folder.join("faults.json"), manifest.to_string())?;
        // SAFETY: The caller allows the changes. The library is this crate from the same build, so
        // its state has our layout, and it is never closed.
        unsafe {
            std::env::set_var("VK_ADD_LAYER_PATH", folder);
            std::env::set_var("VK_INSTANCE_LAYERS", layers);
            let library = Box::leak(Box::new(Library::new(path)?));
            Ok(Layer(&**library.get::<*const Mutex<State>>(b"OCLC_FAULTS_STATE")?))
        }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        lock(self.0)
    }
}
