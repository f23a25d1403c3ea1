//! The native half of the Python package `mindwire`: terms, and [`body_client::World`]. Its types are in `_native.pyi`.
//!
//! Invariant: no Python code runs while a world is locked, since any may call back into it.

mod client;
mod events;
mod settings;
mod term;
mod values;

use pyo3::prelude::*;

pyo3::import_exception!(mindwire._errors, Error);
pyo3::import_exception!(mindwire._errors, Refused);
pyo3::import_exception!(mindwire._errors, TermError);

fn failure(error: body_client::Error) -> PyErr {
    match error {
        body_client::Error::Refused { kind, message } => {
            Refused::new_err((kind.as_str_name().trim_start_matches("REFUSAL_KIND_").to_lowercase(), message))
        }
        error => Error::new_err(error.to_string()),
    }
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::client::{Bell, Client};
    #[pymodule_export]
    use crate::settings::body_file;
    #[pymodule_export]
    use crate::term::{PyTerm, bindings, is_variable, source_of};
}
