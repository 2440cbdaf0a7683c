use std::sync::Arc;

use aprd_api::Invocation;
use aprd_host::Redactor;
use aprd_syntax::{SourceFile, tokenize};

use super::members::members;
use super::merge::{Shown, merge};
use super::{prompt, reply};

const CART: &str = "package shop;

import java.util.List;

public final class Cart implements Priced {
  private final List<Integer> prices;

  /** In cents. */
  @Override
  public int total(int discount) {
    int sum = 0;
    for (int price : prices) {
      sum += price; // Gross.
    }

    return sum - discount;
  }

  int count() {
    return prices.size();
  }
}
";
const TAX: &str = "package shop;\n\nclass Tax {\n  static int on(int sum) {\n    return sum / 5;\n  }\n}\n";
const OLD: &str = "    return sum - discount;\n";
const NEW: &str = "    if (sum < discount) {\n      return 0;\n    }\n    return sum - discount;\n";
/// As a model would write it: further indented, without the annotation, and with comments of its own.
const TOTAL: &str = "public int total(int discount) {
    int sum = 0;
    // Add them up
    for (int price : prices) { sum += price; }

    if (sum < discount) {
        return 0;
    }
    return sum - discount;
}";

fn file(name: &str, text: &str) -> Arc<SourceFile> {
    Arc::new(SourceFile::new(format!("src/{name}.java"), text.as_bytes(), None))
}

fn showing_total(cart: &str) -> Vec<Shown> {
    let cart = file("Cart", cart);
    let span = members(&cart).iter().find(|it| it.signature.name == "total").unwrap().node.byte_range();
    vec![(cart, span)]
}

/// The text of each file that the reply changes.
fn merged_into(cart: &str, reply: &str) -> Result<Vec<String>, String> {
    let pieces = reply::pieces(&reply::without_reasoning(reply));
    let edits = merge(&pieces, &showing_total(cart), &|class| (class == "Tax").then(|| file("Tax", TAX)))?;
    Ok(edits.iter().map(|edit| edit.text()).collect())
}

fn merged(reply: &str) -> Vec<String> {
    merged_into(CART, reply).unwrap()
}

fn java(code: &str) -> String {
    format!("```java\n{code}\n```\n")
}

fn forms_of_the_fix() -> Vec<String> {
    let old = &CART[CART.find("  @Override").unwrap()..CART.find("\n\n  int count").unwrap()];
    let test = "@Test\nvoid isFree() {\n    assertEquals(0, cart.total(9));\n}";
    let replacement = format!("<<<<<<< SEARCH\n{OLD}=======\n{NEW}>>>>>>> REPLACE");
    vec![
        TOTAL.to_owned(),
        format!("The bug is in:\n{}Here is the fix:\n{}It was:\n{}", java("int sum = 0;"), java(TOTAL), java(old)),
        format!("<think>Perhaps\n{}</think>\n1. Edit it:\n\n   {}", java("int count() { return 1; }"), java(TOTAL).replace('\n', "\n   ")),
        format!("```\n{TOTAL}").replace('\n', "\r\n"),
        java(&CART.replace(OLD, NEW)),
        java(&format!("class Cart {{\n// ... fields\n{TOTAL}\nint count() {{ ... }}\nint count();\nint count() {{ /* same */ }}\n}}")),
        java(&format!("public class Main {{\n{TOTAL}\npublic static void main(String[] a) {{ total(1); }}\n}}")),
        java(TOTAL) + &java(test) + &java(&format!("class CartTest {{\nprivate int[] prices;\n{test}\n}}")),
        replacement.clone(),
        format!("src/Cart.java\n{}", java(&replacement)),
        "```diff\n--- a/src/Cart.java\n+++ b/src/Cart.java\n@@ -1,9 +1,2 @@\n     }\n\n+    if (sum < discount) {\n+      return 0;\n+    }\n     return sum - discount;\n```".into(),
    ]
}

#[test]
fn every_form_of_reply_gives_the_same_smallest_diff() {
    for reply in forms_of_the_fix() {
        assert_eq!(merged(&reply), [CART.replace(OLD, NEW)], "{reply}");
    }
}

#[test]
fn the_diff_has_the_files_indentation_and_line_ends() {
    let styles: [fn(&str) -> String; 3] = [
        |text| text.replace("  ", "\t"),
        |text| text.replace("  ", "    "),
        |text| text.replace('\n', "\r\n"),
    ];
    for style in styles {
        assert_eq!(merged_into(&style(CART), &java(TOTAL)).unwrap(), [style(&CART.replace(OLD, NEW))]);
    }
}

#[test]
fn helpers_fields_and_imports_are_added_if_they_are_used() {
    let total = TOTAL.replace("return 0;", "return least(Set.of(sum));");
    let helper =
        "/** Why. */\nprivate int least(Set<Integer> all) {\n    return new Floor().of(all) + LEAST;\n}";
    let unused = "private int other() {\n    return 1;\n}";
    let reply = java(&format!(
        "import shop.math.Floor;\nimport shop.Unused;\nprivate static final int LEAST = 1;\n{unused}\n{total}\n{helper}"
    ));
    let wanted = CART
        .replace(OLD, &NEW.replace("return 0;", "return least(Set.of(sum));"))
        .replace("List;\n", "List;\nimport java.util.Set;\nimport shop.math.Floor;\n")
        .replace("prices;\n", "prices;\n  private static final int LEAST = 1;\n")
        .replace("  int count", "  /** Why. */\n  private int least(Set<Integer> all) {\n    return new Floor().of(all) + LEAST;\n  }\n\n  int count");
    assert_eq!(merged(&reply), [wanted]);
}

#[test]
fn a_reply_can_edit_a_class_that_was_not_shown_and_change_a_signature() {
    let reply = java(&TOTAL.replace("int discount", "long discount"))
        + &java("class Tax {\n    static int on(int sum) { return sum / 4; }\n}");
    let cart = CART.replace(OLD, NEW).replace("int discount", "long discount");
    assert_eq!(merged(&reply), [cart, TAX.replace('5', "4")]);
}

#[test]
fn a_reply_that_cannot_be_used_is_told_why() {
    let replacing = |old| format!("<<<<<<< SEARCH\n{old}\n=======\nx\n>>>>>>> REPLACE");
    for (reply, complaint) in [
        ("I cannot help with that.".to_owned(), "changes none"),
        (java(CART), "changes none"),
        (java(&CART.replace("// Gross.", "// Fixed.")), "changes none"),
        (replacing("return nothing;"), "not found"),
        (replacing("sum"), "more than once"),
    ] {
        assert!(merged_into(CART, &reply).unwrap_err().contains(complaint), "{reply}");
    }
}

#[test]
fn a_secret_that_the_prompt_hid_is_back_in_the_patch() {
    let mut invocation = Invocation::default();
    invocation.environment.0.insert("SHOP_TOKEN".into(), "hunter2hunter2".into());
    let (redactor, cart) =
        (Redactor::of(&invocation), CART.replace("int sum = 0", "int sum = fee(\"hunter2hunter2\")"));
    let reply = java(&TOTAL.replace("int sum = 0", "long sum = fee(\"${SHOP_TOKEN}\")"));
    let merged = merged_into(&cart, &prompt::restored(&reply, &showing_total(&cart), &redactor)).unwrap();
    assert_eq!(merged, [cart.replace(OLD, NEW).replace("int sum", "long sum")]);
}

#[test]
fn no_mangled_reply_panics_or_costs_a_member_that_it_does_not_name() {
    let (mut random, forms, mut merged) = (fastrand::Rng::with_seed(3), forms_of_the_fix(), 0);
    let untouched = tokenize("private final List<Integer> prices;").join(" ");
    for _ in 0..600 {
        let mut letters: Vec<char> = random.choice(&forms).unwrap().chars().collect();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..letters.len());
            let end = (at + random.usize(..12)).min(letters.len() - 1);
            letters.splice(at..end, random.choice(['é', '{', '}', '"', '\n', '\t', '`', ';']));
        }
        let reply: String = letters.into_iter().collect();
        if let Ok(texts) = merged_into(CART, &reply) {
            assert!(
                reply.contains("prices;") || tokenize(&texts[0]).join(" ").contains(&untouched),
                "{reply}"
            );
            merged += 1;
        }
    }
    assert!(merged > 300);
}
