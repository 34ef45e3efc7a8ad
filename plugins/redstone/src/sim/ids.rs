//! Indices into the simulation's lists. Each list has a type of its own, so none can be mixed up.

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $name(u32);

        impl $name {
            #[inline(always)]
            pub const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline(always)]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// A node of one island.
    NodeId;
    /// An edge of one island.
    EdgeId;
    /// How one source of an island updates its targets.
    PlanId;
    /// An island of a graph.
    IslandId;
    /// What a cell of a grid holds, in a list that the grid's owner keeps.
    EntryId;
    /// A cube of cells in the plain engine.
    BrickId;
}

impl NodeId {
    /// The id that the node has once its island is appended to one with `count` nodes.
    pub const fn after(self, count: usize) -> Self {
        Self::new(self.index() + count)
    }
}

impl PlanId {
    /// Beyond the end of any list.
    pub const NONE: Self = Self(u32::MAX);
}

impl EntryId {
    /// What a cell holds if nothing was stored there.
    pub const EMPTY: Self = Self(0);
}
