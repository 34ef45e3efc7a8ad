//! Access without bounds checks, for the engines' inner loops.
//!
//! They rely on what an island keeps true. No slot is dropped while it is named, so every id in an
//! edge, a queue or a worklist has one. Every node's page has a flag, and its span of edges lies
//! within the edges. Only an edit or a rewind changes the lengths of those lists, and never in a tick.
//! A route holds copies of its source's edges, and is dropped when they change.

#![expect(
    unsafe_code,
    reason = "bounds checks cost the inner loops about a tenth of their speed"
)]

use std::slice::SliceIndex;

use crate::sim::ids::NodeId;

/// # Safety
///
/// `index` must be in bounds.
#[inline(always)]
pub(crate) unsafe fn get<T, I: SliceIndex<[T]> + Clone>(list: &[T], index: I) -> &I::Output {
    debug_assert!(list.get(index.clone()).is_some());
    // SAFETY: The caller says so.
    unsafe { list.get_unchecked(index) }
}

/// # Safety
///
/// `index` must be in bounds.
#[inline(always)]
pub(crate) unsafe fn get_mut<T>(list: &mut [T], index: usize) -> &mut T {
    debug_assert!(index < list.len());
    // SAFETY: The caller says so.
    unsafe { list.get_unchecked_mut(index) }
}

/// Appends to a list, or does not, with no branch for the processor to guess.
pub(crate) struct BranchlessWriter<'a> {
    list: &'a mut Vec<NodeId>,
    len: usize,
}

impl<'a> BranchlessWriter<'a> {
    #[inline(always)]
    pub fn new(list: &'a mut Vec<NodeId>, room: usize) -> Self {
        list.reserve(room);
        Self {
            len: list.len(),
            list,
        }
    }

    /// # Safety
    ///
    /// Fewer must have been pushed than there is room for.
    #[inline(always)]
    pub unsafe fn push_if(&mut self, condition: bool, id: NodeId) {
        debug_assert!(self.len < self.list.capacity());
        // SAFETY: The caller says that this is within the capacity.
        unsafe { self.list.as_mut_ptr().add(self.len).write(id) };
        self.len += usize::from(condition);
    }
}

impl Drop for BranchlessWriter<'_> {
    fn drop(&mut self) {
        // SAFETY: `push_if` wrote each entry before it counted it.
        unsafe { self.list.set_len(self.len) };
    }
}
