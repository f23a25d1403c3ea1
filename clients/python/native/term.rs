//! The class `Term`.

use std::fmt;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use body_client::Term;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple, PyType};

use crate::TermError;
use crate::values::{self, Reader, plain_str};

/// A name with arguments: `Term("tree", "oak", 9)` is `tree(oak,9)`. Terms are immutable, and print as source.
///
/// An argument is a `str` (an atom), a number, a `bool` (`true` or `false`), a `Text`, a `Var`, a `Term`, or a list or
/// tuple of these. A term with only a name equals that name.
#[pyclass(name = "Term", module = "mindwire", frozen, subclass)]
#[derive(PartialEq)]
pub struct PyTerm {
    /// An atom or a structure.
    pub term: Term,
    /// The name of each variable, by its number.
    pub variables: Vec<String>,
}

impl PyTerm {
    pub fn literal(term: Term, Reader { variables }: Reader) -> PyResult<PyTerm> {
        if term.name().is_some() {
            return Ok(PyTerm { term, variables });
        }
        Err(TermError::new_err(format!(
            "expected a name, with or without arguments, but found {}",
            term.named(&variables)
        )))
    }

    pub fn copy_of(term: &Term, names: &[String]) -> PyResult<PyTerm> {
        let mut reader = Reader::default();
        PyTerm::literal(reader.adopt(term, names, 1)?, reader)
    }
}

impl fmt::Display for PyTerm {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.term.named(&self.variables).fmt(out)
    }
}

#[pymethods]
impl PyTerm {
    #[new]
    #[pyo3(signature = (*parts, annotations = None), text_signature = "(name, /, *args, annotations=())")]
    fn new(parts: &Bound<'_, PyTuple>, annotations: Option<&Bound<'_, PyAny>>) -> PyResult<PyTerm> {
        let (mut reader, mut parts) = (Reader::default(), parts.iter_borrowed());
        let name = parts.next().ok_or_else(|| pyo3::exceptions::PyTypeError::new_err("a Term needs a name"))?;
        let (name, mut args) = (values::name(&name)?, Vec::with_capacity(parts.len()));
        for arg in parts {
            args.push(reader.part(&arg, 2)?);
        }
        let annotations = match annotations {
            None => Vec::new(),
            Some(one) if one.is_instance_of::<PyString>() => {
                return Err(TermError::new_err(format!("annotations come in a list: write [{}]", one.repr()?)));
            }
            Some(all) => all.try_iter()?.map(|annotation| reader.part(&annotation?, 2)).collect::<PyResult<_>>()?,
        };
        Ok(PyTerm { term: Term::literal(name, args, annotations), variables: reader.variables })
    }

    /// Reads source text, such as `~tall(oak, [1, 2])[sure]`. Durations (`500ms`, `8h`) are milliseconds.
    #[classmethod]
    fn parse(_class: &Bound<'_, PyType>, text: &Bound<'_, PyAny>) -> PyResult<PyTerm> {
        let Ok(source) = text.cast() else {
            return Err(TermError::new_err(format!("only a str can be parsed, not {}", text.repr()?)));
        };
        let mut reader = Reader::default();
        PyTerm::literal(reader.parse(source)?, reader)
    }

    #[classattr]
    fn __match_args__() -> (&'static str, &'static str) {
        ("name", "args")
    }

    #[getter]
    fn name(&self) -> &str {
        self.term.name().unwrap_or_default()
    }

    /// Atoms are `str`, lists are tuples, and whole numbers are `int`.
    #[getter]
    fn args<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        values::values(py, self.term.args(), &self.variables)
    }

    #[getter]
    fn annotations<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        values::values(py, self.term.annotations(), &self.variables)
    }

    fn __eq__(&self, other: &Bound<'_, PyAny>) -> PyResult<Py<PyAny>> {
        let is_equal = match (other.cast::<PyTerm>(), plain_str(other)?) {
            (Ok(other), _) => self == other.get(),
            (_, Some(name)) => matches!(&self.term, Term::Atom(own) if name == own.as_str()),
            _ => return Ok(other.py().NotImplemented()),
        };
        is_equal.into_py_any(other.py())
    }

    fn __hash__(&self, py: Python<'_>) -> PyResult<isize> {
        match &self.term {
            Term::Atom(name) => PyString::new(py, name).hash(),
            term => Ok(BuildHasherDefault::<DefaultHasher>::new().hash_one(term) as isize),
        }
    }

    fn __str__(&self) -> String {
        self.to_string()
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("Term.parse({})", PyString::new(py, &self.to_string()).repr()?))
    }

    /// A game's saves may hold pickled terms, which so depend on nothing private.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        Ok((py.get_type::<PyTerm>().getattr("parse")?, (self.to_string(),)))
    }
}

/// The value of each named variable, if `value` fits the pattern.
#[pyfunction]
pub fn bindings<'py>(pattern: &Bound<'py, PyAny>, value: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyDict>>> {
    let (py, mut blanks, mut own) = (pattern.py(), Reader::default(), Reader::default());
    let (pattern, value) = (blanks.whole(pattern)?, own.part(value, 1)?);
    let Some(bound) = pattern.bindings(&value) else { return Ok(None) };
    let found = PyDict::new(py);
    for (name, term) in bound.into_iter().map(|(number, term)| (&blanks.variables[number as usize], term)) {
        if name != "_" {
            found.set_item(name, values::value(py, term, &own.variables)?)?;
        }
    }
    Ok(Some(found))
}

#[pyfunction]
pub fn is_variable(name: &str) -> bool {
    Term::parse_named(name).is_ok_and(|(term, names)| matches!(term, Term::Variable(_)) && names == [name])
}

#[pyfunction]
pub fn source_of(value: &Bound<'_, PyAny>) -> PyResult<String> {
    let mut reader = Reader::default();
    Ok(reader.part(value, 1)?.named(&reader.variables).to_string())
}
