//! Asks the processor for memory that is about to be used, and does not wait for it.

use branches::prefetch_read_data;

const LINE: usize = 64;

#[inline(always)]
fn fetch_line(start: *const u8, offset: usize) {
    prefetch_read_data::<u8, 0>(start.wrapping_add(offset));
}

#[inline(always)]
pub(crate) fn fetch<T>(value: &T) {
    let start = std::ptr::from_ref(value).cast();
    (0..size_of::<T>().div_ceil(LINE)).for_each(|line| fetch_line(start, line * LINE));
    if size_of::<T>() > align_of::<T>() {
        fetch_line(start, size_of::<T>() - 1);
    }
}

/// At most so many cache lines of a list. Of an empty one, that is where its next item goes.
#[inline(always)]
pub(crate) fn fetch_start<T>(items: &[T], lines: usize) {
    let start = items.as_ptr().cast::<u8>();
    // A list that has no buffer points to the first page, which takes long to look for.
    if start.addr() > align_of::<T>() {
        let touched = (start.addr() % LINE + size_of_val(items)).div_ceil(LINE);
        (0..touched.clamp(1, lines)).for_each(|line| fetch_line(start, line * LINE));
    }
}
