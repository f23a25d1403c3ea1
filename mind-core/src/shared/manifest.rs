//! A kind of body: its actions, and the channels that intentions compete for.

use mind_lang::Program;
use mind_lang::ir::{Diagnostic, Key, Name, nearest};
use rustc_hash::FxHashMap;

use crate::frame::{ActionKind, Manifest};

/// A set of channels, one bit each.
pub(crate) type Channels = u64;
/// What a behavior without `uses` claims. Behaviors thus exclude each other even on a body without channels.
pub(crate) const WHOLE_BODY: Channels = u64::MAX;
const MAX_CHANNELS: usize = 64;

/// A [`Manifest`], ready for looking things up.
#[derive(Clone)]
pub(crate) struct Body {
    pub manifest: Manifest,
    pub channels: Vec<String>,
    pub actions: FxHashMap<Key, (ActionKind, Channels)>,
}

impl Body {
    /// Adds a kind of body to those that there are.
    pub fn add_to(bodies: &mut Vec<Body>, manifest: Manifest) -> Result<(), String> {
        if manifest.kind.is_empty() {
            return Err("a kind of body needs a name".to_owned());
        }
        if bodies.iter().any(|body| body.manifest.kind == manifest.kind) {
            return Err(format!("the body `{}` is declared twice", manifest.kind));
        }
        bodies.push(Body::new(manifest)?);
        Ok(())
    }

    pub fn all(manifests: Vec<Manifest>) -> Result<Vec<Body>, String> {
        let mut bodies = Vec::new();
        manifests.into_iter().try_for_each(|manifest| Body::add_to(&mut bodies, manifest))?;
        Ok(bodies)
    }

    fn new(manifest: Manifest) -> Result<Body, String> {
        let (mut channels, mut actions) = (Vec::<String>::new(), FxHashMap::default());
        for action in &manifest.actions {
            let mut occupied = 0;
            for channel in &action.channels {
                let bit = channels.iter().position(|known| known == channel).unwrap_or_else(|| {
                    channels.push(channel.clone());
                    channels.len() - 1
                });
                if bit >= MAX_CHANNELS {
                    return Err(format!("the body `{}` passes the limit of {MAX_CHANNELS} channels", manifest.kind));
                }
                occupied |= 1 << bit;
            }
            if actions.insert(Name::new(&action.name).key(action.arity), (action.kind, occupied)).is_some() {
                return Err(format!(
                    "the body `{}` declares the action `{}/{}` twice",
                    manifest.kind, action.name, action.arity
                ));
            }
        }
        Ok(Body { manifest, channels, actions })
    }

    pub fn channel(&self, name: &Name) -> Option<Channels> {
        self.channels.iter().position(|known| name.is(known)).map(|bit| 1 << bit)
    }

    /// How an action ends and which channels it occupies, if the body has it.
    pub fn action(&self, action: &mind_lang::Term) -> Option<(ActionKind, Channels)> {
        self.actions.get(&action.key()?).copied()
    }

    /// What is wrong with calling an action that this body lacks, and what may have been meant.
    pub fn lacks(&self, name: &Name, arity: usize) -> (String, String) {
        let actions = &self.manifest.actions;
        let spelled = |wanted: &str| {
            actions.iter().find(|action| action.name == wanted).map(|action| format!("{wanted}/{}", action.arity))
        };
        let hint =
            match nearest(name.as_str(), actions.iter().map(|action| &action.name)).and_then(|near| spelled(near)) {
                Some(near) => format!("did you mean `{near}`?"),
                None => {
                    let all: Vec<String> =
                        actions.iter().map(|action| format!("{}/{}", action.name, action.arity)).collect();
                    format!("a goal begins with `!` and an internal action with `.`; the body has: {}", all.join(", "))
                }
            };
        (format!("the body `{}` has no action `{name}/{arity}`", self.manifest.kind), hint)
    }

    /// Each action and channel that a program names and this body lacks.
    pub fn check(&self, program: &Program) -> Vec<Diagnostic> {
        let mut errors = Vec::new();
        for (name, arity, span) in
            program.code.actions.iter().filter(|(name, arity, _)| !self.actions.contains_key(&name.key(*arity)))
        {
            let (message, hint) = self.lacks(name, *arity);
            errors.push(Diagnostic::error(*span, message).hint(hint));
        }
        let used = program.code.plans.iter().filter_map(|plan| plan.behavior.as_ref()?.uses.as_ref()).flatten();
        for (name, span) in used.filter(|(name, _)| self.channel(name).is_none()) {
            let error = Diagnostic::error(*span, format!("the body `{}` has no channel `{name}`", self.manifest.kind));
            errors.push(
                error.hint(format!("it has: {}", self.channels.join(", "))).suggest(name.as_str(), &self.channels),
            );
        }
        errors
    }
}

/// Why a spawn of this program with this body would be refused: one error for each action or channel that it lacks.
///
/// # Errors
/// What is wrong with the manifest itself.
#[doc(hidden)]
pub fn check_body(program: &Program, manifest: &Manifest) -> Result<Vec<Diagnostic>, String> {
    Ok(Body::new(manifest.clone())?.check(program))
}
