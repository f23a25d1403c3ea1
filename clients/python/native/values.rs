//! Python values as terms, and terms as Python values.

use std::borrow::Borrow;

use body_client::Term;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyFloat, PyInt, PyList, PyString, PyTuple, PyType};
use pyo3::{IntoPyObjectExt, intern};

use crate::TermError;
use crate::term::PyTerm;

/// Every whole number up to this one is a double.
const ALL_EXACT: i64 = 1 << 53;

fn text_class(py: Python<'_>) -> PyResult<&Bound<'_, PyType>> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    CLASS.import(py, "mindwire._term", "Text")
}

fn var_class(py: Python<'_>) -> PyResult<&Bound<'_, PyType>> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    CLASS.import(py, "mindwire._term", "Var")
}

fn bad<T>(cause: String) -> PyResult<T> {
    Err(TermError::new_err(cause))
}

/// A `str` that is no `Text`.
pub fn plain_str<'a, 'py>(value: &'a Bound<'py, PyAny>) -> PyResult<Option<&'a Bound<'py, PyString>>> {
    if let Ok(exact) = value.cast_exact() {
        return Ok(Some(exact));
    }
    let Ok(text) = value.cast() else { return Ok(None) };
    Ok((!value.is_instance(text_class(value.py())?)?).then_some(text))
}

fn unicode<'a>(text: &'a Bound<'_, PyString>) -> PyResult<&'a str> {
    text.to_str().or_else(|_| bad(format!("{} is not valid Unicode", text.repr()?)))
}

pub fn name(value: &Bound<'_, PyAny>) -> PyResult<String> {
    match value.cast().ok().map(unicode).transpose()? {
        Some("") | None => {
            bad(format!("{} is no name. A string, which may be empty, is written Text(...)", value.repr()?))
        }
        Some(name) => Ok(name.into()),
    }
}

/// Reads the parts of one term, and numbers its variables as they first appear.
#[derive(Default)]
pub struct Reader {
    pub variables: Vec<String>,
}

impl Reader {
    /// Where a whole term is expected, a `str` is its source text.
    pub fn whole(&mut self, value: &Bound<'_, PyAny>) -> PyResult<Term> {
        match plain_str(value)? {
            Some(source) => self.parse(source),
            None => self.part(value, 1),
        }
    }

    pub fn parse(&mut self, source: &Bound<'_, PyString>) -> PyResult<Term> {
        let text = unicode(source)?;
        let (term, variables) = Term::parse_named(text).or_else(|error| {
            let shown: String = text.chars().take(80).collect();
            bad(format!("{error} {shown:?}{}", if shown.len() < text.len() { "..." } else { "" }))
        })?;
        self.variables = variables.into_iter().map(String::from).collect();
        Ok(term)
    }

    pub fn part(&mut self, value: &Bound<'_, PyAny>, depth: usize) -> PyResult<Term> {
        within_depth(depth)?;
        if value.is_exact_instance_of::<PyString>() {
            return name(value).map(Term::Atom);
        }
        if let Ok(whole) = value.cast_exact::<PyInt>()
            && let Ok(whole @ -0x20_0000_0000_0000..=ALL_EXACT) = whole.extract::<i64>()
        {
            return Ok(Term::Number(whole as f64));
        }
        if let Ok(number) = value.cast_exact::<PyFloat>() {
            return finite(number.value());
        }
        self.other_part(value, depth)
    }

    fn other_part(&mut self, value: &Bound<'_, PyAny>, depth: usize) -> PyResult<Term> {
        static REAL: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        let py = value.py();
        if let Ok(term) = value.cast::<PyTerm>() {
            let PyTerm { term, variables } = term.get();
            self.adopt(term, variables, depth)
        } else if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
            value.try_iter()?.map(|item| self.part(&item?, depth + 1)).collect::<PyResult<_>>().map(Term::List)
        } else if let Ok(truth) = value.cast::<PyBool>() {
            Ok(Term::atom(if truth.is_true() { "true" } else { "false" }))
        } else if plain_str(value)?.is_some() {
            name(value).map(Term::Atom)
        } else if let Ok(text) = value.cast() {
            unicode(text).map(Term::string)
        } else if value.is_instance(var_class(py)?)? {
            Ok(self.variable(&value.getattr(intern!(py, "name"))?.extract::<String>()?))
        } else if value.is_instance(REAL.import(py, "numbers", "Real")?)? {
            real(value)
        } else {
            bad(format!("{} cannot be part of a term: use a str, number, bool, list, Text, Var or Term", value.repr()?))
        }
    }

    fn variable(&mut self, name: &str) -> Term {
        let known = self.variables.iter().position(|known| known == name && name != "_");
        Term::Variable(known.unwrap_or_else(|| (self.variables.len(), self.variables.push(name.into())).0) as u32)
    }

    /// Copies a term into this one. A variable that has no name there is one from a mind.
    pub fn adopt(&mut self, term: &Term, names: &[String], depth: usize) -> PyResult<Term> {
        within_depth(depth)?;
        let mut all =
            |parts: &[Term]| parts.iter().map(|part| self.adopt(part, names, depth + 1)).collect::<PyResult<_>>();
        Ok(match term {
            Term::Structure { name, args, annotations } => Term::literal(name.clone(), all(args)?, all(annotations)?),
            Term::List(items) => Term::List(all(items)?),
            Term::Variable(number) => self.variable(&variable_name(*number, names)),
            leaf => leaf.clone(),
        })
    }
}

fn variable_name(number: u32, names: &[String]) -> String {
    names.get(number as usize).cloned().unwrap_or_else(|| Term::Variable(number).to_string())
}

fn within_depth(depth: usize) -> PyResult<()> {
    if depth <= Term::MAX_DEPTH { Ok(()) } else { bad(format!("a term has at most {} levels", Term::MAX_DEPTH)) }
}

fn finite(number: f64) -> PyResult<Term> {
    if number.is_finite() {
        Ok(Term::Number(number))
    } else {
        bad(format!("a term's numbers are finite, and {number} is not"))
    }
}

fn real(value: &Bound<'_, PyAny>) -> PyResult<Term> {
    let number = value.extract().unwrap_or(f64::INFINITY);
    let term = finite(number)?;
    let is_whole = value.getattr_opt("denominator")?.map(|denominator| denominator.eq(1)).transpose()? == Some(true);
    if is_whole && value.py().get_type::<PyInt>().call1((value,))?.ne(number)? {
        return bad(format!("{value} would lose digits, as a term's numbers are doubles: send it as a str"));
    }
    Ok(term)
}

/// An atom or a structure, which the game may already have as a `Term`.
pub enum Literal<'py> {
    Kept(Bound<'py, PyTerm>),
    Made(Box<PyTerm>),
}

impl Borrow<Term> for Literal<'_> {
    fn borrow(&self) -> &Term {
        &self.get().term
    }
}

impl<'py> Literal<'py> {
    pub fn of(value: Bound<'py, PyAny>) -> PyResult<Literal<'py>> {
        value.cast_into().map(Literal::Kept).or_else(|other| {
            let mut reader = Reader::default();
            PyTerm::literal(reader.whole(&other.into_inner())?, reader).map(|term| Literal::Made(term.into()))
        })
    }

    /// For percepts, events and beliefs.
    pub fn fact(value: Bound<'py, PyAny>) -> PyResult<Literal<'py>> {
        let literal = Literal::of(value)?;
        if literal.get().variables.is_empty() {
            return Ok(literal);
        }
        bad(format!("{} has a variable in it, so it is no fact. An atom with a capital needs 'quotes'", literal.get()))
    }

    pub fn facts(values: &Bound<'py, PyAny>) -> PyResult<Vec<Literal<'py>>> {
        if let Ok(list) = values.cast_exact::<PyList>() {
            let mut facts = Vec::with_capacity(list.len());
            return list.iter().try_for_each(|value| Literal::fact(value).map(|fact| facts.push(fact))).map(|()| facts);
        }
        if values.is_instance_of::<PyString>() || values.is_instance_of::<PyTerm>() {
            return bad(format!("expected a list of terms, but found the single term {values}"));
        }
        values.try_iter()?.map(|value| Literal::fact(value?)).collect()
    }

    pub fn get(&self) -> &PyTerm {
        match self {
            Literal::Kept(term) => term.get(),
            Literal::Made(term) => term,
        }
    }

    pub fn term(&self) -> Term {
        self.get().term.clone()
    }

    pub fn into_object(self, py: Python<'py>) -> PyResult<Bound<'py, PyTerm>> {
        match self {
            Literal::Kept(term) => Ok(term),
            Literal::Made(term) => Bound::new(py, *term),
        }
    }
}

/// Atoms are `str`, lists are tuples, and whole numbers are `int`.
pub fn value<'py>(py: Python<'py>, term: &Term, names: &[String]) -> PyResult<Bound<'py, PyAny>> {
    match term {
        Term::Atom(name) => name.into_bound_py_any(py),
        Term::Number(number) if number.fract() == 0.0 && number.abs() <= ALL_EXACT as f64 => {
            (*number as i64).into_bound_py_any(py)
        }
        Term::Number(number) => number.into_bound_py_any(py),
        Term::String(text) => text_class(py)?.call1((text,)),
        Term::List(items) => values(py, items, names).map(Bound::into_any),
        Term::Variable(number) => var_class(py)?.call1((variable_name(*number, names),)),
        Term::Structure { .. } => PyTerm::copy_of(term, names)?.into_bound_py_any(py),
    }
}

pub fn values<'py>(py: Python<'py>, terms: &[Term], names: &[String]) -> PyResult<Bound<'py, PyTuple>> {
    PyTuple::new(py, terms.iter().map(|term| value(py, term, names)).collect::<PyResult<Vec<_>>>()?)
}
