//! Typed indices into the tables of a [`Program`](super::Program), and the table that takes them.

use std::{
    fmt,
    marker::PhantomData,
    ops::{Deref, DerefMut, Index, IndexMut, Range},
};

/// A position in an [`IdVec`].
pub(crate) trait Id: Copy {
    fn new(index: usize) -> Self;

    fn index(self) -> usize;
}

macro_rules! define_ids {
    ($($(#[$attribute:meta])* $name:ident,)*) => {$(
        $(#[$attribute])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $name(u32);

        impl Id for $name {
            #[inline(always)]
            fn new(index: usize) -> Self {
                // The limit on a project's size keeps every table within 32 bits.
                Self(index as u32)
            }

            #[inline(always)]
            fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

define_ids! {
    /// The position of an instruction.
    Address,
    /// A member of a line group or a node group.
    CandidateId,
    /// A literal value.
    ConstantId,
    /// What a built-in command does, with its arguments read.
    EffectId,
    /// A source file.
    FileId,
    /// A function of the host.
    FunctionId,
    /// A node, an `.adv` file or a label.
    SectionId,
    /// Where a variable is stored, for all the programs that share it.
    SlotId,
    /// A statement, at any depth.
    StatementId,
    /// The text of a line, a menu item or a Yarn command.
    TextId,
    /// A variable, as one program numbers it.
    VariableId,
}

impl Address {
    /// The target of a jump that the compiler has yet to fill in.
    pub const UNRESOLVED: Self = Self(u32::MAX);

    #[inline(always)]
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }

    /// The address before this one, which must not be the first.
    #[inline(always)]
    pub fn previous(self) -> Self {
        Self(self.0 - 1)
    }

    pub fn checked_previous(self) -> Option<Self> {
        self.0.checked_sub(1).map(Self)
    }

    /// Each address in `range`.
    pub fn each(range: &Range<Self>) -> impl Iterator<Item = Self> + use<> {
        (range.start.0..range.end.0).map(Self)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04}", self.0)
    }
}

impl StatementId {
    /// The next in source order, which is the first inside this one if there is any.
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

/// A `Vec` that is indexed by one kind of [`Id`].
#[derive(Debug, Clone)]
pub(crate) struct IdVec<I, T> {
    items: Vec<T>,
    id: PhantomData<I>,
}

impl<I: Id, T> IdVec<I, T> {
    /// The id that the next item will have.
    pub fn next_id(&self) -> I {
        I::new(self.items.len())
    }

    pub fn last_id(&self) -> Option<I> {
        self.items.len().checked_sub(1).map(I::new)
    }

    pub fn push(&mut self, item: T) -> I {
        let id = self.next_id();
        self.items.push(item);
        id
    }

    /// Removes the items from `first` on.
    pub fn truncate(&mut self, first: I) {
        self.items.truncate(first.index());
    }

    pub fn ids(&self) -> impl Iterator<Item = I> + use<I, T> {
        (0..self.items.len()).map(I::new)
    }

    pub fn iter_with_ids(&self) -> impl Iterator<Item = (I, &T)> {
        self.ids().zip(&self.items)
    }

    /// The items from `first` on.
    pub fn tail(&self, first: I) -> &[T] {
        &self.items[first.index()..]
    }

    /// A table with the same ids.
    pub fn map<U>(&self, convert: impl FnMut(&T) -> U) -> IdVec<I, U> {
        self.items.iter().map(convert).collect()
    }
}

impl<I, T> Default for IdVec<I, T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<I, T> From<Vec<T>> for IdVec<I, T> {
    fn from(items: Vec<T>) -> Self {
        Self {
            items,
            id: PhantomData,
        }
    }
}

impl<I, T> FromIterator<T> for IdVec<I, T> {
    fn from_iter<Items: IntoIterator<Item = T>>(items: Items) -> Self {
        items.into_iter().collect::<Vec<_>>().into()
    }
}

impl<I: Id, T> Index<I> for IdVec<I, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, id: I) -> &T {
        &self.items[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for IdVec<I, T> {
    #[inline(always)]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.items[id.index()]
    }
}

impl<I, T> Deref for IdVec<I, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<I, T> DerefMut for IdVec<I, T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

impl<'a, I, T> IntoIterator for &'a IdVec<I, T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.items.iter()
    }
}
