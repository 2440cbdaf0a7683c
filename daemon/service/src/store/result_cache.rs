//! Finished repairs, found again by what they were asked.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use aprd_api::{Invocation, Options, Outcome, Repair, Snapshot};
use aprd_engine::corpus;
use aprd_host::{Folders, fingerprint};
use serde::{Deserialize, Serialize};

use super::Store;
use crate::author;
use crate::settings::Settings;

/// What shells and start scripts change between one command and the next.
const VOLATILE_VARIABLES: [&str; 5] = ["_", "MAVEN_CMD_LINE_ARGS", "OLDPWD", "PWD", "SHLVL"];

/// Failing tests, each with its symptom.
pub type Symptoms = BTreeMap<String, String>;

#[derive(Serialize, Deserialize)]
struct CachedResult {
    repairs: Vec<String>,
    symptoms: Symptoms,
}

/// What decides an answer, besides the failures.
pub struct CacheTerms<'a> {
    pub folders: &'a Folders,
    pub snapshot: &'a Snapshot,
    pub options: &'a Options,
    pub settings: &'a Settings,
}

impl CacheTerms<'_> {
    /// Names a search: known only once the tests have run.
    pub fn search_key(&self, root: &Path, suite: &str) -> Result<String> {
        self.key(&("search", root, suite))
    }

    /// Names a whole `aprd repair`, build included. The environment enters as a digest only.
    pub fn request_key(&self, invocation: &Invocation) -> Result<String> {
        self.key(&("request", without_volatile_variables(invocation)))
    }

    fn key(&self, question: &impl Serialize) -> Result<String> {
        let Self { folders, snapshot, options, settings } = self;
        let code = (&snapshot.tree, &snapshot.left_out_digest);
        let aprd = (env!("CARGO_PKG_VERSION"), corpus::added_digest(folders), author::chosen(folders)?);
        Ok(fingerprint([serde_json::to_vec(&(question, code, options, settings, aprd))?]))
    }
}

pub fn without_volatile_variables(invocation: &Invocation) -> Invocation {
    let mut invocation = invocation.clone();
    invocation.environment.0.retain(|name, _| !VOLATILE_VARIABLES.contains(&name.as_str()));
    invocation
}

pub fn covers(answered: &Symptoms, asked: &Symptoms) -> bool {
    asked.iter().all(|(test, symptom)| answered.get(test) == Some(symptom))
}

/// Whether asking again would only repeat the work.
pub fn is_conclusive(repair: &Repair) -> bool {
    let is_hindered = repair.stats.rewrite_failed && repair.patches.is_empty();
    !is_hindered && !matches!(repair.outcome, Outcome::Running | Outcome::Superseded | Outcome::BuildFailed)
}

impl Store {
    /// Keeps a search's result as the answer to its failures, and in their tests' history.
    pub fn remember(
        &self,
        suite: &str,
        symptoms: &Symptoms,
        terms: &CacheTerms,
        repair: &Repair,
    ) -> Result<()> {
        self.put_answer(&terms.search_key(&repair.project, suite)?, symptoms, std::slice::from_ref(repair))?;
        if is_conclusive(repair) && !terms.options.locate_only {
            let mut history = self.suite(&repair.project, suite)?;
            for test in symptoms.keys() {
                history.note_search(test, repair.patches.iter().any(|patch| patch.fixes.contains(test)));
            }
            self.put_suite(&repair.project, suite, &history)?;
        }
        Ok(())
    }

    pub fn put_answer(&self, key: &str, symptoms: &Symptoms, repairs: &[Repair]) -> Result<()> {
        if !repairs.iter().all(is_conclusive) {
            return Ok(());
        }
        let mut answers = self.get::<Vec<CachedResult>>(&format!("answer/{key}"))?.unwrap_or_default();
        answers.retain(|answer| !covers(symptoms, &answer.symptoms));
        let repairs = repairs.iter().map(|repair| repair.id.clone()).collect();
        answers.push(CachedResult { repairs, symptoms: symptoms.clone() });
        self.put(&format!("answer/{key}"), &answers)
    }

    /// The repairs that dealt with at least these failures, if their branches are still there.
    pub fn answer(&self, key: &str, symptoms: &Symptoms) -> Result<Option<Vec<Repair>>> {
        let answers = self.get::<Vec<CachedResult>>(&format!("answer/{key}"))?.unwrap_or_default();
        let Some(answer) = answers.iter().rfind(|answer| covers(&answer.symptoms, symptoms)) else {
            return Ok(None);
        };
        let mut repairs = Vec::new();
        for id in &answer.repairs {
            let Some(mut repair) = self.repair(id)?.filter(has_its_branches) else { return Ok(None) };
            repair.stats.cached = true;
            repairs.push(repair);
        }
        Ok(Some(repairs))
    }

    pub fn drop_orphaned_answers(&self) -> Result<()> {
        for key in self.keys("answer/")? {
            let answers = self.get::<Vec<CachedResult>>(&key)?.unwrap_or_default();
            let newest = answers.last().and_then(|answer| answer.repairs.first());
            if newest.map(|id| self.repair(id)).transpose()?.flatten().is_none() {
                self.remove(&key)?;
            }
        }
        Ok(())
    }
}

fn has_its_branches(repair: &Repair) -> bool {
    let root = &repair.project;
    repair.patches.iter().all(|patch| aprd_git::branch_points_at(root, &patch.branch, &patch.commit))
}
