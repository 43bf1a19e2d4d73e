//! Many short lists in two flat arrays.

#[derive(Clone, Debug)]
pub(crate) struct Lists<T> {
    starts: Vec<u32>,
    entries: Vec<T>,
}

impl<T: Copy> Lists<T> {
    /// `len` lists, each with the entries paired with its index, in the order given.
    pub fn group(len: usize, pairs: impl IntoIterator<Item = (usize, T)>) -> Self {
        let pairs: Vec<(usize, T)> = pairs.into_iter().collect();
        let mut starts = vec![0; len + 1];
        for &(list, _) in &pairs {
            starts[list] += 1;
        }
        for list in 0..len {
            starts[list + 1] += starts[list];
        }
        let mut entries: Vec<T> = pairs.iter().map(|&(_, entry)| entry).collect();
        for &(list, entry) in pairs.iter().rev() {
            starts[list] -= 1;
            entries[starts[list] as usize] = entry;
        }
        Self { starts, entries }
    }

    #[inline]
    pub fn get(&self, list: usize) -> &[T] {
        &self.entries[self.starts[list] as usize..self.starts[list + 1] as usize]
    }
}
