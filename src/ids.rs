//! Typed indices: the macro that declares them, and those of the tables of a [`World`](crate::World).

macro_rules! ids {
    ($($(#[$doc:meta])* $visibility:vis $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility struct $name(u32);

        #[allow(dead_code, reason = "not every private id needs every method")]
        impl $name {
            /// The id of the entry at `index` of its table.
            #[inline]
            pub const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            /// The entry's position in its table.
            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }

            /// The ids of a table with `len` entries.
            pub fn all(len: usize) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
                (0..len).map(Self::new)
            }
        }

        $crate::ids::ids!(@index $name, Vec<T>);
        $crate::ids::ids!(@index $name, [T]);
    )*};
    (@index $name:ident, $table:ty) => {
        impl<T> std::ops::Index<$name> for $table {
            type Output = T;
            #[inline]
            fn index(&self, id: $name) -> &T {
                &self[id.index()]
            }
        }

        impl<T> std::ops::IndexMut<$name> for $table {
            #[inline]
            fn index_mut(&mut self, id: $name) -> &mut T {
                &mut self[id.index()]
            }
        }
    };
}
pub(crate) use ids;

ids! {
    /// An item, a consumable, a filler, or the item of an event.
    pub ItemId;
    /// A location or an event: something that is collected at most once.
    pub SpotId;
    /// A node.
    pub NodeId;
    /// A step that the player can take.
    pub StepId;
    /// A lock.
    pub LockId;
    /// A resource.
    pub ResourceId;
    /// A `state` variable.
    pub(crate) VariableId;
    /// A `random`.
    pub RandomId;
    /// A `shuffle` that is switched on.
    pub ShuffleId;
    /// An expression.
    pub(crate) ExprId;
    /// The `on enter` effects of one region or node.
    pub(crate) EntryId;
    /// One use of `placed`.
    pub(crate) TallyId;
}
