//! Whether a value at the site can play the part of one in a pair. javac has the last word.

use aprd_syntax::simple_name;

use crate::corpus::jdk_class;

/// Types that stand in for each other, in groups that nearly do.
const FAMILIES: [&[&str]; 7] = [
    &["int long short byte Integer Long Short Byte", "double float Double Float", "char Character"],
    &["boolean Boolean"],
    &["String CharSequence", "StringBuilder StringBuffer"],
    &[
        "List ArrayList LinkedList Collection Iterable",
        "Set HashSet LinkedHashSet TreeSet SortedSet NavigableSet EnumSet",
        "Deque ArrayDeque Queue PriorityQueue Stack",
    ],
    &["Map HashMap LinkedHashMap ConcurrentHashMap ConcurrentMap EnumMap TreeMap SortedMap NavigableMap"],
    &["LocalDate", "LocalDateTime", "LocalTime", "Instant", "ZonedDateTime OffsetDateTime", "YearMonth"],
    &["Stream", "IntStream LongStream DoubleStream"],
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Unlike,
    Near,
    Same,
}

/// `own` is a simple name from a pair, and `site` a type as javac writes it.
pub(super) fn fit(own: &str, site: &str) -> Fit {
    let erased = site.rsplit("extends ").next().filter(|_| site.starts_with(['c', '?'])).unwrap_or(site);
    let erased = if erased.starts_with("java.") || !site.contains('<') { erased } else { site };
    let name = simple_name(erased.split('<').next().unwrap_or_default());
    let place = |name: &str| {
        let within = |groups: &[&str]| groups.iter().position(|group| group.split(' ').any(|it| it == name));
        FAMILIES.iter().enumerate().find_map(|(family, groups)| Some((family, within(groups)?)))
    };
    match (place(own), place(name)) {
        _ if own.ends_with("[]") != site.ends_with("[]") => Fit::Unlike,
        _ if own == name => Fit::Same,
        _ if own.ends_with("[]") => Fit::Near,
        (Some(own), Some(site)) if own == site => Fit::Same,
        (Some(own), Some(site)) if own.0 == site.0 => Fit::Near,
        (None, None) if jdk_class(own).is_none() && !erased.starts_with("java.") => Fit::Same,
        _ if own == "Object" && is_object(site) => Fit::Near,
        _ => Fit::Unlike,
    }
}

pub(super) fn is_object(site: &str) -> bool {
    site.contains(|it: char| it.is_uppercase() || it == '[')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_type_fits_its_kin_and_one_of_the_pairs_fits_one_of_the_projects() {
        for (own, site, wanted) in [
            ("int", "java.lang.Long", Fit::Same),
            ("List", "java.util.Set<java.util.List<p.A>>", Fit::Near),
            ("Order", "shop.Cart.Line", Fit::Same),
            ("BigDecimal", "shop.Money", Fit::Unlike),
            ("String", "java.lang.String[]", Fit::Unlike),
            ("Stream", "java.util.List<java.util.stream.Stream<A>>", Fit::Unlike),
        ] {
            assert_eq!(fit(own, site), wanted, "{own} and {site}");
        }
    }
}
