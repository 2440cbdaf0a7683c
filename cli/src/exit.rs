//! Exit statuses, which scripts rely on.

use aprd_api::{Outcome, Repair};
use aprd_service::wire::FaultKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Success = 0,
    NoPatch = 1,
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
            | Outcome::Flaky
            | Outcome::NotReproduced
            | Outcome::Superseded
            | Outcome::Running => Self::NoPatch,
        }
    }
}

impl From<FaultKind> for Exit {
    fn from(kind: FaultKind) -> Self {
        match kind {
            FaultKind::Usage => Self::Usage,
            FaultKind::Setup => Self::Setup,
            FaultKind::Unreachable => Self::Unreachable,
            FaultKind::Bug => Self::Bug,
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
