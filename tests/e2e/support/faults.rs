//! What the tests take out of the fixture projects.

use aprd_api::OfferedPatch;

pub struct Fault {
    pub file: &'static str,
    /// Lines of the correct source, and what takes their place.
    pub correct: &'static str,
    pub broken: &'static str,
    pub failing_test: &'static str,
    /// Spellings of the condition that was lost. Each means the same for every input.
    pub right_conditions: &'static [&'static str],
    /// Statements that do the same with no `if`. Of the patches that behave alike, only one is offered.
    pub right_lines: &'static [&'static str],
}

const BOOK: &str = "src/main/java/org/example/lending/Book.java";
const TARIFF: &str = "src/main/java/org/example/parking/Tariff.java";

pub const LENDING_GUARD: Fault = Fault {
    file: BOOK,
    correct: "    if (ratings.isEmpty()) {\n      return 0;\n    }\n",
    broken: "",
    failing_test: "org.example.lending.BookTest#unratedBookHasNoStars",
    right_conditions: &[
        "ratings.isEmpty()",
        "ratings.size() == 0",
        "ratings.size() < 1",
        "ratings.size() <= 0",
    ],
    right_lines: &["return ratings.size() == 0 ? 0 : sum / ratings.size();"],
};

pub const LENDING_WRAP: Fault = Fault {
    file: BOOK,
    correct: "    if (!waitingList.contains(member)) {\n      waitingList.add(member);\n    }\n",
    broken: "    waitingList.add(member);\n",
    failing_test: "org.example.lending.BookTest#reservingTwiceKeepsOnePlace",
    right_conditions: &[
        "!waitingList.contains(member)",
        "waitingList.indexOf(member) < 0",
        "waitingList.indexOf(member) == -1",
    ],
    right_lines: &[],
};

pub const LENDING_CLAUSE: Fault = Fault {
    file: "src/main/java/org/example/lending/Library.java",
    correct: "member.isSuspended() || member.getLoanCount() >= maxLoans",
    broken: "member.isSuspended()",
    failing_test: "org.example.lending.LibraryTest#memberCannotBorrowPastTheLimit",
    right_conditions: &["member.getLoanCount() >= maxLoans", "maxLoans <= member.getLoanCount()"],
    right_lines: &[],
};

pub const PARKING_GUARD: Fault = Fault {
    file: TARIFF,
    correct: "    if (ticket.getMinutes() <= FREE_MINUTES) {\n      return 0;\n    }\n",
    broken: "",
    failing_test: "org.example.parking.TariffTest#shortStayIsFree",
    right_conditions: &["ticket.getMinutes() <= FREE_MINUTES", "FREE_MINUTES >= ticket.getMinutes()"],
    right_lines: &[],
};

pub const PARKING_WRAP: Fault = Fault {
    file: TARIFF,
    correct: "    if (ticket.isResident()) {\n      fee /= 2;\n    }\n",
    broken: "    fee /= 2;\n",
    failing_test: "org.example.parking.TariffTest#everyStartedHourCounts",
    right_conditions: &["ticket.isResident()"],
    right_lines: &[],
};

pub const PARKING_CLAUSE: Fault = Fault {
    file: "src/main/java/org/example/parking/Garage.java",
    correct: "closed || parked.size() >= capacity",
    broken: "closed",
    failing_test: "org.example.parking.GarageTest#fullGarageTurnsCarsAway",
    right_conditions: &[
        "parked.size() >= capacity",
        "capacity <= parked.size()",
        "carCount() >= capacity",
        "capacity <= carCount()",
    ],
    right_lines: &["return parked.size() < capacity && parked.add(plate);"],
};

impl Fault {
    /// Whether the patch adds a right line, or a right condition: alone, or as a clause of the one that is left.
    pub fn is_undone_by(&self, patch: &OfferedPatch) -> bool {
        let mut added = patch.diff.lines().filter_map(|line| line.strip_prefix('+')).map(str::trim);
        patch.file == self.file
            && added.any(|line| self.right_lines.contains(&line) || self.has_right_condition(line))
    }

    fn has_right_condition(&self, line: &str) -> bool {
        let Some(condition) = line.strip_prefix("if (").and_then(|rest| rest.strip_suffix(") {")) else {
            return false;
        };
        let (condition, kept) = (condition.replace("this.", ""), self.broken);
        self.right_conditions.iter().any(|right| {
            [right.to_string(), format!("{kept} || {right}"), format!("{right} || {kept}")]
                .contains(&condition)
        })
    }
}
