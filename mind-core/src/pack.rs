//! Plain data as MessagePack with field names.

use std::{io, thread};

use serde::Serialize;

pub fn pack(value: &impl Serialize) -> Vec<u8> {
    let mut out = Yielding(Vec::new());
    rmp_serde::encode::write_named(&mut out, value).expect("MessagePack has a form for all plain data");
    out.0
}

/// A checkpoint is made while frames run. A thread that one of them starts on this core would wait out a whole time
/// slice, so the core is offered to it after so many bytes: about every 0.2 ms.
pub(crate) const YIELD_AFTER_BYTES: usize = 64 << 10;

struct Yielding(Vec<u8>);

impl io::Write for Yielding {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.0.len() % YIELD_AFTER_BYTES + bytes.len() >= YIELD_AFTER_BYTES {
            thread::yield_now();
        }
        self.0.extend_from_slice(bytes);
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
