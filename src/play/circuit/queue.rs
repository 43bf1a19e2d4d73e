//! A queue that can be added to without a branch.
//!
//! Whether a gate comes on, and how many outputs it has, cannot be predicted, and a wrong guess costs a processor
//! more than all the rest of a closure's work on that gate. So these write first, and then count what is to stay.

use crate::play::lists::Lists;

/// A list of at most this many entries is copied in one stroke.
const STRIDE: usize = 8;

/// Entries stay in it after they are taken.
#[derive(Clone)]
pub(super) struct Queue<T> {
    entries: Box<[T]>,
    taken: usize,
    len: usize,
}

impl<T: Copy> Queue<T> {
    pub fn new(capacity: usize, blank: T) -> Self {
        Self { entries: vec![blank; capacity + STRIDE].into(), taken: 0, len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn all(&self) -> &[T] {
        &self.entries[..self.len]
    }

    pub fn taken(&self) -> &[T] {
        &self.entries[..self.taken]
    }

    pub fn waiting(&self) -> &[T] {
        &self.entries[self.taken..self.len]
    }

    #[inline(always)]
    pub fn take(&mut self) -> Option<T> {
        (self.taken < self.len).then(|| {
            self.taken += 1;
            self.entries[self.taken - 1]
        })
    }

    /// Keeps the first `len` entries, as taken.
    pub fn rewind(&mut self, len: usize) {
        (self.taken, self.len) = (len, len);
    }

    #[inline(always)]
    pub fn push_if(&mut self, is_wanted: bool, entry: T) {
        self.entries[self.len] = entry;
        self.len += usize::from(is_wanted);
    }

    #[inline(always)]
    pub fn extend_if(&mut self, is_wanted: bool, lists: &Lists<T>, list: usize) {
        let (onward, count) = lists.onward(list);
        let (room, count) =
            (&mut self.entries[self.len..], std::hint::select_unpredictable(is_wanted, count, 0));
        match (room.first_chunk_mut::<STRIDE>(), onward.first_chunk()) {
            (Some(room), Some(stride)) if count <= STRIDE => *room = *stride,
            _ => room[..count].copy_from_slice(&onward[..count]),
        }
        self.len += count;
    }
}
