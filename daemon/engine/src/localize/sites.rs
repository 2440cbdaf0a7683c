//! The sites where a condition may be missing or wrong, with how suspicious each is.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use aprd_api::Position;
use aprd_syntax::tree::ancestors;
use aprd_syntax::{Placement, Site, SiteKind, sites_where};

use super::lines::all_reach;
use crate::patch::SuspiciousLine;
use crate::suite::Test;

#[derive(Clone)]
pub(crate) struct SuspiciousSite {
    pub site: Site,
    pub location: SuspiciousLine,
}

/// The sites on suspicious lines that every failing test reaches, best first.
pub(crate) fn sites_of(
    ranked: &[SuspiciousLine],
    failing: &[Arc<Test>],
    at: Option<&Position>,
) -> Vec<SuspiciousSite> {
    let mut by_file: BTreeMap<&str, BTreeMap<u32, &SuspiciousLine>> = BTreeMap::new();
    let reached = |suspect: &&SuspiciousLine| all_reach(failing, suspect);
    for suspect in
        ranked.iter().filter(reached).filter(|suspect| at.is_none_or(|at| at.file == suspect.file.path))
    {
        by_file.entry(&suspect.file.path).or_default().insert(suspect.line, suspect);
    }
    let mut suspects = Vec::new();
    for lines in by_file.values() {
        let Some(any) = lines.values().next() else { continue };
        // The line that the user names may be blank, a comment or a signature: the code after it is meant.
        let wanted = at.map(|at| (at.line, lines.range(at.line..).next().map_or(at.line, |(line, _)| *line)));
        for (site, suspect) in
            sites_where(&any.file, |span: Range<u32>| lines.range(span).next().map(|(_, suspect)| *suspect))
        {
            let last_line = site.file.line_of(site.span.end);
            let near = |(asked, next): (u32, u32)| {
                [site.line(), suspect.line].contains(&next)
                    || [site.line(), last_line + 1].contains(&asked) && site.line() <= asked
            };
            if wanted.is_none_or(near) {
                let (line, method, score) =
                    (site.line(), site.method.name.clone(), suspect.score + site_prior(&site));
                suspects.push(SuspiciousSite {
                    site,
                    location: SuspiciousLine { line, method, score, ..suspect.clone() },
                });
            }
        }
    }
    suspects.sort_by(|a, b| b.location.score.total_cmp(&a.location.score));
    suspects
}

/// Guards mostly stand at the top of a method, and seldom at the end of a block.
fn site_prior(site: &Site) -> f64 {
    match &site.kind {
        SiteKind::Gap(gap) if gap.placement == Placement::After => -0.06,
        SiteKind::Gap(gap) if gap.leads_block => {
            let in_method_body =
                ancestors(site.node()).nth(1).is_some_and(|owner| owner.byte_range() == site.method.span);
            if in_method_body { 0.04 } else { 0.02 }
        }
        SiteKind::Condition(condition) if condition.is_operand => -0.02,
        _ => 0.0,
    }
}
