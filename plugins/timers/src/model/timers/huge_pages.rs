//! Growth for the long lists that firing timers read at random.

/// Makes room for `len` items.
///
/// Among a million timers, the largest cost of a firing is finding its page of memory. So on Linux,
/// which gives huge pages mostly to those who ask, a long list asks.
#[inline]
pub(crate) fn make_room<T>(table: &mut Vec<T>, len: usize) {
    if len > table.capacity() {
        grow(table, len.next_power_of_two());
    }
}

#[cold]
fn grow<T>(table: &mut Vec<T>, capacity: usize) {
    // A new list, because advice counts for pages that have yet to be touched.
    let mut grown = Vec::with_capacity(capacity);
    #[cfg(target_os = "linux")]
    ask_for_huge_pages(grown.spare_capacity_mut());
    grown.append(table);
    *table = grown;
}

#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "the standard library gives no advice on memory")]
fn ask_for_huge_pages<T>(memory: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = memory.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let len = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if len > 0 {
        // SAFETY: The range lies within `memory`, and this advice leaves its contents alone.
        // Refusal costs only speed.
        unsafe { libc::madvise(start.add(skipped).cast(), len, libc::MADV_HUGEPAGE) };
    }
}
