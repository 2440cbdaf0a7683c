//! The JVMs that the engine talks to, and what it says to them. Their Java sources are in `daemon/jvm`.

mod channel;
mod classes;
mod compiler_server;
mod long_class_path;
mod replay;
mod run_request;
mod run_result;
mod scope;
mod tools;
mod worker_process;

pub(crate) use classes::{ApiChange, ClassIndex, ClassInfo, CompiledClasses, MethodInfo, Tree};
pub(crate) use compiler_server::{
    ClassFolder, Compilation, CompileError, CompileJob, CompilerServer, CompilerSettings, JavaText,
    SubstituteKind, Typing,
};
pub(crate) use replay::{Call, Literals, Replay, Replayed, ReplayedTest, Variation};
pub(crate) use run_request::{ProbePlan, RunRequest};
pub(crate) use run_result::{ComputedValue, Row, RunResult, TestExecution, TestName, TestStatus, Usage};
pub(crate) use scope::{Member, MemberKind, Scope, TypeId, TypeKind};
pub(crate) use tools::{WorkerTools, compiler_class_path};
pub(crate) use worker_process::{Launch, WorkerProcess};
