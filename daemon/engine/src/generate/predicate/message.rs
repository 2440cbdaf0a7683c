//! The message of an exception that a new guard throws.

/// How a condition ends, and what it forbids.
const ENDINGS: [(&str, &str); 9] = [
    (" == null", "must not be null"),
    (" != null", "must be null"),
    (" < 0", "must not be negative"),
    (" <= 0", "must be positive"),
    (".length == 0", "must not be empty"),
    (".length() == 0", "must not be empty"),
    (".size() == 0", "must not be empty"),
    (".isEmpty()", "must not be empty"),
    (".isBlank()", "must not be blank"),
];
const COMPARISONS: [(&str, &str); 6] = [
    (" <= ", "must be greater than"),
    (" >= ", "must be less than"),
    (" < ", "must be at least"),
    (" > ", "must be at most"),
    (" == ", "must not be"),
    (" != ", "must be"),
];

/// Says what must hold, given the condition under which it does not.
pub(super) fn against(condition: &str) -> String {
    let demand = |clause: &str| {
        if clause.starts_with(['!', '(']) || clause.contains("&&") {
            return None;
        }
        let ending = ENDINGS
            .iter()
            .find_map(|(ending, demand)| Some(format!("{} {demand}", clause.strip_suffix(ending)?)));
        ending.or_else(|| {
            COMPARISONS.iter().find_map(|(operator, demand)| {
                clause.split_once(operator).map(|(left, right)| format!("{left} {demand} {right}"))
            })
        })
    };
    let demands: Option<Vec<String>> = condition.split(" || ").map(demand).collect();
    demands.map_or_else(|| format!("Not allowed when {condition}"), |demands| demands.join(", and "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_condition_becomes_a_demand() {
        assert_eq!(
            against("name == null || name.isEmpty()"),
            "name must not be null, and name must not be empty"
        );
        assert_eq!(against("amount > balance"), "amount must be at most balance");
        assert_eq!(against("!open"), "Not allowed when !open");
    }
}
