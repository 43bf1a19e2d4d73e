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

    /// The lists in turn.
    pub fn of(lists: impl ExactSizeIterator<Item: IntoIterator<Item = T>>) -> Self {
        let (mut starts, mut entries) =
            (Vec::with_capacity(lists.len() + 1), Vec::with_capacity(lists.len()));
        starts.push(0);
        for list in lists {
            list.into_iter().for_each(|entry| entries.push(entry));
            starts.push(entries.len() as u32);
        }
        Self { starts, entries }
    }

    #[inline]
    pub fn get(&self, list: usize) -> &[T] {
        &self.entries[self.starts[list] as usize..self.starts[list + 1] as usize]
    }

    /// The entries from the first of this list on, and how many of them are its own.
    #[inline]
    pub fn onward(&self, list: usize) -> (&[T], usize) {
        let (end, start) = (self.starts[list + 1], self.starts[list]);
        (&self.entries[start as usize..], (end - start) as usize)
    }

    /// How many entries all lists have together.
    pub fn total(&self) -> usize {
        self.entries.len()
    }
}

/// Many stacks, linked through one array.
pub(crate) struct Stacks<T> {
    tops: Vec<Cursor>,
    /// Each with the one below it.
    entries: Vec<(T, Cursor)>,
}

/// A position in one of [`Stacks`].
#[derive(Clone, Copy)]
pub(crate) struct Cursor(u32);

impl<T: Copy> Stacks<T> {
    pub fn new(len: usize, capacity: usize) -> Self {
        Self { tops: vec![Cursor(u32::MAX); len], entries: Vec::with_capacity(capacity) }
    }

    #[inline]
    pub fn push(&mut self, stack: usize, entry: T) {
        let below = std::mem::replace(&mut self.tops[stack], Cursor(self.entries.len() as u32));
        self.entries.push((entry, below));
    }

    #[inline]
    pub fn pop(&mut self, stack: usize) -> Option<T> {
        let mut top = self.cursor(stack);
        let entry = self.next(&mut top);
        self.tops[stack] = top;
        entry
    }

    /// Points at the top.
    #[inline]
    pub fn cursor(&self, stack: usize) -> Cursor {
        self.tops[stack]
    }

    /// Reads an entry, and moves the cursor down.
    #[inline]
    pub fn next(&self, cursor: &mut Cursor) -> Option<T> {
        let &(entry, below) = self.entries.get(cursor.0 as usize)?;
        *cursor = below;
        Some(entry)
    }
}
