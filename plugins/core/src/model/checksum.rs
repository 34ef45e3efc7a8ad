//! A hash that is the same on every platform and in every run.

use std::{fmt, hash::Hasher};

use postcard::ser_flavors::Flavor;
use serde::Serialize;

/// Stands for a state. Two states with different checksums differ, and two with the same one almost
/// surely do not. It is no defense against a cheat.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Checksum(pub u64);

impl Checksum {
    /// Counts in one of several parts whose order does not matter.
    pub fn add(&mut self, part: Self) {
        self.0 = self.0.wrapping_add(part.0);
    }

    /// Undoes [`add`](Self::add).
    pub fn subtract(&mut self, part: Self) {
        self.0 = self.0.wrapping_sub(part.0);
    }
}

impl fmt::Display for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

/// Works out a [`Checksum`].
///
/// As a [`Hasher`], it gives a `usize` the same width everywhere. `Hash` passes a whole slice of
/// them on as bytes, though, so write those one by one, or use [`write_serde`](Self::write_serde).
#[derive(Debug, Default, Clone)]
pub struct Checksummer {
    state: u64,
    words: u64,
}

impl Checksummer {
    /// The checksum of what has been written.
    pub fn checksum(&self) -> Checksum {
        // The finalizer of SplitMix64, so that sums of checksums do not cancel out.
        let mut bits = self.state ^ self.words.wrapping_mul(ODD);
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        Checksum(bits ^ (bits >> 31))
    }

    /// Whether nothing has been written.
    pub fn is_empty(&self) -> bool {
        self.words == 0
    }

    /// Writes the bits of a number. Every NaN is the same, as processors differ in theirs.
    #[inline]
    pub fn write_float(&mut self, number: impl Into<f64>) {
        let number = number.into();
        self.write_u64(if number.is_nan() {
            u64::MAX
        } else {
            number.to_bits()
        });
    }

    /// Writes all that `value` serializes, which must have no `HashMap` and no `Entity`.
    ///
    /// # Panics
    ///
    /// If it cannot be serialized, or has a sequence that does not know its length.
    pub fn write_serde(&mut self, value: &(impl Serialize + ?Sized)) {
        self.try_write_serde(value)
            .expect("a value in a checksum should serialize");
    }

    pub(crate) fn try_write_serde(
        &mut self,
        value: &(impl Serialize + ?Sized),
    ) -> postcard::Result<()> {
        postcard::serialize_with_flavor(value, Output(self))
    }
}

/// 2⁶⁴ divided by the golden ratio.
const ODD: u64 = 0x9e37_79b9_7f4a_7c15;

impl Hasher for Checksummer {
    fn finish(&self) -> u64 {
        self.checksum().0
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        for &word in words {
            self.write_u64(u64::from_le_bytes(word));
        }
        // The leading bit tells how long the rest is.
        self.write_u64(rest.iter().fold(1, |word, &it| word << 8 | u64::from(it)));
    }

    #[inline]
    fn write_u64(&mut self, word: u64) {
        self.state = (self.state.rotate_left(27) ^ word).wrapping_mul(ODD);
        self.words += 1;
    }

    #[inline]
    fn write_u8(&mut self, word: u8) {
        self.write_u64(word.into());
    }

    #[inline]
    fn write_u16(&mut self, word: u16) {
        self.write_u64(word.into());
    }

    #[inline]
    fn write_u32(&mut self, word: u32) {
        self.write_u64(word.into());
    }

    #[inline]
    fn write_u128(&mut self, words: u128) {
        self.write_u64(words as u64);
        self.write_u64((words >> 64) as u64);
    }

    #[inline]
    fn write_usize(&mut self, word: usize) {
        self.write_u64(word as u64);
    }

    #[inline]
    fn write_isize(&mut self, word: isize) {
        self.write_i64(word as i64);
    }
}

struct Output<'a>(&'a mut Checksummer);

impl Flavor for Output<'_> {
    type Output = ();

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.write_u8(byte);
        Ok(())
    }

    #[inline]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        self.0.write(bytes);
        Ok(())
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::{collections::HashSet, hash::Hash};

    use super::*;

    fn of(write: impl FnOnce(&mut Checksummer)) -> u64 {
        let mut sum = Checksummer::default();
        write(&mut sum);
        sum.finish()
    }

    #[test]
    fn width_of_a_pointer_makes_no_difference() {
        assert_eq!(of(|sum| 7_usize.hash(sum)), of(|sum| 7_u64.hash(sum)));
        assert_eq!(of(|sum| (-7_isize).hash(sum)), of(|sum| (-7_i64).hash(sum)));
        assert_eq!(
            of(|sum| sum.write_serde(&[300_usize])),
            of(|sum| sum.write_serde(&[300_u32]))
        );
    }

    #[test]
    fn runs_of_zeros_differ() {
        let bytes = (0..40).map(|len| of(|sum| sum.write(&vec![0; len])));
        assert_eq!(bytes.collect::<HashSet<_>>().len(), 40);
        let words = (0..40).map(|len| of(|sum| (0..len).for_each(|_| sum.write_u64(0))));
        assert_eq!(words.collect::<HashSet<_>>().len(), 40);
    }

    #[test]
    fn every_nan_is_one_but_zeros_are_two() {
        let float = |number: f32| of(|sum| sum.write_float(number));
        assert_eq!(float(f32::NAN), float(-f32::NAN));
        assert_ne!(float(0.0), float(-0.0));
    }
}
