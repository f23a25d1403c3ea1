//! Finds a program for each version that a snapshot names: from its own sources, or for a save among the reader's.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use mind_lang::ir::{Code, Key, Later, decode};

use super::container::Kind;
use super::layers::Version;
use crate::audit::{Audit, HIGHEST_COUNT, Sound, ensure};
use crate::patch::{Edit, Initial, Patch, Patches, Prints, fingerprint};
use crate::shared::Loaded;
use crate::world::World;
use crate::world::errands::MAX_LOADED;

/// How a version compares with the program that stands in for it.
pub struct Found {
    /// What it was called.
    pub name: String,
    pub likeness: Likeness,
    pub edit: Edit,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Likeness {
    Same,
    Edited,
    Missing,
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Every file that compiling it read. The library is the engine's own.
fn sources(loaded: &Loaded) -> BTreeMap<String, Vec<u8>> {
    let Code { sources, read_ahead, .. } = &loaded.program.code;
    let own = 0..sources.count() - u32::from(loaded.has_needs);
    let own = own.map(|file| (sources.name(file).to_owned(), sources.text(file).as_bytes().to_vec()));
    own.chain(read_ahead.iter().cloned()).collect()
}

impl Version {
    /// `used` are the plans that agents run.
    pub fn of(loaded: &Loaded, used: &BTreeSet<u32>, kind: Kind) -> Option<Version> {
        let (code, path) = (&loaded.program.code, loaded.program.name());
        (loaded.serial != 0).then(|| Version {
            mind: loaded.kind.clone(),
            namespace: loaded.namespace.clone(),
            path: if kind != Kind::Checkpoint { file_name(path) } else { path }.to_owned(),
            serial: loaded.serial,
            earlier_plans: loaded.earlier_plans,
            fingerprint: fingerprint(loaded),
            initial: Initial::of(code),
            prints: Some(Prints::of(code, used)),
            sources: if kind != Kind::Checkpoint { BTreeMap::new() } else { sources(loaded) },
        })
    }
}

/// Gives `world` a program in the place of each version.
pub(super) fn find_programs(
    reader: &World,
    kind: Kind,
    versions: Vec<Option<Version>>,
    world: &mut World,
    audit: &mut Audit,
) -> Sound<(Vec<Found>, Patches)> {
    let files = versions.iter().flatten().filter(|version| version.namespace.is_some()).count();
    ensure(files <= MAX_LOADED, "it names too many files")?;
    let (mut found, mut patches) = (Vec::new(), Patches::new());
    for version in versions {
        let Some(version) = version else {
            world.shared.programs.push(Loaded::default());
            found.push(Found { name: String::new(), likeness: Likeness::Missing, edit: Edit::default() });
            continue;
        };
        let is_numbered = (1..=world.shared.added.0).contains(&version.serial) && version.earlier_plans < HIGHEST_COUNT;
        ensure(is_numbered && (version.mind.is_empty() || version.namespace.is_none()), "a program is unsound")?;
        audit.whole(version.initial.beliefs.iter().chain(&version.initial.goals))?;
        let own = if kind != Kind::Checkpoint { None } else { recompile(reader, &version) };
        let stand_in = own.or_else(|| stand_in(reader, &version));
        let likeness = match &stand_in {
            Some(loaded) if fingerprint(loaded) == version.fingerprint => Likeness::Same,
            Some(_) => Likeness::Edited,
            None => Likeness::Missing,
        };
        let Version { mind, path, serial, earlier_plans, initial, prints, .. } = version;
        let loaded = stand_in.map_or_else(Loaded::default, |loaded| Loaded { serial, earlier_plans, ..loaded });
        audit.spend(1000 + loaded.beliefs.len() as u64)?;
        if let Some(namespace) = loaded.namespace.clone() {
            let (path, text) = (loaded.program.name().to_owned(), loaded.program.code.sources.text(0));
            world.errands.loaded.insert((path, namespace, Key::of_text(text)), found.len() as u32);
        }
        let (place, code, mut edit) = (found.len() as u32, &loaded.program.code, Edit::default());
        if likeness != Likeness::Same {
            audit.spend((code.plans.len() + code.beliefs.len()) as u64)?;
            edit = Edit::between(&initial, code);
            patches.extend(
                prints.map(|old| Patch::new(old, code, place, false, audit)).transpose()?.map(|it| (place, it)),
            );
        }
        world.shared.programs.push(loaded);
        found.push(Found { name: if mind.is_empty() { path } else { mind }, likeness, edit });
    }
    Ok((found, patches))
}

fn mind_named<'m>(world: &'m World, name: &str) -> Option<&'m Loaded> {
    world.minds.get(name).map(|place| &world.shared.programs[*place as usize])
}

fn recompile(world: &World, version: &Version) -> Option<Loaded> {
    let read = |path: &str| version.sources.get(path).cloned().ok_or_else(|| "it was not there".to_owned());
    if version.namespace.is_some() {
        let later = Later { asker: &Code::default(), file: 0, written: "", read: &read };
        return compile_as(world, version, &later, &version.path, version.sources.get(&version.path)?);
    }
    let is_same = |own: &&Loaded| own.program.name() == version.path && sources(own) == version.sources;
    mind_named(world, &version.mind).filter(is_same).cloned().or_else(|| {
        let program = mind_lang::compile_with(&version.path, &read, &world.shared.internal_action_names());
        Some(Loaded::new(&version.mind, Arc::new(program.ok()?)))
    })
}

/// This world's mind of that name, or the file of that name which one of its minds may ask for.
fn stand_in(world: &World, version: &Version) -> Option<Loaded> {
    if version.namespace.is_none() {
        return mind_named(world, &version.mind).cloned();
    }
    let (unread, name) = (|_: &str| Err("it was not there".to_owned()), file_name(&version.path));
    let later = |asker| Later { asker, file: 0, written: "", read: &unread };
    let none = Code::default();
    if name.is_empty() {
        return compile_as(world, version, &later(&none), "", b"");
    }
    let askers = world.minds.keys().filter_map(|mind| mind_named(world, mind)).map(|loaded| &loaded.program.code);
    let files = askers.flat_map(|asker| asker.read_ahead.iter().map(move |(path, bytes)| (path, (asker, bytes))));
    let namesakes: BTreeMap<_, _> = files.filter(|(path, _)| file_name(path) == name).collect();
    let compiled = namesakes
        .into_iter()
        .filter_map(|(path, (asker, bytes))| compile_as(world, version, &later(asker), path, bytes));
    compiled.min_by_key(|loaded| fingerprint(loaded) != version.fingerprint)
}

fn compile_as(world: &World, version: &Version, later: &Later, path: &str, bytes: &[u8]) -> Option<Loaded> {
    let file = (path.to_owned(), decode(bytes).ok()?);
    world.shared.compile_file(later, file, version.namespace.as_deref()?, version.serial).ok()
}
