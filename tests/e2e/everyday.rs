//! The everyday fixes, and slips that are mended inside the new code, with the default settings.

use aprd_api::{FirstDifference, Repair};

use crate::support::{Project, Tool, User, source_of};

const IMPORTS: &str =
    "import java.math.*;\nimport java.util.*;\nimport java.util.regex.*;\nimport java.util.stream.*;\n";

/// `right` has its `slip`, as an edit of `before` if there is one. Returns the repair, whose first patch has to undo it.
fn mends(
    project: &Project,
    before: Option<&str>,
    right: &str,
    (correct, wrong): (&str, &str),
    checks: &[&str],
) -> Repair {
    let write = |members: &str| {
        project.write(source_of("Shop"), format!("package app;\n{IMPORTS}\nclass Shop {{\n{members}\n}}\n"))
    };
    write(right);
    let (wanted, broken) = (project.read(&source_of("Shop")), right.replace(correct, wrong));
    let tests = checks
        .iter()
        .enumerate()
        .map(|(number, check)| format!("@Test void case{number}() {{ {check}; }}\n"));
    let tests = tests.collect::<String>().replace("List.", "java.util.List.");
    project.write_tests("ShopTest", &tests.replace("BigDecimal", "java.math.BigDecimal"));
    write(before.unwrap_or(&broken));
    project.start_here();
    write(&broken);

    let repair: Repair = project.aprd("repair --since HEAD --confirm 0 --budget 30 --json").finish().json();

    assert_eq!(repair.patches.first().map(|patch| project.patched(patch)), Some(wanted), "{repair:#?}");
    repair
}

#[test]
fn a_slip_in_a_new_helper_is_mended_there_and_not_at_one_of_its_callers() {
    let user = User::new();
    let project = Project::blank(&user, Tool::Maven);
    let callers = "  static BigDecimal tip(String bill) {\n    return §;\n  }\n  static BigDecimal fee(String bill) {\n    return ¶;\n  }";
    let [tip, fee] =
        ["0.15", "0.02"].map(|share| format!("new BigDecimal(bill).multiply(new BigDecimal(\"{share}\"))"));
    let calling =
        |form: &str| callers.replace('§', &form.replace('@', &tip)).replace('¶', &form.replace('@', &fee));
    let helper = "\n  static BigDecimal inCents(BigDecimal sum) {\n    return sum.setScale(2, RoundingMode.HALF_UP);\n  }";

    let repair = mends(
        &project,
        Some(&calling("@.setScale(2, RoundingMode.HALF_UP)")),
        &(calling("inCents(@)") + helper),
        ("HALF_UP", "HALF_DOWN"),
        &[
            r#"assertEquals("0.23", Shop.tip("1.5").toString())"#,
            r#"assertEquals("2.00", Shop.fee("100").toString())"#,
        ],
    );

    let FirstDifference { line, value, was, .. } =
        repair.breaking_changes[0].first_difference.clone().unwrap();
    assert_eq!((line, value.as_str(), was.as_deref()), (repair.patches[0].line, "0.22", Some("0.23")));
}

#[test]
#[ignore = "tests/run --full"]
fn what_a_rewrite_lost_comes_back_from_the_deleted_code_and_the_rewrite_stays() {
    let user = User::new();
    let project = Project::blank(&user, Tool::Maven);
    project.aprd("start").succeeds();
    mends(
        &project,
        Some(
            "  static List<String> tags(List<String> all) {\n    List<String> found = new ArrayList<>(all);\n    found.removeIf(String::isEmpty);\n    found.sort(Comparator.comparing(String::length));\n    return found;\n  }",
        ),
        "  static List<String> tags(List<String> all) {\n    return all.stream()\n        .filter(tag -> !tag.isEmpty())\n        .sorted(Comparator.comparing(String::length))\n        .collect(Collectors.toList());\n  }",
        ("\n        .sorted(Comparator.comparing(String::length))", ""),
        &[r#"assertEquals(List.of("z", "bb", "ccc"), Shop.tags(List.of("ccc", "", "z", "bb")))"#],
    );
    mends(
        &project,
        Some(
            "  static Map<Integer, String> bySize(List<String> all) {\n    Map<Integer, String> found = new HashMap<>();\n    for (String word : all) {\n      found.merge(word.length(), word, String::concat);\n    }\n    return found;\n  }",
        ),
        "  static Map<Integer, String> bySize(List<String> all) {\n    return all.stream().collect(Collectors.toMap(String::length, word -> word, String::concat));\n  }",
        (", String::concat", ""),
        &[r#"assertEquals("{1=ac, 2=bb}", Shop.bySize(List.of("a", "bb", "c")).toString())"#],
    );
}

#[test]
#[ignore = "tests/run --full"]
fn two_edits_that_only_work_together_are_one_patch() {
    let user = User::new();
    let project = Project::blank(&user, Tool::Maven);
    let fare = |members: &str| format!("  static int fare(int age, int zones) {{\n{members}\n  }}");
    let (right, wrong) = (
        "    boolean isChild = age <= 12;\n    int full = 2 + zones;\n    return isChild ? full / 2 : full;",
        "    boolean isChild = age < 12;\n    int full = 2 * zones;\n    return isChild ? full / 2 : full;",
    );
    mends(
        &project,
        Some(&fare("    return age > 12 ? 2 + zones : (2 + zones) / 2;")),
        &fare(right),
        (right, wrong),
        &[
            "assertEquals(7, Shop.fare(13, 5));\n assertEquals(5, Shop.fare(12, 8));\n assertEquals(3, Shop.fare(40, 1))",
            "assertEquals(2, Shop.fare(3, 2))",
        ],
    );
}

#[test]
#[ignore = "tests/run --full"]
fn misuse_of_the_jdk_and_gaps_in_the_structure_are_mended() {
    let user = User::new();
    let project = Project::blank(&user, Tool::Maven);
    project.aprd("start").succeeds();
    let cases: [(&str, (&str, &str), &[&str]); 8] = [
        // The compiler makes up a `new` for each constant, which `valueOf` could stand in for.
        (
            "  enum Size {\n    SMALL(\"s\"),\n    LARGE(\"l\");\n    final String mark;\n    Size(String mark) {\n      this.mark = mark;\n    }\n  }\n  static String label(Size size) {\n    return size.mark.toUpperCase();\n  }",
            ("toUpperCase", "toLowerCase"),
            &[r#"assertEquals("L", Shop.label(Shop.Size.LARGE))"#],
        ),
        (
            "  static List<Integer> open(List<Integer> sums) {\n    Iterator<Integer> all = sums.iterator();\n    while (all.hasNext()) {\n      Integer sum = all.next();\n      if (sum == 0) {\n        all.remove();\n      }\n    }\n    return sums;\n  }",
            ("all.remove()", "sums.remove(sum)"),
            &["assertEquals(List.of(4, 7), Shop.open(new java.util.ArrayList<>(List.of(0, 4, 7))))"],
        ),
        (
            "  static String clock(int hour, int minute) {\n    return String.format(\"%d:%02d\", hour, minute);\n  }",
            ("%02d", "%d"),
            &[r#"assertEquals("9:05", Shop.clock(9, 5))"#, r#"assertEquals("11:30", Shop.clock(11, 30))"#],
        ),
        (
            "  static BigDecimal due(BigDecimal price, BigDecimal voucher, BigDecimal rate) {\n    return price.subtract(voucher).multiply(rate);\n  }",
            (".subtract(voucher)", ""),
            &[
                "assertEquals(27, Shop.due(BigDecimal.TEN, BigDecimal.ONE, new BigDecimal(3)).intValue())",
                "assertEquals(20, Shop.due(BigDecimal.TEN, BigDecimal.ZERO, new BigDecimal(2)).intValue())",
            ],
        ),
        (
            "  enum Size { S, M, L, XL }\n  static int postage(Size size) {\n    switch (size) {\n      case L:\n      case XL:\n        return 7;\n      default:\n        return 4;\n    }\n  }",
            ("      case XL:\n", ""),
            &[
                "assertEquals(4, Shop.postage(Shop.Size.S))",
                "assertEquals(7, Shop.postage(Shop.Size.L))",
                "assertEquals(7, Shop.postage(Shop.Size.XL))",
            ],
        ),
        (
            "  static boolean matches(String name, String typed) {\n    return name != null && typed != null && name.trim().startsWith(typed.trim());\n  }",
            ("name != null && typed != null && ", ""),
            &[
                r#"assertTrue(Shop.matches("tea", "t"))"#,
                r#"assertFalse(Shop.matches(null, "t"))"#,
                r#"assertFalse(Shop.matches("tea", null))"#,
            ],
        ),
        (
            "  final int number;\n  Shop(int number) {\n    this.number = number;\n  }\n  @Override\n  public boolean equals(Object other) {\n    return other instanceof Shop && ((Shop) other).number == number;\n  }\n\n  @Override\n  public int hashCode() {\n    return Objects.hash(number);\n  }",
            ("\n\n  @Override\n  public int hashCode() {\n    return Objects.hash(number);\n  }", ""),
            &["assertEquals(1, new java.util.HashSet<>(List.of(new Shop(3), new Shop(3))).size())"],
        ),
        (
            "  interface Rate { int of(int net); }\n  static class Flat implements Rate {\n    public int of(int amount) {\n      return Math.max(0, amount - 5);\n    }\n  }\n  static class Half implements Rate {\n    public int of(int net) {\n      return Math.max(0, net / 2 - 1);\n    }\n  }",
            ("Math.max(0, net / 2 - 1)", "net / 2 - 1"),
            &[
                "assertEquals(4, new Shop.Half().of(10))",
                "assertEquals(0, new Shop.Half().of(1))",
                "assertEquals(0, new Shop.Half().of(-8))",
            ],
        ),
    ];
    for (right, slip, checks) in cases {
        mends(&project, None, right, slip, checks);
    }
}
