//! Estimates of the memory that a snapshot takes.

/// The bytes that an `Arc<T>` takes, with its counts and an allocator's header.
pub const fn allocation_of<T>() -> usize {
    size_of::<T>() + 4 * size_of::<usize>()
}
