//! Asks the processor for memory that will soon be read. A crowd is larger than its caches.

use branches::prefetch_read_data;

#[inline(always)]
pub(crate) fn prefetch<T>(value: &T) {
    let start = std::ptr::from_ref(value).cast::<u8>();
    (0..size_of::<T>().div_ceil(64)).for_each(|line| prefetch_read_data::<u8, 0>(start.wrapping_add(64 * line)));
}
