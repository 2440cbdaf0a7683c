//! All that a condition at one site may use, as the project's javac sees it.

use serde::Deserialize;

/// An index into [`Scope::types`].
pub(crate) type TypeId = usize;

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Scope {
    /// Whatever needs no qualifier.
    pub roots: Vec<Member>,
    pub statics: Vec<Statics>,
    pub types: Vec<Type>,
    /// The enclosing method's own, such as `<T extends Number>`.
    pub type_parameters: String,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Member {
    pub name: String,
    #[serde(rename = "type")]
    pub type_id: TypeId,
    pub kind: MemberKind,
    #[serde(default)]
    pub parameters: Vec<TypeId>,
    /// The bytecode did not prove the method free of side effects.
    pub maybe_impure: bool,
    /// The type of a parameter or a local, as source code.
    #[serde(default)]
    pub declaration: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum MemberKind {
    Parameter,
    Local,
    /// A local of the method around an anonymous or local class.
    Captured,
    Field,
    Constant,
    Method,
    This,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Statics {
    pub name: String,
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Type {
    pub name: String,
    pub kind: TypeKind,
    pub nullable: bool,
    pub element: Option<TypeId>,
    pub members: Vec<Member>,
    pub assignable_to: Vec<TypeId>,
    /// What `instanceof` may ask about.
    pub narrowings: Vec<String>,
    /// An enum's constants, with their class.
    pub constants: Vec<String>,
}

/// A box has the kind of what it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TypeKind {
    Boolean,
    Integer,
    Character,
    Real,
    Object,
}

impl TypeKind {
    pub fn is_number(self) -> bool {
        matches!(self, Self::Integer | Self::Real)
    }
}

impl Scope {
    /// Of the site's own class, of every type in reach, and of the classes with static members.
    pub fn all_members(&self) -> impl Iterator<Item = &Member> {
        let statics = self.statics.iter().flat_map(|class| &class.members);
        self.roots.iter().chain(self.types.iter().flat_map(|known| &known.members)).chain(statics)
    }

    /// The primitives and `java.lang.String` are always listed.
    pub fn type_named(&self, name: &str) -> TypeId {
        self.types
            .iter()
            .position(|known| known.name == name)
            .expect("the compiler server lists the types of literals")
    }

    pub fn kind(&self, type_id: TypeId) -> TypeKind {
        self.types[type_id].kind
    }

    pub fn is_assignable(&self, from: TypeId, to: TypeId) -> bool {
        from == to || self.types[from].assignable_to.contains(&to)
    }

    /// Whether `==` between the two compiles and means something.
    pub fn are_comparable(&self, left: TypeId, right: TypeId) -> bool {
        let both_boxed = self.types[left].nullable && self.types[right].nullable;
        match (self.kind(left), self.kind(right)) {
            (TypeKind::Object, TypeKind::Object) => {
                self.types[left].name != "java.lang.String"
                    && (self.is_assignable(left, right) || self.is_assignable(right, left))
            }
            (left, right) => !both_boxed && (left == right || left.is_number() && right.is_number()),
        }
    }

    /// The type of arithmetic on two numbers.
    pub fn promoted(&self, left: TypeId, right: TypeId) -> TypeId {
        let any = |names: &[&str]| {
            [left, right].iter().any(|side| names.contains(&self.types[*side].name.as_str()))
        };
        if [left, right].iter().any(|side| self.kind(*side) == TypeKind::Real) {
            return self.type_named("double");
        }
        self.type_named(if any(&["long", "java.lang.Long"]) { "long" } else { "int" })
    }
}
