//! A set of rows.

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Bits(pub Vec<u64>);

impl Bits {
    pub fn from_fn(length: usize, member: impl Fn(usize) -> bool) -> Self {
        let mut tokens = vec![0; length.div_ceil(64)];
        (0..length).filter(|row| member(*row)).for_each(|row| tokens[row / 64] |= 1 << (row % 64));
        Self(tokens)
    }

    pub fn zip(&self, other: &Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(a, b)| combine(*a, *b)).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|token| *token == 0)
    }

    pub fn count_shared(&self, other: &Self) -> u32 {
        self.0.iter().zip(&other.0).map(|(a, b)| (a & b).count_ones()).sum()
    }

    pub fn intersects(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(a, b)| a & b != 0)
    }
}
