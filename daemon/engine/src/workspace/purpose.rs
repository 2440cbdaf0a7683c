//! What a workspace, or one compilation in it, is for.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// Unchanged lines keep their ids, so that runs with and without the patch can be compared.
    Repair,
    /// All lines get new ids, which tell the patched code from the build's. Warnings count as in the build.
    Check,
}
