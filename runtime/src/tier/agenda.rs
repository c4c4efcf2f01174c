//! The plans that a contest has yet to try. The disk cache carries this from run to run.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::plan::{Plan, Subject, Variant};
use crate::disk_cache::Entry;
use crate::log::log;
use crate::{Kernel, Result};

pub(super) struct Agenda {
    entry: Entry,
    untried: VecDeque<Plan>,
}

#[derive(Serialize, Deserialize)]
struct Standing {
    champion: Plan,
    untried: VecDeque<Plan>,
}

impl Agenda {
    /// Builds the winner of earlier runs, or else the compiler's best guess.
    pub fn open(kernel: &Kernel, subject: &Subject) -> Result<(Variant, Agenda)> {
        let proposal = subject.propose(kernel)?;
        // The module stands for the source, its headers, the options, the facts and the compiler.
        let inputs = [
            bytemuck::cast_slice(&proposal.shader.words),
            bytemuck::cast_slice(&subject.general.specialization.local_bytes),
        ];
        let entry = Entry::new("standing", kernel.device().info(), &inputs);
        let stored = entry.read().and_then(|json| serde_json::from_slice(&json).ok());
        let origin = if stored.is_some() { "from the cache" } else { "as the best guess" };
        let Standing { champion, untried } = stored.unwrap_or_else(|| Standing {
            champion: proposal.plans[0],
            untried: proposal.plans[1..].iter().copied().chain([Plan::General]).collect(),
        });
        log!("{}: for {}: {champion}, {origin}", kernel.name(), subject.guard);
        Ok((subject.build_from(kernel, proposal, champion)?, Agenda { entry, untried }))
    }

    pub fn next_plan(&mut self) -> Option<Plan> {
        self.untried.pop_front()
    }

    /// Leaves out a plan that has had its turn.
    pub fn strike(&mut self, plan: Plan) {
        self.untried.retain(|&untried| untried != plan);
    }

    pub fn save(&self, champion: Plan) {
        let standing = Standing { champion, untried: self.untried.clone() };
        self.entry.write(&serde_json::to_vec(&standing).expect("a standing is plain data"));
    }
}
