//! How a call went, and the guard that turns errors and panics into that.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use body_client::Error;

/// How a call went. After anything but `MW_STATUS_OK`, `mw_last_error` says why.
#[repr(u32)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MwStatus {
    Ok,
    /// The world, the agent or the request is 0, was never made, or is gone.
    BadHandle,
    /// A null pointer, text that is not UTF-8, a bad term or the like. Nothing has changed.
    BadArgument,
    /// The programs cannot be read, or have mistakes.
    BadMinds,
    /// The minds will not have this world, and `mw_last_refusal` says why. It is over, so close it.
    Refused,
    /// A URL, a certificate, a file or a port cannot be used. After a poll, the world is over.
    Failed,
    /// The library's own code failed. Close the world.
    Panicked,
}

pub struct Failure {
    status: MwStatus,
    pub refusal: u32,
    pub message: String,
}

pub type Done<T = ()> = Result<T, Failure>;

impl MwStatus {
    pub fn because(self, message: impl ToString) -> Failure {
        Failure { status: self, refusal: 0, message: message.to_string() }
    }
}

pub fn bad_argument(message: impl ToString) -> Failure {
    MwStatus::BadArgument.because(message)
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        match error {
            Error::Refused { kind, message } => Failure { status: MwStatus::Refused, refusal: kind as u32, message },
            error => MwStatus::Failed.because(error),
        }
    }
}

thread_local! {
    static LAST: RefCell<(CString, u32)> = RefCell::default();
}

pub fn guard(call: impl FnOnce() -> Done) -> MwStatus {
    let done = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(MwStatus::Panicked.because(format!("the library's own code failed: {}", cause.unwrap_or("a panic"))))
    });
    let Err(Failure { status, refusal, message }) = done else { return MwStatus::Ok };
    // A thread that is ending may have lost its storage already.
    let _ = LAST.try_with(|last| last.replace((CString::new(message.replace('\0', " ")).unwrap_or_default(), refusal)));
    status
}

/// Why this thread's last call that failed did so. It is never null, and lasts until another fails there.
#[unsafe(no_mangle)]
pub extern "C" fn mw_last_error() -> *const c_char {
    LAST.try_with(|last| last.borrow().0.as_ptr()).unwrap_or(c"".as_ptr())
}

/// After `MW_STATUS_REFUSED`, the number of the protocol's `RefusalKind`.
#[unsafe(no_mangle)]
pub extern "C" fn mw_last_refusal() -> u32 {
    LAST.try_with(|last| last.borrow().1).unwrap_or_default()
}
