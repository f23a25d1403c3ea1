//! Variants as terms, and terms as Variants.

use body_client::Term;
use godot::prelude::*;

use crate::term::MindTerm;

/// Every whole number up to this one is a double.
const ALL_EXACT: i64 = 1 << 53;

/// Gives a node's name for programs.
pub type Naming<'a> = &'a mut dyn FnMut(&Gd<Node>) -> Result<String, String>;

/// Shows an error in Godot's output, with the script's line that led to it.
pub fn reported<T>(result: Result<T, impl std::fmt::Display>) -> Option<T> {
    result.map_err(|cause| godot::global::push_error(&[format!("Mindwire: {cause}").to_variant()])).ok()
}

fn text(value: &Variant) -> Option<String> {
    let text: GString = match value.get_type() {
        VariantType::STRING => value.to(),
        VariantType::STRING_NAME => value.stringify(),
        _ => return None,
    };
    Some(text.chars().iter().collect())
}

/// Where a whole term is expected, a String is source text, and an Array is a name and its arguments.
pub fn whole(value: &Variant, naming: Naming) -> Result<Term, String> {
    if let Some(source) = text(value) {
        return source.parse().map_err(|error| format!("`{source}` is no term: {error}"));
    }
    if value.get_type() != VariantType::ARRAY {
        return argument(value, naming, 1);
    }
    let array: AnyArray = value.to();
    let mut parts = array.iter_shared();
    let name = parts.next().as_ref().and_then(text);
    let name = name.ok_or_else(|| {
        format!("a term as an Array begins with its name, as in [\"see\", node], and {value} does not")
    })?;
    structure(name, parts, naming)
}

/// For percepts, events, beliefs and reasons.
pub fn fact(value: &Variant, naming: Naming) -> Result<Term, String> {
    if value.get_type() == VariantType::OBJECT && value.try_to::<Gd<Node>>().is_ok() {
        return Err(format!("{value} is a node, and a fact about it is an Array, as in [\"see\", node]"));
    }
    let term = whole(value, naming)?;
    if term.is_ground() {
        return Ok(term);
    }
    Err(format!("`{value}` has a variable in it, so it is no fact. An atom with a capital needs 'quotes'"))
}

/// A bad one is reported, with the node that gave it, and left out.
pub fn facts(values: &Variant, giver: &Gd<Node>, naming: Naming) -> Option<Vec<Term>> {
    let placed = |cause| format!("in the percepts from {}, {cause}", giver.get_path());
    let values =
        reported(items(values).ok_or_else(|| placed(format!("expected an Array of terms, but found {values}"))))?;
    Some(values.iter_shared().filter_map(|value| reported(fact(&value, naming).map_err(placed))).collect())
}

/// Of an Array, or of a packed one.
fn items(value: &Variant) -> Option<AnyArray> {
    value.try_to().or_else(|_| value.try_to_relaxed::<VarArray>().map(VarArray::upcast_any_array)).ok()
}

pub fn structure(name: String, args: impl Iterator<Item = Variant>, naming: Naming) -> Result<Term, String> {
    let args = args.map(|arg| argument(&arg, naming, 2)).collect::<Result<_, _>>()?;
    Ok(Term::literal(named(name)?, args, Vec::new()))
}

fn named(name: String) -> Result<String, String> {
    if name.is_empty() { Err("an empty String is no atom; for a string, use MindTerm.text".into()) } else { Ok(name) }
}

fn argument(value: &Variant, naming: Naming, depth: usize) -> Result<Term, String> {
    let number = |number: f64| match number.is_finite() {
        true => Ok(Term::Number(number)),
        false => Err(format!("a term's numbers are finite, and {value} is not")),
    };
    let list =
        |numbers: &[real]| numbers.iter().map(|it| number(it.as_f64())).collect::<Result<_, _>>().map(Term::List);
    if let Some(name) = text(value) {
        return named(name).map(Term::Atom);
    }
    match value.get_type() {
        VariantType::BOOL => Ok(Term::atom(if value.booleanize() { "true" } else { "false" })),
        VariantType::INT => match value.to::<i64>() {
            whole if whole as f64 as i128 == i128::from(whole) => number(whole as f64),
            _ => Err(format!("{value} would lose digits, as a term's numbers are doubles: send it as a String")),
        },
        VariantType::FLOAT => number(value.to()),
        VariantType::VECTOR2 => list(&value.to::<Vector2>().to_array()),
        VariantType::VECTOR3 => list(&value.to::<Vector3>().to_array()),
        VariantType::VECTOR2I => list(&value.to::<Vector2i>().to_vector2().to_array()),
        VariantType::VECTOR3I => list(&value.to::<Vector3i>().to_vector3().to_array()),
        VariantType::OBJECT => match (value.try_to::<Gd<Node>>(), value.try_to::<Gd<MindTerm>>()) {
            (Ok(node), _) => naming(&node).map(Term::Atom),
            (_, Ok(term)) => Ok(term.bind().term.clone()),
            _ => Err(format!("{value} cannot be part of a term: it is no Node and no MindTerm")),
        },
        _ if depth >= Term::MAX_DEPTH => Err(format!("a term has at most {} levels", Term::MAX_DEPTH)),
        _ => {
            let sorts = "a String, number, bool, Array, vector, Node or MindTerm";
            let items = items(value).ok_or_else(|| format!("{value} cannot be part of a term: use {sorts}"))?;
            items.iter_shared().map(|item| argument(&item, naming, depth + 1)).collect::<Result<_, _>>().map(Term::List)
        }
    }
}

/// With each atom as a String.
pub fn plain(term: &Term) -> Variant {
    with_nodes(term, &mut |_| None)
}

pub fn with_nodes(term: &Term, node_named: &mut dyn FnMut(&str) -> Option<Gd<Node>>) -> Variant {
    match term {
        Term::Atom(name) => node_named(name).map_or_else(|| name.to_variant(), |node| node.to_variant()),
        Term::String(text) => text.to_variant(),
        Term::Number(value) => whole_number(*value).map_or_else(|| value.to_variant(), |whole| whole.to_variant()),
        Term::List(items) => items.iter().map(|item| with_nodes(item, node_named)).collect::<VarArray>().to_variant(),
        Term::Structure { .. } | Term::Variable(_) => MindTerm::wrap(term.clone()).to_variant(),
    }
}

pub fn whole_number(value: f64) -> Option<i64> {
    (value.fract() == 0.0 && value.abs() <= ALL_EXACT as f64).then_some(value as i64)
}
