//! The JVMs that a repair talks to. Their Java sources are in `daemon/jvm`.

mod analyst;
mod channel;
mod long_class_path;
mod tools;
mod vocabulary;
mod worker;

#[cfg(test)]
pub(crate) use analyst::ClassInfo;
pub(crate) use analyst::{
    Analyst, ClassIndex, CompilerSettings, Folder, MethodInfo, Source, SubstituteKind, Typing,
};
pub(crate) use tools::WorkerTools;
pub(crate) use vocabulary::{Member, MemberKind, TypeId, TypeKind, Vocabulary};
pub(crate) use worker::{Execution, Launch, Ran, Row, Status, TestName, Worker};
