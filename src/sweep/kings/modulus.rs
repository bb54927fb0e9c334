//! Big counts as a few residues, put together by the Chinese remainder theorem.

use num_bigint::BigUint;

use crate::number::Count;

/// Coprime exponents give coprime moduli. Together they hold 244 bits, and C(32², 32) has 203.
const EXPONENTS: [u32; 4] = [63, 62, 61, 59];

/// The modulus 2^exponent − 1, under which an addition takes no branch and no division.
#[derive(Clone, Copy)]
pub struct Modulus {
    exponent: u32,
}

impl Modulus {
    /// Moduli whose product exceeds the ways to choose `kings` of `cells`, which no count can pass.
    pub fn enough_to_choose(cells: usize, kings: usize) -> Vec<Self> {
        let choose_next = |ways: BigUint, chosen: usize| ways * cells.saturating_sub(chosen) / (chosen + 1);
        let mut bound = (0..kings).fold(BigUint::from(1u8), choose_next);
        let mut moduli = Vec::new();
        while bound.bits() > 0 {
            let modulus = Self { exponent: EXPONENTS[moduli.len()] };
            bound /= modulus.value();
            moduli.push(modulus);
        }
        moduli
    }

    #[inline]
    fn value(self) -> u64 {
        (1 << self.exponent) - 1
    }

    /// The sum of two residues. Each of the three may be the modulus itself, which stands for 0.
    #[inline]
    pub fn add(self, one: u64, other: u64) -> u64 {
        let sum = one.wrapping_add(other);
        (sum & self.value()).wrapping_add(sum >> self.exponent)
    }

    /// The sum of the products of pairs of residues.
    pub fn dot(self, pairs: impl Iterator<Item = (u64, u64)>) -> u64 {
        let value = u128::from(self.value());
        let shrunk = |product: u128| (product & value) + (product >> self.exponent);
        (pairs.map(|(one, other)| shrunk(u128::from(one) * u128::from(other))).sum::<u128>() % value) as u64
    }
}

/// The least number with these residues.
pub fn combine(moduli: &[Modulus], residues: impl IntoIterator<Item = u64>) -> Count {
    let (mut number, mut product) = (BigUint::default(), BigUint::from(1u8));
    for (modulus, residue) in moduli.iter().zip(residues) {
        let modulus = BigUint::from(modulus.value());
        let inverse = product.modinv(&modulus).expect("the moduli are coprime");
        let missing = &modulus + residue - &number % &modulus;
        number += missing * inverse % &modulus * &product;
        product *= modulus;
    }
    Count(number)
}
