//! Adds what the debugger sees in a failing test to each patch, or with none to the most suspicious lines.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::Result;
use aprd_api::{Ablation, Stage};

use crate::diagnose::Cluster;
use crate::generator::Place;
use crate::lab::Lab;
use crate::predicate::values_at;
use crate::shortlist::Shortlist;

const ALLOWANCE: Duration = Duration::from_secs(4);
const LINES_WATCHED: usize = 3;

pub(crate) fn show_values(shortlist: &Shortlist, clusters: &[Cluster], lab: &mut Lab) -> Result<()> {
    if lab.options.without.contains(&Ablation::Debugger) {
        return Ok(());
    }
    lab.progress.stage(Stage::Rank);
    let (patches, locations) = lab.progress.read(|repair| (repair.patches.clone(), repair.locations.clone()));
    let mut due: Vec<(Place, &Cluster)> = Vec::new();
    for patch in patches.iter().filter(|patch| patch.evidence.values.is_empty()) {
        due.extend(
            shortlist
                .source_of(&patch.id)
                .map(|(candidate, cluster)| (candidate.place().clone(), &clusters[cluster])),
        );
    }
    for location in
        locations.iter().take(LINES_WATCHED).filter(|line| patches.is_empty() && line.values.is_empty())
    {
        due.extend(clusters.iter().find_map(|cluster| {
            let suspect = cluster
                .suspects
                .iter()
                .find(|suspect| (&suspect.file.path, suspect.line) == (&location.file, location.line))?;
            Some((suspect.place(&cluster.failing), cluster))
        }));
    }
    let mut seen = HashMap::new();
    lab.within(ALLOWANCE, |lab| -> Result<()> {
        for (place, cluster) in due {
            let key = (place.file.path.clone(), place.line);
            let test = cluster.failing.iter().find(|test| test.count(place.slot) > 0);
            if let Some(test) = test.filter(|_| lab.has_time() && !seen.contains_key(&key)) {
                seen.insert(key, values_at(&place, test, lab)?);
            }
        }
        Ok(())
    })?;
    lab.progress.update(|repair| {
        let of_patches =
            repair.patches.iter_mut().map(|patch| (&patch.file, patch.line, &mut patch.evidence.values));
        let of_lines = repair.locations.iter_mut().map(|line| (&line.file, line.line, &mut line.values));
        for (file, line, values) in of_patches.chain(of_lines).filter(|(.., values)| values.is_empty()) {
            values.extend(seen.get(&(file.clone(), line)).into_iter().flatten().cloned());
        }
    });
    Ok(())
}
