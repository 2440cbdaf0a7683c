//! The variables at a line, the last time that a failing test reaches it.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use aprd_api::ObservedValue;
use aprd_syntax::{Placement, SiteKind, sites_below, tokenize};

use super::probe::{Probe, ProbedSite, hit, keep_readable_variables};
use crate::deadline::Deadline;
use crate::patch::SuspiciousLine;
use crate::suite::Test;
use crate::workspace::{Compiler, Variant, WorkerPool};

const VALUES_SHOWN: usize = 8;

/// Watches each line once, for as long as there is time.
pub(crate) struct ValueWatcher<'a> {
    compiler: &'a Compiler,
    workers: &'a WorkerPool,
    deadline: Deadline,
    seen: HashMap<(String, u32), Vec<ObservedValue>>,
}

impl<'a> ValueWatcher<'a> {
    pub fn new(compiler: &'a Compiler, workers: &'a WorkerPool, deadline: Deadline) -> Self {
        Self { compiler, workers, deadline, seen: HashMap::new() }
    }

    /// In the first of the `failing` tests that reaches the line.
    pub fn values<'t>(
        &mut self,
        location: &SuspiciousLine,
        mut failing: impl Iterator<Item = &'t Arc<Test>>,
    ) -> Result<Vec<ObservedValue>> {
        let key = (location.file.path.clone(), location.line);
        if !self.seen.contains_key(&key)
            && !self.deadline.has_passed()
            && let Some(test) = failing.find(|test| test.count(location.line_id) > 0)
        {
            self.seen.insert(key.clone(), values_at(location, test, self.compiler, self.workers)?);
        }
        Ok(self.seen.get(&key).cloned().unwrap_or_default())
    }
}

fn values_at(
    location: &SuspiciousLine,
    test: &Test,
    compiler: &Compiler,
    workers: &WorkerPool,
) -> Result<Vec<ObservedValue>> {
    let (file, line) = (&location.file, location.line);
    let around = file
        .member_at(file.line_span(line).end)
        .map(|member| sites_below(file, member, |lines| lines.contains(&line).then_some(())));
    let statements = around.into_iter().flatten().filter_map(|(site, ())| match &site.kind {
        SiteKind::Gap(gap) if gap.placement != Placement::After => Some((gap.placement, site)),
        _ => None,
    });
    let Some((placement, site)) =
        statements.min_by_key(|(_, site)| (site.line().abs_diff(line), site.span.start))
    else {
        return Ok(Vec::new());
    };
    let Some(mut scope) = compiler.scope_at(file, site.span.start)? else { return Ok(Vec::new()) };
    keep_readable_variables(&mut scope, &site, compiler)?;
    let harmless = |record: &str| {
        vec![Variant::Insert {
            span: site.span.clone(),
            placement,
            statement: format!("if ({}) {{ }}", hit(record)),
        }]
    };
    let probe = Probe::compile(
        ProbedSite { site: &site, location, scope: &scope },
        harmless,
        Vec::new(),
        compiler,
        workers,
    )?;
    let values = probe.map_or(Ok(Vec::new()), |probe| probe.last_values(test))?;
    Ok(telling_first(values, file.line_text(line)))
}

/// The values that `code` reads come first.
pub(crate) fn telling_first(mut values: Vec<ObservedValue>, code: &str) -> Vec<ObservedValue> {
    values.sort_by_key(|value| !tokenize(code).contains(&value.name.as_str()));
    values.truncate(VALUES_SHOWN);
    values
}
