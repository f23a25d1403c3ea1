//! What a character can do and sense, as its scripts say.

use std::collections::BTreeMap;

use body_client::{ActionKind, Manifest};
use godot::classes::Script;
use godot::global::push_warning;
use godot::prelude::*;

use crate::awaiting;

const SENSE: &str = "_sense";
pub const SENSE_EVERY: &str = "_sense_every";
const QUERY: &str = "_query_";
const STATIC: i64 = 32;

/// One set of scripts: a character's, and those of its children.
pub struct Kind {
    pub name: String,
    pub manifest: Manifest,
    /// In the order of the manifest.
    pub abilities: Vec<Ability>,
    pub senses: Vec<Sense>,
    pub queries: BTreeMap<String, (usize, StringName)>,
    /// So that no other script gets the id of one of these.
    _scripts: Vec<Gd<Script>>,
}

pub struct Sense {
    /// A part is a place among the scripts.
    pub part: usize,
    pub has_period: bool,
}

#[derive(Clone)]
pub struct Ability {
    pub part: usize,
    pub method: StringName,
    pub takes_act: bool,
    pub kind: ActionKind,
    pub parameters: Vec<Parameter>,
}

#[derive(Clone)]
pub struct Parameter {
    pub name: String,
    pub sort: VariantType,
    /// Of an object, or of the items of an Array.
    pub class: String,
}

/// A method as Godot lists it.
struct Method {
    name: String,
    parameters: Vec<Parameter>,
    defaults: usize,
}

fn lineage(script: &Gd<Script>) -> impl Iterator<Item = Gd<Script>> {
    std::iter::successors(Some(script.clone()), |script| script.get_base_script())
}

/// The script's own first, and then those that it inherits.
fn constants(script: &Gd<Script>, name: &str) -> Vec<Variant> {
    lineage(script).filter_map(|script| script.get_script_constant_map().get(name)).collect()
}

fn has_variable(script: &Gd<Script>, name: &str) -> bool {
    script.get_script_property_list().iter_shared().any(|property| property.get_or_nil("name").to_string() == name)
}

/// Of a String, or of an Array of them.
fn words(value: &Variant) -> Vec<String> {
    match value.try_to::<AnyArray>() {
        Ok(array) => array.iter_shared().map(|word| word.to_string()).collect(),
        Err(_) => vec![value.to_string()],
    }
}

fn methods(script: &Gd<Script>) -> Vec<Method> {
    let list = |method: &VarDictionary, key: &str| method.get_or_nil(key).try_to::<AnyArray>().ok();
    let parameter = |parameter: Variant| {
        let parameter: VarDictionary = parameter.try_to().unwrap_or_default();
        let sort = VariantType::try_from_ord(parameter.get_or_nil("type").try_to().unwrap_or_default());
        let class = parameter.get_or_nil(if sort == Some(VariantType::ARRAY) { "hint_string" } else { "class_name" });
        Parameter {
            name: parameter.get_or_nil("name").to_string(),
            sort: sort.unwrap_or(VariantType::NIL),
            class: class.to_string(),
        }
    };
    let is_static =
        |method: &VarDictionary| method.get_or_nil("flags").try_to::<i64>().is_ok_and(|flags| flags & STATIC != 0);
    let read = |method: VarDictionary| Method {
        name: method.get_or_nil("name").to_string(),
        parameters: list(&method, "args").map_or(Vec::new(), |args| args.iter_shared().map(parameter).collect()),
        defaults: list(&method, "default_args").map_or(0, |defaults| defaults.len()),
    };
    script.get_script_method_list().iter_shared().filter(|method| !is_static(method)).map(read).collect()
}

/// Whether a child with this script belongs to the body.
pub fn is_part(script: &Gd<Script>) -> bool {
    !constants(script, "CHANNELS").is_empty()
        || methods(script).iter().any(|it| it.name == SENSE || it.name.starts_with(QUERY))
}

impl Kind {
    /// An earlier script's method wins over a later one's.
    pub fn new(name: String, scripts: Vec<Gd<Script>>) -> Kind {
        let mut channels = BTreeMap::new();
        for table in scripts.iter().flat_map(|script| constants(script, "CHANNELS")) {
            for (action, own) in table.try_to::<AnyDictionary>().iter().flat_map(AnyDictionary::iter_shared) {
                channels.entry(action.to_string()).or_insert_with(|| words(&own));
            }
        }
        let open: Vec<String> =
            scripts.iter().flat_map(|script| constants(script, "OPEN")).flat_map(|it| words(&it)).collect();
        let (mut manifest, mut abilities, mut senses, mut queries) =
            (Manifest::new(&name), Vec::new(), Vec::new(), BTreeMap::new());
        let mut actions = Vec::new();
        for (part, script) in scripts.iter().enumerate() {
            let awaiting = lineage(script)
                .map(|script| awaiting::of_script(&script))
                .collect::<Option<Vec<_>>>()
                .map(|it| it.concat());
            for Method { name, mut parameters, defaults } in methods(script) {
                let method = StringName::from(&name);
                if name == SENSE && senses.iter().all(|sense: &Sense| sense.part != part) {
                    senses.push(Sense { part, has_period: has_variable(script, SENSE_EVERY) });
                } else if let Some(query) = name.strip_prefix(QUERY) {
                    queries.entry(query.to_owned()).or_insert((part, method));
                } else if name.starts_with(char::is_alphabetic) && !actions.contains(&name) {
                    let takes_act = parameters.first().is_some_and(|first| first.class == "MindAct");
                    parameters.drain(..usize::from(takes_act));
                    let kind = match awaiting.as_ref().is_none_or(|awaiting| awaiting.contains(&name)) {
                        _ if open.contains(&name) => ActionKind::Open,
                        true => ActionKind::Fixed,
                        false => ActionKind::Atomic,
                    };
                    let ability = Ability { part, method, takes_act, kind, parameters };
                    for arity in ability.parameters.len().saturating_sub(defaults)..=ability.parameters.len() {
                        let channels = channels.get(&name).into_iter().flatten().map(String::as_str);
                        manifest = manifest.action(&name, arity, kind, channels);
                        abilities.push(ability.clone());
                    }
                    actions.push(name);
                }
            }
        }
        for stray in channels.keys().chain(&open).filter(|action| !actions.contains(action)) {
            push_warning(&[format!(
                "Mindwire: CHANNELS or OPEN names `{stray}`, and the body `{name}` has no such method"
            )
            .to_variant()]);
        }
        Kind { name, manifest, abilities, senses, queries, _scripts: scripts }
    }
}
