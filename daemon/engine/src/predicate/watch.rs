//! The variables at a line, the last time that a failing test reaches it.

use anyhow::Result;
use aprd_api::ObservedValue;
use aprd_syntax::{Placement, SiteKind, sites_below, tokenize};

use super::bodies::Body;
use super::leads::Lead;
use super::probe::{Probe, keep_readable_variables};
use super::uses::Use;
use crate::generator::Place;
use crate::lab::Lab;
use crate::suite::Test;

const VALUES_SHOWN: usize = 8;

pub(crate) fn values_at(place: &Place, test: &Test, lab: &mut Lab) -> Result<Vec<ObservedValue>> {
    let Place { file, line, score, slot, stateful, .. } = place.clone();
    let around = file
        .member_at(file.line_span(line).end)
        .map(|member| sites_below(&file, member, |lines| lines.contains(&line).then_some(())));
    let statements = around.into_iter().flatten().filter_map(|(site, ())| match &site.kind {
        SiteKind::Gap(gap) if gap.placement != Placement::After => Some((gap.placement, site)),
        _ => None,
    });
    let Some((placement, site)) =
        statements.min_by_key(|(_, site)| (site.line().abs_diff(line), site.span.start))
    else {
        return Ok(Vec::new());
    };
    let Some(mut vocabulary) = lab.scope_at(&file, site.span.start)? else { return Ok(Vec::new()) };
    keep_readable_variables(&mut vocabulary, &site, lab)?;
    let (lead, harmless) = (Lead { site, score, slot, stateful }, Use::Guard(placement, Body::plain("")));
    let probe = Probe::compile(&lead, &[&harmless], &vocabulary, &[], lab)?;
    let values = probe.map_or(Ok(Vec::new()), |probe| probe.last_values(test, lab))?;
    Ok(telling_first(values, file.line_text(line)))
}

/// The values that `code` reads come first.
pub(super) fn telling_first(mut values: Vec<ObservedValue>, code: &str) -> Vec<ObservedValue> {
    values.sort_by_key(|value| !tokenize(code).contains(&value.name.as_str()));
    values.truncate(VALUES_SHOWN);
    values
}
