//! An action's arguments, as the types of its method's parameters want them.

use body_client::Term;
use godot::meta::Element;
use godot::prelude::*;

use crate::body::Parameter;
use crate::names::Names;
use crate::term::MindTerm;
use crate::values::{self, whole_number};

fn text(term: &Term) -> Option<GString> {
    Some(match term {
        Term::Atom(text) | Term::String(text) => text.into(),
        _ => GString::from(&term.to_string()),
    })
}

fn truth(term: &Term) -> Option<bool> {
    term.as_atom()?.parse().ok()
}

fn whole(term: &Term) -> Option<i64> {
    whole_number(term.as_number()?)
}

fn all<T, C: FromIterator<T>>(term: &Term, item: impl Fn(&Term) -> Option<T>) -> Option<C> {
    if let Term::List(items) = term { items.iter().map(item).collect() } else { None }
}

fn coordinates<T, const N: usize>(term: &Term, number: impl Fn(&Term) -> Option<T>) -> Option<[T; N]> {
    all::<T, Vec<T>>(term, number)?.try_into().ok()
}

fn vector2(term: &Term) -> Option<Vector2> {
    coordinates(term, |it| it.as_number().map(real::from_f64)).map(Vector2::from_array)
}

fn vector3(term: &Term) -> Option<Vector3> {
    coordinates(term, |it| it.as_number().map(real::from_f64)).map(Vector3::from_array)
}

fn cell2(term: &Term) -> Option<Vector2i> {
    coordinates(term, |it| whole(it)?.try_into().ok()).map(Vector2i::from_array)
}

fn cell3(term: &Term) -> Option<Vector3i> {
    coordinates(term, |it| whole(it)?.try_into().ok()).map(Vector3i::from_array)
}

fn array<T: Element>(term: &Term, item: impl Fn(&Term) -> Option<T>) -> Option<Variant> {
    all::<T, Array<T>>(term, item).map(|array| array.to_variant())
}

/// `None` if it does not fit.
pub fn argument(term: &Term, parameter: &Parameter, names: &mut Names) -> Option<Variant> {
    Some(match (parameter.sort, parameter.class.as_str()) {
        (VariantType::OBJECT, "MindTerm") => MindTerm::wrap(term.clone()).to_variant(),
        (VariantType::OBJECT, _) => names.find(term.as_atom()?)?.to_variant(),
        (VariantType::STRING | VariantType::STRING_NAME | VariantType::NODE_PATH, _) => text(term)?.to_variant(),
        (VariantType::BOOL, _) => truth(term)?.to_variant(),
        (VariantType::INT, _) => whole(term)?.to_variant(),
        (VariantType::FLOAT, _) => term.as_number()?.to_variant(),
        (VariantType::VECTOR2, _) => vector2(term)?.to_variant(),
        (VariantType::VECTOR3, _) => vector3(term)?.to_variant(),
        (VariantType::VECTOR2I, _) => cell2(term)?.to_variant(),
        (VariantType::VECTOR3I, _) => cell3(term)?.to_variant(),
        (VariantType::ARRAY, "String") | (VariantType::PACKED_STRING_ARRAY, _) => array(term, text)?,
        (VariantType::ARRAY, "StringName") => array(term, |it| Some(StringName::from(&text(it)?)))?,
        (VariantType::ARRAY, "bool") => array(term, truth)?,
        (VariantType::ARRAY, "int") | (VariantType::PACKED_INT32_ARRAY | VariantType::PACKED_INT64_ARRAY, _) => {
            array(term, whole)?
        }
        (VariantType::ARRAY, "float") | (VariantType::PACKED_FLOAT32_ARRAY | VariantType::PACKED_FLOAT64_ARRAY, _) => {
            array(term, Term::as_number)?
        }
        (VariantType::ARRAY, "Vector2") | (VariantType::PACKED_VECTOR2_ARRAY, _) => array(term, vector2)?,
        (VariantType::ARRAY, "Vector3") | (VariantType::PACKED_VECTOR3_ARRAY, _) => array(term, vector3)?,
        (VariantType::ARRAY, "Vector2i") => array(term, cell2)?,
        (VariantType::ARRAY, "Vector3i") => array(term, cell3)?,
        (VariantType::ARRAY, "") if matches!(term, Term::List(_)) => {
            values::with_nodes(term, &mut |name| names.recognise(name))
        }
        (VariantType::NIL, _) => values::with_nodes(term, &mut |name| names.recognise(name)),
        _ => return None,
    })
}
