//! Evaluates every atom at every sampled hit of a site, through the debugger or an inserted call.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use aprd_api::{ObservedValue, Ranker};
use aprd_syntax::{Site, SiteKind};

use super::atoms::Atom;
use super::forcing::{Forcing, Hits};
use super::leads::Lead;
use super::uses::Use;
use crate::jvm::{Member, MemberKind, Ran, Row, Vocabulary};
use crate::lab::{Compiled, Draft, Lab, Program, Selected, Trial, Variant, weave};
use crate::suite::{Limits, Test};

/// Keeps each method small enough for the JIT compiler.
const ATOMS_PER_METHOD: usize = 100;
const FAILING_HITS: u32 = 16;
const PASSING_HITS_IN_ALL: u32 = 500;
const MAX_PASSING_TESTS: usize = 60;
const PASSING_TIME: Duration = Duration::from_millis(600);
/// The debugger costs milliseconds a hit, so hotter sites get the inserted call.
const DEBUGGER_HITS: u32 = 30;
const PROBED_TEST_LIMIT: Duration = Duration::from_secs(20);
/// More means an endless loop, whose last hit says nothing.
const MOST_HITS_WATCHED: u32 = 100_000;
const MAX_COMPILE_ROUNDS: usize = 4;
const RECORD: &str = "aprd.runtime.Probe.wanted() && (aprd.runtime.Probe.pause() || aprd$probe";

/// A site's file compiled with its atoms, and with each use ready to be forced.
pub(super) struct Probe<'a> {
    lead: &'a Lead,
    program: Arc<Program>,
    atoms: &'a [Atom],
    /// Atoms that do not compile or that have side effects.
    invalid: BTreeSet<usize>,
}

/// Drops the locals that javac lists although they are not assigned yet, or not final enough for a lambda.
pub(super) fn keep_readable_variables(vocabulary: &mut Vocabulary, site: &Site, lab: &mut Lab) -> Result<()> {
    let in_lambda = site.file.text[site.method.span.start..site.span.start].contains("->");
    let in_constructor = site.file.node_at(&site.method.span).kind() != "method_declaration";
    let is_unsure = |variable: &&Member| match variable.kind {
        MemberKind::Local | MemberKind::Captured => true,
        MemberKind::Parameter => in_lambda,
        MemberKind::Field | MemberKind::Constant => in_constructor,
        MemberKind::Method | MemberKind::This => false,
    };
    let unsure: Vec<String> =
        vocabulary.roots.iter().filter(is_unsure).map(|variable| variable.name.clone()).collect();
    let reading = |name: &String| {
        let (span, read) = (site.span.clone(), format!("java.util.Objects.isNull({name})"));
        match &site.kind {
            SiteKind::Gap(gap) => {
                Variant::Insert { span, placement: gap.placement, statement: format!("{read};") }
            }
            SiteKind::Condition(_) => {
                Variant::Replace { span, expression: format!("{read} & ({}\n)", site.text()) }
            }
        }
    };
    let compiled = lab.compile_variants(&site.file, &unsure.iter().map(reading).collect::<Vec<_>>())?;
    let unreadable: Vec<&String> = unsure
        .iter()
        .zip(compiled)
        .filter(|(_, selected)| selected.is_none())
        .map(|(name, _)| name)
        .collect();
    vocabulary.roots.retain(|root| root.kind == MemberKind::Method || !unreadable.contains(&&root.name));
    Ok(())
}

impl<'a> Probe<'a> {
    pub fn compile(
        lead: &'a Lead,
        uses: &[&Use],
        vocabulary: &Vocabulary,
        atoms: &'a [Atom],
        lab: &mut Lab,
    ) -> Result<Option<Self>> {
        let site = &lead.site;
        let locals: Vec<&Member> = vocabulary
            .roots
            .iter()
            .filter(|root| matches!(root.kind, MemberKind::Parameter | MemberKind::Local))
            .collect();
        let record = format!(
            "{RECORD}({}))",
            locals.iter().map(|local| local.name.as_str()).collect::<Vec<_>>().join(", ")
        );
        let variants: Vec<Variant> = uses.iter().map(|usage| usage.probed(site, &record)).collect();
        let mut invalid = BTreeSet::new();
        for _ in 0..MAX_COMPILE_ROUNDS {
            let members = members(site, vocabulary, &locals, atoms, &invalid, variants.len());
            let draft = weave(
                &site.file.text,
                &variants,
                &(0..variants.len()).collect::<Vec<_>>(),
                Some((site.method.span.end, members)),
            );
            match lab.compile(&site.file, &draft)? {
                Compiled::Program(program) => return Ok(Some(Self { lead, program, atoms, invalid })),
                Compiled::Rejected { parts, .. }
                    if parts.last().is_some_and(|part| *part >= variants.len()) =>
                {
                    invalid.extend(parts.iter().filter_map(|part| part.checked_sub(variants.len())));
                }
                Compiled::Rejected { first_error, .. } => {
                    tracing::debug!(
                        file = site.file.path,
                        line = site.line(),
                        first_error,
                        "the probe does not compile"
                    );
                    break;
                }
            }
        }
        Ok(None)
    }

    /// A failing test's rows while one use is forced. The debugger checks for side effects here, and
    /// an atom that has one spoils the run, which is then made again without it.
    pub fn observe_failing(
        &mut self,
        usage: usize,
        test: &Test,
        forcing: &Forcing,
        lab: &mut Lab,
    ) -> Result<Vec<Row>> {
        let selected = Selected::new(Arc::clone(&self.program), Some(usage));
        let ranks = lab.options.ranker != Ranker::Inline;
        let (mut checks, mut singly) = (ranks || self.atoms.iter().any(|atom| atom.doubtful), false);
        loop {
            let trial = self
                .trial(&selected, &[test], checks, FAILING_HITS)
                .with("inspect", checks)
                .with("singly", singly)
                .with("force", &forcing.hits);
            let ran = lab
                .seat(checks)
                .run(&trial.with("record-from", forcing.reached.saturating_sub(FAILING_HITS)))?;
            let known = self.invalid.len();
            if singly {
                self.invalid.extend(self.sharing_a_method(&ran.impure));
            }
            if !singly && !ran.impure.is_empty() {
                singly = true;
            } else if self.invalid.len() == known {
                if checks == ranks {
                    return Ok(rows_of(test, &ran));
                }
                checks = false;
            }
        }
    }

    /// What the debugger sees at a test's last hit. Forcing the first use must change nothing.
    pub fn last_values(&self, test: &Test, lab: &mut Lab) -> Result<Vec<ObservedValue>> {
        let selected = Selected::new(Arc::clone(&self.program), Some(0));
        let ran = lab.seat(false).run(&self.trial(&selected, &[test], false, 0))?;
        let reached = test.execution_in(&ran).map_or(0, |execution| execution.hits);
        let Some(last) = reached.checked_sub(1).filter(|last| *last < MOST_HITS_WATCHED) else {
            return Ok(Vec::new());
        };
        let trial = self
            .trial(&selected, &[test], true, 0)
            .with("inspect", true)
            .with("force", Hits::These(vec![last]));
        Ok(rows_of(test, &lab.seat(true).run(&trial)?).pop().map(|row| row.seen).unwrap_or_default())
    }

    /// The rows of a sample of the passing tests, quickest first.
    pub fn observe_passing(
        &self,
        covering: &[Arc<Test>],
        lab: &mut Lab,
    ) -> Result<Vec<(Arc<Test>, Vec<Row>)>> {
        let mut sample = covering.to_vec();
        sample.sort_by_key(|test| {
            (
                test.kills.load(std::sync::atomic::Ordering::Relaxed) == 0,
                test.baseline.steps,
                test.baseline.name.id.clone(),
            )
        });
        let mut spent = Duration::ZERO;
        sample.retain(|test| {
            let fits = spent < PASSING_TIME;
            spent += test.baseline.duration.min(PASSING_TIME / 4);
            fits
        });
        sample.truncate(MAX_PASSING_TESTS);
        let hits_each = (PASSING_HITS_IN_ALL / sample.len().max(1) as u32).min(48);
        let debugger = match lab.options.ranker {
            Ranker::Auto => {
                sample.iter().map(|test| test.count(self.lead.slot).min(hits_each)).sum::<u32>()
                    <= DEBUGGER_HITS
            }
            ranker => ranker == Ranker::Debugger,
        };
        let selected = Selected::new(Arc::clone(&self.program), Some(0));
        let tests: Vec<&Test> = sample.iter().map(Arc::as_ref).collect();
        let ran = lab.seat(debugger).run(
            &self.trial(&selected, &tests, debugger, hits_each).with("force", Hits::These(Vec::new())),
        )?;
        Ok(sample.iter().map(|test| (Arc::clone(test), rows_of(test, &ran))).collect())
    }

    /// Rows that were made before an atom was found invalid still hold its values.
    pub fn blank_invalid(&self, rows: &mut [Row]) {
        for row in rows.iter_mut().filter(|row| row.values.len() == self.atoms.len()) {
            self.invalid.iter().for_each(|atom| row.values[*atom] = b'x');
        }
    }

    fn trial<'t>(&self, selected: &'t Selected, tests: &[&Test], debugger: bool, hits: u32) -> Trial<'t> {
        let skipped: String = self.invalid.iter().map(|atom| format!("{atom},")).collect();
        Trial { limit: PROBED_TEST_LIMIT, ..selected.trial(self.lead.stateful) }
            .running(tests, Limits::Full)
            .with("predicates", self.atoms.len())
            .with("first-doubtful", self.atoms.partition_point(|atom| !atom.doubtful))
            .with("skip", skipped)
            .with("record-first", hits)
            .with("debugger", debugger)
    }

    /// A second `clear()` changes nothing, so the doubtful atoms that call the same methods go too.
    fn sharing_a_method(&self, caught: &[usize]) -> Vec<usize> {
        let calls = |atom: &Atom| -> BTreeSet<String> {
            let names = atom
                .text
                .text
                .rsplit('(')
                .skip(1)
                .filter_map(|before| before.rsplit(|c: char| !c.is_alphanumeric()).next());
            names.filter(|name| !name.is_empty()).map(str::to_owned).collect()
        };
        let guilty: Vec<BTreeSet<String>> =
            caught.iter().filter_map(|atom| self.atoms.get(*atom)).map(calls).collect();
        let suspect =
            |atom: &Atom| atom.doubtful && guilty.iter().any(|methods| methods.is_subset(&calls(atom)));
        (0..self.atoms.len()).filter(|index| suspect(&self.atoms[*index])).collect()
    }
}

fn rows_of(test: &Test, ran: &Ran) -> Vec<Row> {
    let own = test.execution_in(ran).map_or(&ran.executions[..], std::slice::from_ref);
    own.iter()
        .filter(|execution| !test.baseline.started || execution.name.id == test.baseline.name.id)
        .flat_map(|execution| execution.rows.clone())
        .collect()
}

/// Methods beside the site's own, so that every name means there what it means at the site.
fn members(
    site: &Site,
    vocabulary: &Vocabulary,
    locals: &[&Member],
    atoms: &[Atom],
    invalid: &BTreeSet<usize>,
    first_part: usize,
) -> Draft {
    let modifiers = match (site.method.in_interface, site.method.is_static) {
        (true, true) => "static",
        (true, false) => "default",
        (false, true) => "private static",
        (false, false) => "private",
    };
    let head = format!("\n{modifiers} {} boolean", vocabulary.type_parameters);
    let parameters: String =
        locals.iter().map(|local| format!(", {} {}", local.declaration, local.name)).collect();
    let arguments: String = locals.iter().map(|local| format!(", {}", local.name)).collect();
    let dispatch = (0..atoms.len().div_ceil(ATOMS_PER_METHOD))
        .map(|group| format!("case {group}: aprd$value = aprd$atoms{group}(aprd$atom{arguments}); break;\n"));
    let mut draft = Draft::default();
    draft.push(&format!(
        "{head} aprd$probe({}) {{
           for (int aprd$atom = aprd.runtime.Probe.first(); aprd$atom >= 0; aprd$atom = aprd.runtime.Probe.next(aprd$atom)) {{
             try {{
               boolean aprd$value = false;
               switch (aprd$atom / {ATOMS_PER_METHOD}) {{ {} }}
               aprd.runtime.Probe.put(aprd$atom, aprd$value);
             }} catch (java.lang.Throwable aprd$thrown) {{
               aprd.runtime.Probe.threw(aprd$atom, aprd$thrown);
             }}
           }}
           return true;
         }}",
        parameters.trim_start_matches(", "),
        dispatch.collect::<String>(),
    ));
    for (group, members) in atoms.chunks(ATOMS_PER_METHOD).enumerate() {
        draft
            .push(&format!("{head} aprd$atoms{group}(int aprd$atom{parameters}) {{ switch (aprd$atom) {{\n"));
        for (index, atom) in
            (group * ATOMS_PER_METHOD..).zip(members).filter(|(index, _)| !invalid.contains(index))
        {
            draft.push_part(first_part + index, &format!("case {index}: return {};\n", atom.text.text));
        }
        draft.push("default: return false; } }");
    }
    draft
}
