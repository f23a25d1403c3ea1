//! Asks the processor for memory that will soon be read. A crowd is larger than its caches.

use branches::prefetch_read_data;

#[inline(always)]
pub(crate) fn prefetch<T>(value: &T) {
    prefetch_first(size_of::<T>(), value);
}

#[inline(always)]
pub(crate) fn prefetch_first<T>(bytes: usize, value: &T) {
    let start = std::ptr::from_ref(value).cast::<u8>();
    (0..bytes.div_ceil(64)).for_each(|line| prefetch_read_data::<u8, 0>(start.wrapping_add(64 * line)));
}
