//! Evaluates many boolean expressions at every sampled hit of a site, through the debugger or an inserted call.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::Result;
use aprd_api::{ObservedValue, Ranker};
use aprd_syntax::{Site, SiteKind};

use super::forcing::Forcing;
use crate::deadline::Deadline;
use crate::jvm::{CompiledClasses, Member, MemberKind, ProbePlan, Row, RunRequest, RunResult, Scope};
use crate::patch::SuspiciousLine;
use crate::suite::{Limits, Test};
use crate::workspace::{
    Compiled, CompiledPatch, Compiler, GeneratedSource, Rejection, Variant, WorkerPool, build_schemata,
};

/// Keeps each method small enough for the JIT compiler.
const EXPRESSIONS_PER_METHOD: usize = 100;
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

#[derive(Clone, Copy)]
pub(crate) struct ProbedSite<'a> {
    pub site: &'a Site,
    pub location: &'a SuspiciousLine,
    pub scope: &'a Scope,
}

pub(crate) struct Expression<'a> {
    pub text: &'a str,
    /// Those that may have side effects have to come last.
    pub maybe_impure: bool,
}

/// A site's file compiled with its expressions, and with variants that can be forced.
pub(crate) struct Probe<'a> {
    location: &'a SuspiciousLine,
    classes: Arc<CompiledClasses>,
    expressions: Vec<Expression<'a>>,
    /// Those that do not compile or that have side effects.
    invalid: BTreeSet<usize>,
    workers: &'a WorkerPool,
}

/// Java that is true at the hits that are forced. `record` evaluates the expressions there.
pub(crate) fn hit(record: &str) -> String {
    format!("aprd.runtime.Probe.hit({record})")
}

/// Java that has the value of `condition`, and records it.
pub(crate) fn saw(condition: &str) -> String {
    format!("aprd.runtime.Probe.saw(aprd.runtime.Probe.current(), {condition}\n)")
}

/// Drops the locals that javac lists although they are not assigned yet, or not final enough for a lambda.
pub(crate) fn keep_readable_variables(scope: &mut Scope, site: &Site, compiler: &Compiler) -> Result<()> {
    let in_lambda = site.file.text[site.method.span.start..site.span.start].contains("->");
    let in_constructor = site.file.node_at(&site.method.span).kind() != "method_declaration";
    let is_unsure = |variable: &&Member| match variable.kind {
        MemberKind::Local | MemberKind::Captured => true,
        MemberKind::Parameter => in_lambda,
        MemberKind::Field | MemberKind::Constant => in_constructor,
        MemberKind::Method | MemberKind::This => false,
    };
    let unsure: Vec<String> =
        scope.roots.iter().filter(is_unsure).map(|variable| variable.name.clone()).collect();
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
    let compiled = compiler.compile_variants(
        &site.file,
        &unsure.iter().map(reading).collect::<Vec<_>>(),
        Deadline::NONE,
    )?;
    let unreadable: Vec<&String> = unsure
        .iter()
        .zip(compiled)
        .filter(|(_, compiled)| !matches!(compiled, Compiled::Patch(_)))
        .map(|(name, _)| name)
        .collect();
    scope.roots.retain(|root| root.kind == MemberKind::Method || !unreadable.contains(&&root.name));
    Ok(())
}

impl<'a> Probe<'a> {
    /// `variants` gets the Java to give to [`hit`]. `None` means that the probe does not compile.
    pub fn compile(
        ProbedSite { site, location, scope }: ProbedSite<'a>,
        variants: impl Fn(&str) -> Vec<Variant>,
        expressions: Vec<Expression<'a>>,
        compiler: &Compiler,
        workers: &'a WorkerPool,
    ) -> Result<Option<Self>> {
        let locals: Vec<&Member> = scope
            .roots
            .iter()
            .filter(|root| matches!(root.kind, MemberKind::Parameter | MemberKind::Local))
            .collect();
        let names: Vec<&str> = locals.iter().map(|local| local.name.as_str()).collect();
        let variants = variants(&format!("{RECORD}({}))", names.join(", ")));
        let (all, mut invalid): (Vec<usize>, _) = ((0..variants.len()).collect(), BTreeSet::new());
        for _ in 0..MAX_COMPILE_ROUNDS {
            let members = members(site, scope, &locals, &expressions, &invalid, variants.len());
            let generated =
                build_schemata(&site.file.text, &variants, &all, Some((site.method.span.end, members)));
            match compiler.compile_generated(&site.file, &generated)? {
                Ok(classes) => return Ok(Some(Self { location, classes, expressions, invalid, workers })),
                Err(Rejection { parts, .. }) if parts.keys().any(|part| *part >= variants.len()) => {
                    invalid.extend(parts.keys().filter_map(|part| part.checked_sub(variants.len())));
                }
                Err(Rejection { first_error, .. }) => {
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

    /// A failing test's rows while one variant is forced. The debugger checks for side effects here, and
    /// an expression that has one spoils the run, which is then made again without it.
    pub fn observe_failing(
        &mut self,
        variant: usize,
        test: &Test,
        forcing: &Forcing,
        ranker: Ranker,
    ) -> Result<Vec<Row>> {
        let ranks = ranker != Ranker::Inline;
        let (mut checks, mut singly) = (ranks || self.expressions.iter().any(|it| it.maybe_impure), false);
        loop {
            let record_from = Some(forcing.reached.saturating_sub(FAILING_HITS));
            let plan = ProbePlan {
                debugger: checks,
                inspect: checks,
                singly,
                record_first: FAILING_HITS,
                record_from,
                ..forcing.hits.plan()
            };
            let ran = self.run(variant, &[test], plan)?;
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

    /// What the debugger sees at a test's last hit. Forcing the first variant must change nothing.
    pub fn last_values(&self, test: &Test) -> Result<Vec<ObservedValue>> {
        let ran = self.run(0, &[test], ProbePlan::default())?;
        let reached = test.execution_in(&ran).map_or(0, |execution| execution.hits);
        let Some(last) = reached.checked_sub(1).filter(|last| *last < MOST_HITS_WATCHED) else {
            return Ok(Vec::new());
        };
        let plan = ProbePlan { debugger: true, inspect: true, forced: vec![last], ..ProbePlan::default() };
        Ok(rows_of(test, &self.run(0, &[test], plan)?).pop().map(|row| row.seen).unwrap_or_default())
    }

    /// The rows of a sample of the passing tests, quickest first.
    pub fn observe_passing(
        &self,
        covering: &[Arc<Test>],
        ranker: Ranker,
    ) -> Result<Vec<(Arc<Test>, Vec<Row>)>> {
        let mut sample = covering.to_vec();
        sample.sort_by_key(|test| {
            (test.kills.load(Ordering::Relaxed) == 0, test.baseline.steps, test.baseline.name.id.clone())
        });
        let mut spent = Duration::ZERO;
        sample.retain(|test| {
            let fits = spent < PASSING_TIME;
            spent += test.baseline.duration.min(PASSING_TIME / 4);
            fits
        });
        sample.truncate(MAX_PASSING_TESTS);
        let hits_each = (PASSING_HITS_IN_ALL / sample.len().max(1) as u32).min(48);
        let debugger = match ranker {
            Ranker::Auto => {
                sample.iter().map(|test| test.count(self.location.line_id).min(hits_each)).sum::<u32>()
                    <= DEBUGGER_HITS
            }
            ranker => ranker == Ranker::Debugger,
        };
        let tests: Vec<&Test> = sample.iter().map(Arc::as_ref).collect();
        let ran =
            self.run(0, &tests, ProbePlan { debugger, record_first: hits_each, ..ProbePlan::default() })?;
        Ok(sample.iter().map(|test| (Arc::clone(test), rows_of(test, &ran))).collect())
    }

    /// Rows that were made before an expression was found invalid still hold its values.
    pub fn blank_invalid(&self, rows: &mut [Row]) {
        for row in rows.iter_mut().filter(|row| row.values.len() == self.expressions.len()) {
            for invalid in &self.invalid {
                row.values[*invalid] = b'x';
            }
        }
    }

    fn run(&self, variant: usize, tests: &[&Test], plan: ProbePlan) -> Result<RunResult> {
        let mut worker = if plan.debugger { self.workers.debugged() } else { self.workers.plain() };
        let plan = ProbePlan {
            predicates: self.expressions.len(),
            first_maybe_impure: self.expressions.partition_point(|it| !it.maybe_impure),
            skipped: self.invalid.iter().copied().collect(),
            ..plan
        };
        let request =
            CompiledPatch::variant(&self.classes, variant).request(self.location.runs_in_static_init);
        let timeout_millis = PROBED_TEST_LIMIT.as_millis() as u64;
        worker
            .run(&RunRequest { probe: Some(plan), timeout_millis, ..request }.running(tests, Limits::Normal))
    }

    /// A second `clear()` changes nothing, so the expressions that may be impure that call the same methods go too.
    fn sharing_a_method(&self, caught: &[usize]) -> Vec<usize> {
        let calls = |expression: &Expression| -> BTreeSet<String> {
            let names = expression
                .text
                .rsplit('(')
                .skip(1)
                .filter_map(|before| before.rsplit(|c: char| !c.is_alphanumeric()).next());
            names.filter(|name| !name.is_empty()).map(str::to_owned).collect()
        };
        let guilty: Vec<BTreeSet<String>> =
            caught.iter().filter_map(|expression| self.expressions.get(*expression)).map(calls).collect();
        let suspect = |expression: &Expression| {
            expression.maybe_impure && guilty.iter().any(|methods| methods.is_subset(&calls(expression)))
        };
        (0..self.expressions.len()).filter(|index| suspect(&self.expressions[*index])).collect()
    }
}

fn rows_of(test: &Test, ran: &RunResult) -> Vec<Row> {
    let own = test.execution_in(ran).map_or(&ran.executions[..], std::slice::from_ref);
    own.iter()
        .filter(|execution| !test.baseline.started || execution.name.id == test.baseline.name.id)
        .flat_map(|execution| execution.rows.clone())
        .collect()
}

/// Methods beside the site's own, so that every name means there what it means at the site.
fn members(
    site: &Site,
    scope: &Scope,
    locals: &[&Member],
    expressions: &[Expression],
    invalid: &BTreeSet<usize>,
    first_part: usize,
) -> GeneratedSource {
    let modifiers = match (site.method.in_interface, site.method.is_static) {
        (true, true) => "static",
        (true, false) => "default",
        (false, true) => "private static",
        (false, false) => "private",
    };
    let head = format!("\n{modifiers} {} boolean", scope.type_parameters);
    let parameters: String =
        locals.iter().map(|local| format!(", {} {}", local.declaration, local.name)).collect();
    let arguments: String = locals.iter().map(|local| format!(", {}", local.name)).collect();
    let dispatch = (0..expressions.len().div_ceil(EXPRESSIONS_PER_METHOD))
        .map(|group| format!("case {group}: aprd$value = aprd$atoms{group}(aprd$atom{arguments}); break;\n"));
    let mut generated = GeneratedSource::default();
    generated.push(&format!(
        "{head} aprd$probe({}) {{
           for (int aprd$atom = aprd.runtime.Probe.first(); aprd$atom >= 0; aprd$atom = aprd.runtime.Probe.next(aprd$atom)) {{
             try {{
               boolean aprd$value = false;
               switch (aprd$atom / {EXPRESSIONS_PER_METHOD}) {{ {} }}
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
    for (group, members) in expressions.chunks(EXPRESSIONS_PER_METHOD).enumerate() {
        generated
            .push(&format!("{head} aprd$atoms{group}(int aprd$atom{parameters}) {{ switch (aprd$atom) {{\n"));
        for (index, expression) in
            (group * EXPRESSIONS_PER_METHOD..).zip(members).filter(|(index, _)| !invalid.contains(index))
        {
            generated.push_part(first_part + index, &format!("case {index}: return {};\n", expression.text));
        }
        generated.push("default: return false; } }");
    }
    generated
}
