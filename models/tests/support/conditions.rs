//! A site in some Java code, and a typed grammar of the conditions that are legal there.

use aprd_models::Grammar;

pub const CODE: &str = r#"package shop;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** The items that a customer is about to buy. */
public class Cart {
    private final List<Item> items = new ArrayList<>();
    private String couponCode;
    private int maxQuantity = 99;

    public void add(Item item, int quantity) {
        if (item == null) {
            throw new IllegalArgumentException("item must not be null");
        }
        if (quantity < 1 || quantity > maxQuantity) {
            throw new IllegalArgumentException("bad quantity: " + quantity);
        }
        for (int i = 0; i < quantity; i++) {
            items.add(item);
        }
    }

    public BigDecimal total() {
        BigDecimal sum = BigDecimal.ZERO;
        for (Item item : items) {
            sum = sum.add(item.price());
        }
        return sum;
    }

    /** Returns the item at the given index, or null if there is none. */
    public Item find(int index, String name) {
        if"#;

pub struct Conditions;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Type {
    Boolean,
    Int,
    List,
    Text,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Place {
    Opening,
    Clause,
    Negated,
    Left(Type),
    RightInt,
    Argument,
}

impl Grammar for Conditions {
    type State = Place;

    fn start(&self) -> Place {
        Place::Opening
    }

    fn moves(&self, place: &Place) -> Vec<(String, Option<Place>)> {
        use {Place::*, Type::*};
        let done = Some(Left(Boolean));
        let groups: &[(&[&str], Option<Place>)] = match place {
            Opening => &[(&[" ("], Some(Clause))],
            Clause => &[
                (&["!"], Some(Negated)),
                (&["index", "maxQuantity", "total().signum()"], Some(Left(Int))),
                (&["items", "this.items"], Some(Left(List))),
                (&["name", "couponCode"], Some(Left(Text))),
            ],
            Negated => &[(&["items.isEmpty()", "name.isEmpty()", "couponCode.isEmpty()"], done)],
            Left(Boolean) => &[(&[") {"], None), (&[" && ", " || "], Some(Clause))],
            Left(Int) => &[(&[" == ", " != ", " < ", " <= ", " > ", " >= "], Some(RightInt))],
            Left(List) => &[(&[".size()"], Some(Left(Int))), (&[".isEmpty()", " == null", " != null"], done)],
            Left(Text) => &[
                (&[".length()"], Some(Left(Int))),
                (&[".trim()", ".toLowerCase()"], Some(Left(Text))),
                (&[".equals(", ".startsWith(", ".contains("], Some(Argument)),
                (&[".isEmpty()", " == null", " != null"], done),
            ],
            RightInt => {
                &[(&["0", "1", "-1", "index", "maxQuantity", "items.size()", "items.size() - 1"], done)]
            }
            Argument => &[(&["name)", "couponCode)", "\"\")", "\"café\")"], done)],
        };
        groups.iter().flat_map(|(pieces, next)| pieces.iter().map(|&piece| (piece.into(), *next))).collect()
    }
}

impl Conditions {
    /// Distinct conditions of one clause.
    pub fn sample(count: usize, seed: u64) -> Vec<String> {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut texts = Vec::new();
        while texts.len() < count {
            let (mut text, mut place) = (String::new(), Some(Self.start()));
            while let Some((piece, next)) = place.and_then(|place| random.choice(Self.moves(&place))) {
                text.push_str(&piece);
                place = next;
            }
            if !text.contains("&&") && !text.contains("||") && !texts.contains(&text) {
                texts.push(text);
            }
        }
        texts
    }
}
