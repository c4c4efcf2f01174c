//! Compiles kernels again for the sizes and integer arguments that their launches keep.
//!
//! A launch that must wait for the compiler anyway gets a *guess*: a variant for its very facts.
//! When guesses keep missing, the kernel gets its general variant. From then on no launch waits.
//! [`history`] finds the facts that hot launches share, and a [`contest`] looks for the fastest
//! variant for them. Each variant has a [`guard`], which every launch is checked against.

mod agenda;
mod contest;
mod duel;
mod family;
mod forced;
mod guard;
mod history;
mod meter;
mod plan;
mod policy;
mod price;

use std::collections::hash_map::Entry;
use std::sync::Arc;

use oclc_spirv::Cooperation;
use rustc_hash::FxHashMap;

use self::family::Family;
use self::forced::Rota;
use self::guard::Guard;
pub use self::policy::Specialize;
use self::price::Price;
use crate::grid::Grid;
use crate::variant::{Choice, MAX_PIPELINES, PipelineKey, Store};
use crate::vulkan::Pipeline;
use crate::{Arg, DeviceInfo, DeviceKind, Kernel, Result};

/// One for the first launch, and one for what the next different launch shares with it.
const MAX_GUESSES: u32 = 2;

/// A smaller launch is not worth the risk of a second compile, which takes a CPU driver longer.
const LEAST_GPU_GUESS_ITEMS: u64 = 256;
const LEAST_CPU_GUESS_ITEMS: u64 = 4096;

/// A launch that needs a pipeline.
struct Request<'a> {
    kernel: &'a Kernel,
    /// Of the general variant.
    key: &'a PipelineKey,
    facts: Guard,
}

/// The specialised variants of one kernel.
#[derive(Default)]
pub(crate) struct Tiers {
    policy: Specialize,
    guesses: u32,
    /// This and the next are absent until a launch needs them.
    price: Option<Price>,
    cooperation: Option<Cooperation>,
    families: FxHashMap<PipelineKey, Family>,
    rotas: FxHashMap<(PipelineKey, Guard), Rota>,
}

impl Tiers {
    pub fn new(policy: Specialize) -> Tiers {
        Tiers { policy, ..Tiers::default() }
    }

    fn price(&mut self, kernel: &Kernel) -> Price {
        *self.price.get_or_insert_with(|| Price::of(kernel))
    }

    /// The groups to run a launch in, if a compile for each local size would take too long, or if
    /// its own groups would leave a CPU's lanes idle. A larger launch gets a schedule for that.
    pub fn regroup(&mut self, kernel: &Kernel, grid: &Grid) -> Option<Grid> {
        if kernel.is_checked() {
            return None;
        }
        let info = kernel.device().info();
        let most_cooperation = if !self.price(kernel).is_low() {
            Cooperation::Counters
        } else if wastes_lanes(grid, info) {
            // Programs choose such groups to keep apart work-items that take a lock.
            Cooperation::None
        } else {
            return None;
        };
        let cooperation = *self.cooperation.get_or_insert_with(|| {
            let (module, source) = kernel.ir();
            Cooperation::of(module, source)
        });
        (cooperation <= most_cooperation).then(|| grid.regrouped(info))?
    }

    /// `key` is that of the launch's general variant.
    pub fn choose(
        &mut self,
        store: &mut Store,
        kernel: &Kernel,
        key: &PipelineKey,
        grid: &Grid,
        arguments: &[Arg],
    ) -> Result<Choice> {
        if self.families.len() + self.rotas.len() > MAX_PIPELINES {
            self.families.clear();
            self.rotas.clear();
        }
        let request = Request { kernel, key, facts: Guard::of(kernel, grid, arguments) };
        match self.policy {
            Specialize::Never => store.pipeline(kernel, key).map(Choice::from),
            Specialize::WhenItPays => self.choose_by_tier(store, &request, grid.work_items()),
            Specialize::Always { seed } => {
                self.force(&request, || Rota::of_all_plans(&request, seed))
            }
            Specialize::AlwaysWith(it) => self.force(&request, || Ok(Rota::of_one(&request, it))),
        }
    }

    fn choose_by_tier(
        &mut self,
        store: &mut Store,
        request: &Request,
        items: u64,
    ) -> Result<Choice> {
        let price = self.price(request.kernel);
        let family = match self.families.get_mut(request.key) {
            Some(family) => family,
            None => self.families.entry(request.key.clone()).or_insert(Family::new(price)),
        };
        let least_items = match request.kernel.device().info().kind {
            DeviceKind::Cpu => LEAST_CPU_GUESS_ITEMS,
            _ => LEAST_GPU_GUESS_ITEMS,
        };
        if self.guesses < MAX_GUESSES
            && items >= least_items
            && family.wants_guess_for(&request.facts)
        {
            self.guesses += 1;
            family.guess(request);
        }
        family.choose(store, request)
    }

    fn force(&mut self, request: &Request, new: impl FnOnce() -> Result<Rota>) -> Result<Choice> {
        match self.rotas.entry((request.key.clone(), request.facts.clone())) {
            Entry::Occupied(entry) => entry.into_mut().choose(request),
            Entry::Vacant(entry) => entry.insert(new()?).choose(request),
        }
    }

    /// The specialised pipelines that are in use.
    pub fn pipelines(&self) -> impl Iterator<Item = &Arc<Pipeline>> {
        let champions = self.families.values().flat_map(Family::champions);
        champions.chain(self.rotas.values().flat_map(Rota::variants)).map(|it| &it.pipeline)
    }
}

/// Whether a launch that is too small for a guess has several groups, each narrower than a CPU.
fn wastes_lanes(grid: &Grid, info: &DeviceInfo) -> bool {
    let width = grid.local_size[0];
    info.kind == DeviceKind::Cpu
        && width < info.subgroup_size
        && (u64::from(width) + 1..LEAST_CPU_GUESS_ITEMS).contains(&grid.work_items())
}
