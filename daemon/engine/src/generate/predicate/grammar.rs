//! The typed grammar that masks the model: at each point, the pieces of text that are legal there.

use std::collections::HashSet;

use aprd_models::Grammar;

use super::name_costs::LiteralValue;
use crate::jvm::{Member, MemberKind, Scope, TypeId, TypeKind};

const MAX_CLAUSES: u8 = 4;
const MAX_NESTING: usize = 5;

pub(super) struct Conditions<'a> {
    pub scope: &'a Scope,
    pub literals: &'a [LiteralValue],
    /// The texts that may come before the condition.
    pub seeds: Vec<String>,
    /// The text that closes it.
    pub tail: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct State {
    point: Point,
    /// What the expression being written is part of, innermost last. Empty at the top of the condition.
    open: Vec<Frame>,
    clauses: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Point {
    Seed,
    Operand,
    StaticOf(usize),
    MemberOf(TypeId),
    ClassFor(TypeId),
    /// After a variable, a call or an element.
    Chain(TypeId),
    /// After a literal, which takes no member.
    Value(TypeId),
    /// After arithmetic, which takes no more of it.
    Sum(TypeId),
    /// After a whole clause.
    Clause,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Frame {
    Parentheses,
    Not,
    ComparedWith(TypeId),
    AddedTo(TypeId),
    Index {
        element: TypeId,
    },
    /// The parameters still to fill, this one first.
    Arguments {
        parameters: Vec<TypeId>,
        result: TypeId,
    },
}

type Moves = Vec<(String, Option<State>)>;

impl State {
    fn at(&self, point: Point) -> Self {
        Self { point, ..self.clone() }
    }

    fn inside(&self, frame: Frame) -> Self {
        Self { point: Point::Operand, open: [&self.open[..], &[frame]].concat(), clauses: self.clauses }
    }

    fn outside(&self, point: Point) -> Self {
        Self { point, open: self.open[..self.open.len() - 1].to_vec(), clauses: self.clauses }
    }
}

impl Grammar for Conditions<'_> {
    type State = State;

    fn start(&self) -> State {
        State { point: Point::Seed, open: Vec::new(), clauses: 1 }
    }

    fn moves(&self, state: &State) -> Moves {
        let mut moves = Vec::new();
        self.add_moves(state, &mut moves);
        moves
    }
}

impl Conditions<'_> {
    /// Whether `condition` is well typed here, and calls nothing known to have side effects.
    pub fn accepts(&self, condition: &str) -> bool {
        let text = format!("{condition}{}", self.tail);
        let (mut pending, mut seen) = (vec![(0, self.start().at(Point::Operand))], HashSet::new());
        while let Some((done, state)) = pending.pop() {
            for (piece, next) in
                self.moves(&state).into_iter().filter(|(piece, _)| text[done..].starts_with(piece.as_str()))
            {
                match next {
                    None if done + piece.len() == text.len() => return true,
                    Some(next) if seen.insert((done + piece.len(), next.clone())) => {
                        pending.push((done + piece.len(), next))
                    }
                    _ => {}
                }
            }
        }
        false
    }

    fn add_moves(&self, state: &State, moves: &mut Moves) {
        let types = &self.scope.types;
        let mut add = |piece: &str, next: State| moves.push((piece.to_owned(), Some(next)));
        match state.point {
            Point::Seed => self.seeds.iter().for_each(|seed| add(seed, state.at(Point::Operand))),
            Point::Operand => self.operands(state, moves),
            Point::StaticOf(class) => self.members(&self.scope.statics[class].members, state, moves),
            Point::MemberOf(owner) => self.members(&types[owner].members, state, moves),
            Point::ClassFor(owner) => {
                for class in &types[owner].narrowings {
                    add(class, state.at(Point::Clause));
                }
            }
            Point::Chain(own) => {
                if !types[own].members.is_empty() {
                    add(".", state.at(Point::MemberOf(own)));
                }
                if let Some(element) = types[own].element {
                    add("[", state.inside(Frame::Index { element }));
                }
                self.add_moves(&state.at(Point::Value(own)), moves);
            }
            Point::Value(own) => {
                if types[own].kind.is_number()
                    && !matches!(state.open.last(), Some(Frame::AddedTo(_) | Frame::Not))
                {
                    for operator in [" + ", " - ", " * ", " / ", " % "] {
                        add(operator, state.inside(Frame::AddedTo(own)));
                    }
                }
                self.finish(own, state, moves);
            }
            Point::Sum(own) => self.finish(own, state, moves),
            Point::Clause => self.after_clause(state, moves),
        }
    }

    fn operands(&self, state: &State, moves: &mut Moves) {
        let scope = self.scope;
        self.members(&scope.roots, state, moves);
        let mut add = |piece: &str, next: State| moves.push((piece.to_owned(), Some(next)));
        for (index, class) in scope.statics.iter().enumerate() {
            add(&format!("{}.", class.name), state.at(Point::StaticOf(index)));
        }
        match state.open.last() {
            None | Some(Frame::Parentheses | Frame::Not) if state.open.len() >= MAX_NESTING => {}
            Some(Frame::Not) => add("(", state.inside(Frame::Parentheses)),
            None | Some(Frame::Parentheses) => {
                add("(", state.inside(Frame::Parentheses));
                add("!", state.inside(Frame::Not));
            }
            Some(frame) => {
                let boolean = scope.type_named("boolean");
                let literals = self
                    .literals
                    .iter()
                    .map(|literal| (literal.text.as_str(), literal.type_id))
                    .chain([("true", boolean), ("false", boolean)]);
                let constants = scope
                    .types
                    .iter()
                    .enumerate()
                    .flat_map(|(id, known)| known.constants.iter().map(move |name| (name.as_str(), id)));
                for (text, own) in literals.chain(constants).filter(|(_, own)| self.fits(*own, frame)) {
                    add(text, state.at(Point::Value(own)));
                }
                if let Frame::Arguments { parameters, .. } = frame
                    && scope.types[parameters[0]].nullable
                {
                    add("null", state.at(Point::Sum(parameters[0])));
                }
            }
        }
    }

    fn members(&self, members: &[Member], state: &State, moves: &mut Moves) {
        let leads_somewhere = |member: &&Member| {
            !self.scope.types[member.type_id].members.is_empty()
                || state.open.last().is_none_or(|frame| self.fits(member.type_id, frame))
        };
        for member in members.iter().filter(leads_somewhere) {
            let (name, done) = (&member.name, state.at(Point::Chain(member.type_id)));
            if member.kind != MemberKind::Method {
                moves.push((name.clone(), Some(done)));
            } else if member.parameters.is_empty() {
                moves.push((format!("{name}()"), Some(done)));
            } else if state.open.len() < MAX_NESTING {
                let arguments =
                    Frame::Arguments { parameters: member.parameters.clone(), result: member.type_id };
                moves.push((format!("{name}("), Some(state.inside(arguments))));
            }
        }
    }

    fn fits(&self, own: TypeId, frame: &Frame) -> bool {
        let scope = self.scope;
        match frame {
            Frame::Parentheses => true,
            Frame::Not => scope.kind(own) == TypeKind::Boolean,
            Frame::ComparedWith(left) => scope.are_comparable(*left, own),
            Frame::AddedTo(_) => scope.kind(own).is_number(),
            Frame::Index { .. } => {
                scope.kind(own) == TypeKind::Integer && scope.promoted(own, own) == scope.type_named("int")
            }
            Frame::Arguments { parameters, .. } => scope.is_assignable(own, parameters[0]),
        }
    }

    /// What may follow a whole expression of type `own`.
    fn finish(&self, own: TypeId, state: &State, moves: &mut Moves) {
        let mut add = |piece: &str, next: State| moves.push((piece.to_owned(), Some(next)));
        match state.open.last() {
            Some(frame) if !self.fits(own, frame) => {}
            None | Some(Frame::Parentheses) => self.comparisons(own, state, moves),
            Some(Frame::Not | Frame::ComparedWith(_)) => {
                self.after_clause(&state.outside(Point::Clause), moves)
            }
            Some(Frame::AddedTo(left)) => {
                self.add_moves(&state.outside(Point::Sum(self.scope.promoted(*left, own))), moves)
            }
            Some(Frame::Index { element }) => add("]", state.outside(Point::Chain(*element))),
            Some(Frame::Arguments { parameters, result }) if parameters.len() == 1 => {
                add(")", state.outside(Point::Chain(*result)))
            }
            Some(Frame::Arguments { parameters, result }) => {
                add(
                    ", ",
                    state
                        .outside(Point::Operand)
                        .inside(Frame::Arguments { parameters: parameters[1..].to_vec(), result: *result }),
                );
            }
        }
    }

    fn comparisons(&self, own: TypeId, state: &State, moves: &mut Moves) {
        let known = &self.scope.types[own];
        let mut add = |piece: &str, next: State| moves.push((piece.to_owned(), Some(next)));
        let operators = [" == ", " != ", " < ", " <= ", " > ", " >= "];
        let ordered = !matches!(known.kind, TypeKind::Boolean | TypeKind::Object);
        for operator in &operators[..if ordered { 6 } else { 2 }] {
            add(operator, state.inside(Frame::ComparedWith(own)));
        }
        if known.nullable {
            add(" == null", state.at(Point::Clause));
            add(" != null", state.at(Point::Clause));
        }
        if !known.narrowings.is_empty() {
            add(" instanceof ", state.at(Point::ClassFor(own)));
        }
        if known.kind == TypeKind::Boolean {
            self.after_clause(state, moves);
        }
    }

    fn after_clause(&self, state: &State, moves: &mut Moves) {
        if state.open.last() == Some(&Frame::Not) {
            return self.after_clause(&state.outside(Point::Clause), moves);
        }
        if state.clauses < MAX_CLAUSES {
            let next = State { clauses: state.clauses + 1, ..state.at(Point::Operand) };
            moves.extend([" && ", " || "].map(|operator| (operator.to_owned(), Some(next.clone()))));
        }
        moves.push(if state.open.is_empty() {
            (self.tail.clone(), None)
        } else {
            (")".to_owned(), Some(state.outside(Point::Clause)))
        });
    }
}
