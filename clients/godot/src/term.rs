//! `MindTerm`.

use body_client::Term;
use godot::prelude::*;

use crate::values::{self, reported};
use crate::world::MindWorld;

/// A value of the agent language, such as `tree(oak, 9)`. It prints as source text.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub struct MindTerm {
    pub term: Term,
    /// The name of an atom or a structure.
    #[var(get = get_name, no_set)]
    name: PhantomVar<GString>,
    /// The arguments of a structure, or the items of a list. An atom among them is a String.
    #[var(get = get_args, no_set)]
    args: PhantomVar<VarArray>,
    /// The annotations of a structure.
    #[var(get = get_annotations, no_set)]
    annotations: PhantomVar<VarArray>,
}

impl MindTerm {
    pub fn wrap(term: Term) -> Gd<MindTerm> {
        let (name, args, annotations) = Default::default();
        Gd::from_object(MindTerm { term, name, args, annotations })
    }
}

#[godot_api]
impl IRefCounted for MindTerm {
    fn to_string(&self) -> GString {
        GString::from(&self.term.to_string())
    }
}

#[godot_api]
impl MindTerm {
    /// Reads source text, such as `tree(oak, Height)`. It gives null if that is no term.
    #[func]
    fn parse(source: GString) -> Option<Gd<MindTerm>> {
        reported(values::whole(&source.to_variant(), &mut name_anywhere)).map(MindTerm::wrap)
    }

    /// A name with arguments. A String among them is always one atom.
    #[func]
    fn of(name: GString, args: AnyArray) -> Option<Gd<MindTerm>> {
        reported(values::structure(name.into(), args.iter_shared(), &mut name_anywhere)).map(MindTerm::wrap)
    }

    /// A string of the agent language: `"woof"`, and not the atom `woof`.
    #[func]
    fn text(text: GString) -> Gd<MindTerm> {
        MindTerm::wrap(Term::string(text))
    }

    /// Whether a term is this pattern with its variables filled in.
    #[func]
    fn matches(&self, other: Variant) -> bool {
        reported(values::whole(&other, &mut name_anywhere)).is_some_and(|other| self.term.matches(&other))
    }

    /// Whether it is a blank in a pattern.
    #[func]
    fn is_variable(&self) -> bool {
        matches!(self.term, Term::Variable(_))
    }

    #[func]
    fn get_name(&self) -> GString {
        self.term.name().unwrap_or_default().into()
    }

    #[func]
    fn get_args(&self) -> VarArray {
        let args = if let Term::List(items) = &self.term { items } else { self.term.args() };
        args.iter().map(values::plain).collect()
    }

    #[func]
    fn get_annotations(&self) -> VarArray {
        self.term.annotations().iter().map(values::plain).collect()
    }
}

fn name_anywhere(node: &Gd<Node>) -> Result<String, String> {
    let world = MindWorld::of(node.clone())
        .ok_or_else(|| format!("{node} has no name yet, as it is in no MindWorld's tree"))?;
    Ok(world.bind().stage.names.borrow_mut().name_of(node))
}
