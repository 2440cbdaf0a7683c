//! Enumerates typed expressions at a site: variables, members, calls, indexing and arithmetic.

use std::collections::{HashMap, HashSet};

use super::name_costs::NameCosts;
use crate::jvm::{Member, MemberKind, Scope, TypeId, TypeKind};

const MAX_RECEIVERS: usize = 40;
/// The cheapest few arguments for a method of one, two and three parameters.
const ARGUMENT_CHOICES: [usize; 3] = [8, 4, 2];
const MAX_OPERANDS: usize = 8;
const MAX_COST: f32 = 6.5;

#[derive(Clone, Debug)]
pub(super) struct Term {
    pub text: String,
    pub type_id: TypeId,
    pub cost: f32,
    pub maybe_impure: bool,
    pub shape: TermShape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TermShape {
    LiteralValue,
    Constant,
    Variable,
    /// A member, a call or an element.
    Derived,
    Arithmetic,
}

impl Term {
    pub fn is_fixed(&self) -> bool {
        matches!(self.shape, TermShape::LiteralValue | TermShape::Constant)
    }
}

struct Enumerator<'a> {
    scope: &'a Scope,
    name_costs: &'a NameCosts<'a>,
    found: Vec<Term>,
}

/// Terms up to three members deep, cheapest first.
pub(super) fn enumerate(scope: &Scope, name_costs: &NameCosts<'_>) -> Vec<Term> {
    let mut enumerator = Enumerator { scope, name_costs, found: Vec::new() };
    enumerator.leaves();
    for _ in 0..2 {
        let known = enumerator.cheapest_first();
        enumerator.arithmetic(&known);
        enumerator.derive(&known);
    }
    let known = enumerator.cheapest_first();
    let chains: Vec<Term> = known.into_iter().filter(|term| term.shape != TermShape::Arithmetic).collect();
    enumerator.members(&chains, &mut Arguments::new(scope, &chains));
    enumerator.cheapest_first()
}

impl Enumerator<'_> {
    fn cheapest_first(&mut self) -> Vec<Term> {
        self.found.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let mut seen = HashSet::new();
        self.found.retain(|term| seen.insert(term.text.clone()));
        self.found.clone()
    }

    fn add(&mut self, text: String, type_id: TypeId, cost: f32, maybe_impure: bool, shape: TermShape) {
        if cost <= MAX_COST {
            self.found.push(Term { text, type_id, cost, maybe_impure, shape });
        }
    }

    fn leaves(&mut self) {
        let (scope, name_costs) = (self.scope, self.name_costs);
        for variable in scope.roots.iter().filter(|root| root.kind != MemberKind::Method) {
            let shape =
                if variable.kind == MemberKind::Constant { TermShape::Constant } else { TermShape::Variable };
            self.add(
                variable.name.clone(),
                variable.type_id,
                name_costs.variable_cost(variable),
                false,
                shape,
            );
        }
        for literal in &name_costs.literals {
            self.add(literal.text.clone(), literal.type_id, literal.cost, false, TermShape::LiteralValue);
        }
        for (type_id, known) in scope.types.iter().enumerate() {
            known
                .constants
                .iter()
                .for_each(|constant| self.add(constant.clone(), type_id, 1.2, false, TermShape::Constant));
        }
        for class in &scope.statics {
            for constant in class.members.iter().filter(|member| member.kind == MemberKind::Constant) {
                let cost =
                    0.4 + name_costs.class_cost(&class.name) + name_costs.member_cost(&constant.name, false);
                self.add(
                    format!("{}.{}", class.name, constant.name),
                    constant.type_id,
                    cost,
                    false,
                    TermShape::Constant,
                );
            }
        }
    }

    fn derive(&mut self, known: &[Term]) {
        let (scope, name_costs) = (self.scope, self.name_costs);
        let mut arguments = Arguments::new(scope, known);
        self.members(known, &mut arguments);
        let methods = |members: &'_ [Member]| -> Vec<Member> {
            members.iter().filter(|member| member.kind == MemberKind::Method).cloned().collect()
        };
        for method in methods(&scope.roots) {
            let cost = name_costs.member_cost(&method.name, true)
                + if method.parameters.is_empty() { 0.7 } else { 0.2 };
            self.call(None, "", &method, cost, &mut arguments);
        }
        for class in &scope.statics {
            for method in methods(&class.members).iter().filter(|method| !method.parameters.is_empty()) {
                // Most numbers are not code points.
                let takes_a_number =
                    class.name == "Character" && scope.kind(method.parameters[0]) == TypeKind::Integer;
                let cost = name_costs.class_cost(&class.name)
                    + name_costs.member_cost(&method.name, false)
                    + 1.5 * f32::from(takes_a_number);
                self.call(None, &format!("{}.", class.name), method, cost, &mut arguments);
            }
        }
    }

    fn members(&mut self, known: &[Term], arguments: &mut Arguments<'_>) {
        let scope = self.scope;
        let is_receiver = |term: &&Term| {
            scope.kind(term.type_id) == TypeKind::Object
                && term.shape != TermShape::LiteralValue
                && term.text != "this"
        };
        for receiver in known.iter().filter(is_receiver).take(MAX_RECEIVERS) {
            let owner = &scope.types[receiver.type_id];
            for member in &owner.members {
                let cost = receiver.cost
                    + self.name_costs.member_cost(&member.name, !owner.name.starts_with("java."));
                if member.kind == MemberKind::Method {
                    self.call(Some(receiver), &format!("{}.", receiver.text), member, cost, arguments);
                } else {
                    let shape = if receiver.is_fixed() { TermShape::Constant } else { TermShape::Derived };
                    self.add(
                        format!("{}.{}", receiver.text, member.name),
                        member.type_id,
                        cost,
                        receiver.maybe_impure,
                        shape,
                    );
                }
            }
            if let Some(element) = owner.element {
                for (index, extra) in
                    arguments.fitting(scope.type_named("int")).into_iter().take(ARGUMENT_CHOICES[0])
                {
                    let cost = receiver.cost + index.cost * 0.6 + extra + 0.3;
                    self.add(
                        format!("{}[{}]", receiver.text, index.text),
                        element,
                        cost,
                        receiver.maybe_impure || index.maybe_impure,
                        TermShape::Derived,
                    );
                }
            }
        }
    }

    fn call(
        &mut self,
        receiver: Option<&Term>,
        prefix: &str,
        method: &Member,
        cost: f32,
        arguments: &mut Arguments<'_>,
    ) {
        let mut lists: Vec<(Vec<&Term>, f32)> = vec![(Vec::new(), cost)];
        for parameter in &method.parameters {
            let mut choices = arguments.fitting(*parameter);
            if let Some(receiver) =
                receiver.filter(|_| self.scope.types[*parameter].name == "java.lang.Object")
            {
                choices.retain(|(argument, _)| self.belongs_in(argument, receiver));
                for (_, extra) in &mut choices {
                    *extra = 0.0;
                }
            }
            choices.retain(|(argument, _)| receiver.is_none_or(|receiver| receiver.text != argument.text));
            choices.truncate(ARGUMENT_CHOICES[method.parameters.len() - 1]);
            let longer = |(list, cost): &(Vec<&'_ Term>, f32), (argument, extra): &(&'_ Term, f32)| {
                let repeats = list.iter().any(|earlier| earlier.text == argument.text);
                let cost = cost + argument.cost + extra;
                (!repeats && cost <= MAX_COST).then_some(cost)
            };
            let pairs = lists.iter().flat_map(|list| choices.iter().map(move |choice| (list, choice)));
            lists = pairs
                .filter_map(|(list, choice)| {
                    Some(([&list.0[..], &[choice.0]].concat(), longer(list, choice)?))
                })
                .collect();
        }
        for (list, cost) in lists {
            let inputs = || list.iter().copied().chain(receiver);
            if inputs().next().is_none() || !inputs().all(Term::is_fixed) {
                let text = format!(
                    "{prefix}{}({})",
                    method.name,
                    list.iter().map(|term| term.text.as_str()).collect::<Vec<_>>().join(", ")
                );
                self.add(
                    text,
                    method.type_id,
                    cost,
                    method.maybe_impure || inputs().any(|term| term.maybe_impure),
                    TermShape::Derived,
                );
            }
        }
    }

    /// `equals` and `contains` take any object, but only the receiver's own type or elements make sense.
    fn belongs_in(&self, argument: &Term, receiver: &Term) -> bool {
        let name = |term: &Term| self.scope.types[term.type_id].name.to_lowercase();
        let (argument, receiver) = (name(argument), name(receiver));
        receiver.contains(&argument)
            || [argument, receiver].iter().any(|name| name == "java.lang.object" || name.len() <= 2)
    }

    fn arithmetic(&mut self, known: &[Term]) {
        let scope = self.scope;
        let numbers = known
            .iter()
            .filter(|term| scope.kind(term.type_id).is_number() && term.shape != TermShape::Arithmetic);
        let variables: Vec<&Term> =
            numbers.clone().filter(|term| !term.is_fixed()).take(MAX_OPERANDS).collect();
        let fixed: Vec<&Term> = numbers
            .filter(|term| term.is_fixed() && !["0", "-1"].contains(&term.text.as_str()))
            .take(4)
            .collect();
        for (position, left) in variables.iter().enumerate() {
            let rights = variables
                .iter()
                .enumerate()
                .filter(|(other, _)| *other != position)
                .map(|(other, right)| (other > position, right));
            for (in_order, right) in rights.chain(fixed.iter().map(|right| (true, right))) {
                let scales = right.text != "1";
                let operators = [
                    ("+", 0.3, in_order),
                    ("-", 0.3, true),
                    ("*", 0.9, in_order && scales),
                    ("%", 0.5, scales),
                    ("/", 1.2, scales),
                ];
                for (operator, extra, _) in operators.into_iter().filter(|(.., wanted)| *wanted) {
                    let (text, cost) = (
                        format!("{} {operator} {}", left.text, right.text),
                        left.cost + right.cost * 0.8 + extra,
                    );
                    self.add(
                        text,
                        scope.promoted(left.type_id, right.type_id),
                        cost,
                        left.maybe_impure || right.maybe_impure,
                        TermShape::Arithmetic,
                    );
                }
            }
        }
    }
}

/// The cheapest terms for each parameter type, each with the cost of its conversion.
struct Arguments<'a> {
    scope: &'a Scope,
    known: &'a [Term],
    by_type: HashMap<TypeId, Vec<(&'a Term, f32)>>,
}

impl<'a> Arguments<'a> {
    const KEPT: usize = 24;

    fn new(scope: &'a Scope, known: &'a [Term]) -> Self {
        Self { scope, known, by_type: HashMap::new() }
    }

    fn fitting(&mut self, parameter: TypeId) -> Vec<(&'a Term, f32)> {
        let Self { scope, known, by_type } = self;
        let conversion = |term: &Term| match scope.kind(term.type_id) == scope.kind(parameter) {
            true if scope.types[parameter].name == "java.lang.Object" => 0.3,
            true => 0.0,
            false => 1.5,
        };
        let choose = || {
            let assignable = known.iter().filter(|term| scope.is_assignable(term.type_id, parameter));
            let mut choices: Vec<(&Term, f32)> =
                assignable.map(|term| (term, conversion(term))).take(4 * Self::KEPT).collect();
            choices.sort_by(|a, b| (a.0.cost + a.1).total_cmp(&(b.0.cost + b.1)));
            choices.truncate(Self::KEPT);
            choices
        };
        by_type.entry(parameter).or_insert_with(choose).clone()
    }
}
