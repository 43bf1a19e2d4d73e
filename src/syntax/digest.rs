//! The hash behind fingerprints and text seeds.

/// 64-bit FNV-1a, which is the same on every platform and in every release.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Digest(pub u64);

impl Default for Digest {
    fn default() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }
}

impl Digest {
    /// The hash of what this has taken in, followed by `bytes`.
    pub fn then(self, bytes: &[u8]) -> Self {
        Self(bytes.iter().fold(self.0, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)))
    }

    /// Adds `bytes` and a separator that UTF-8 never holds.
    pub fn add(&mut self, bytes: &[u8]) {
        *self = self.then(bytes).then(&[0xff]);
    }
}
