//! Exit statuses, which scripts rely on.

use aprd_api::ErrorCategory;
use aprd_api::{Outcome, Repair};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Success = 0,
    Failure = 1,
    Usage = 2,
    Setup = 3,
    Unreachable = 4,
    Bug = 70,
    Interrupted = 130,
}

impl Exit {
    pub fn after(repair: &Repair, locate_only: bool) -> Self {
        match repair.outcome {
            Outcome::Repaired | Outcome::Green => Self::Success,
            Outcome::BuildFailed => Self::Setup,
            Outcome::NoPatch if locate_only && !repair.locations.is_empty() => Self::Success,
            Outcome::NoPatch
            | Outcome::OutdatedTest
            | Outcome::Flaky
            | Outcome::NotReproduced
            | Outcome::Superseded
            | Outcome::Running => Self::Failure,
        }
    }
}

impl From<ErrorCategory> for Exit {
    fn from(kind: ErrorCategory) -> Self {
        match kind {
            ErrorCategory::Usage => Self::Usage,
            ErrorCategory::Setup => Self::Setup,
            ErrorCategory::Unreachable => Self::Unreachable,
            ErrorCategory::Bug => Self::Bug,
        }
    }
}

#[cfg(test)]
mod tests {
    use aprd_api::Location;

    use super::*;

    #[test]
    fn ranked_lines_are_a_success_for_locate_and_not_for_repair() {
        let repair =
            Repair { outcome: Outcome::NoPatch, locations: vec![Location::default()], ..Repair::default() };
        assert_eq!(Exit::after(&repair, true) as u8, 0);
        assert_eq!(Exit::after(&repair, false) as u8, 1);
        assert_eq!(Exit::after(&Repair { outcome: Outcome::BuildFailed, ..repair }, true) as u8, 3);
    }
}
