//! The names by which programs know nodes. A node that is made again at the same path, after a load or with its level,
//! gets the same name.

use std::collections::BTreeMap;

use godot::classes::Engine;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::mind::Mind;

#[derive(Default)]
pub struct Names {
    nodes: FxHashMap<String, InstanceId>,
    names: FxHashMap<InstanceId, String>,
    /// Where the node of each name was when it was named or saved, and the same the other way round.
    paths: BTreeMap<String, String>,
    by_path: FxHashMap<String, String>,
    /// With so many names, those of freed nodes are swept out.
    sweep_at: usize,
}

/// Whether it is about to be freed, alone or with a node above it.
pub fn is_doomed(node: &Gd<Node>) -> bool {
    std::iter::successors(Some(node.clone()), |node| node.get_parent()).any(|node| node.is_queued_for_deletion())
}

/// `Food Bowl` and `FoodBowl` are `food_bowl`, and a node that Godot has named `@Area3D@7` is `area_3d_7`.
fn plain_name(node: &Gd<Node>) -> String {
    let name = GString::from(&node.get_name()).to_snake_case().to_string();
    let words: Vec<_> = name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "node".into() } else { words.join("_") }
}

impl Names {
    pub fn name_of(&mut self, node: &Gd<Node>) -> String {
        if let Some(name) = self.names.get(&node.instance_id()) {
            return name.clone();
        }
        let mind = node.get_children().iter_shared().find_map(|child| child.try_cast::<Mind>().ok());
        let chosen = mind.map(|mind| mind.bind().agent_name.to_string()).filter(|name| !name.is_empty());
        self.register(node, &chosen.unwrap_or_else(|| plain_name(node)))
    }

    /// Gives the name that it got: this one, or with a number if another node has that.
    pub fn register(&mut self, node: &Gd<Node>, wanted: &str) -> String {
        if self.names.len() >= self.sweep_at {
            self.sweep();
        }
        let is_like = |name: &String| {
            name.rsplit_once('_').is_some_and(|(stem, number)| stem == wanted && number.parse::<u32>().is_ok())
        };
        let former = path_of(node).and_then(|path| self.by_path.get(&path).cloned()).filter(is_like);
        let mut names =
            former.into_iter().chain([wanted.to_owned()]).chain((2..).map(|number| format!("{wanted}_{number}")));
        let name = names.find(|name| self.holder(name).is_none_or(|holder| holder == *node)).unwrap_or_default();
        self.give(node, &name);
        name
    }

    pub fn node_named(&self, name: &str) -> Option<Gd<Node>> {
        Gd::try_from_instance_id(*self.nodes.get(name)?).ok().filter(|node| !is_doomed(node))
    }

    /// Also names a node that stands where the last of this name did.
    pub fn recognise(&mut self, name: &str) -> Option<Gd<Node>> {
        self.node_named(name).or_else(|| self.holder(name).inspect(|node| self.give(node, name)))
    }

    /// Also looks through the tree, for a name that a program has from its own text.
    pub fn find(&mut self, name: &str) -> Option<Gd<Node>> {
        if let Some(known) = self.recognise(name) {
            return Some(known);
        }
        let mut unvisited = std::collections::VecDeque::from_iter(root());
        while let Some(node) = unvisited.pop_front() {
            if !self.names.contains_key(&node.instance_id()) && plain_name(&node) == name && !is_doomed(&node) {
                self.give(&node, name);
                return Some(node);
            }
            unvisited.extend(node.get_children().iter_shared());
        }
        None
    }

    /// Each name with its node's path, for a save.
    pub fn to_save(&self) -> BTreeMap<String, String> {
        let mut paths = self.paths.clone();
        for name in self.nodes.keys() {
            match self.holder(name).as_ref().and_then(path_of) {
                Some(path) => paths.insert(name.clone(), path),
                None => paths.remove(name),
            };
        }
        paths
    }

    /// The nodes at a save's paths take its names. Any other keeps its own, unless that is now taken.
    pub fn load(&mut self, paths: BTreeMap<String, String>) {
        self.by_path = paths.iter().map(|(name, path)| (path.clone(), name.clone())).collect();
        self.paths = paths;
        for (name, path) in self.paths.clone() {
            node_at(&path).inspect(|node| self.give(node, &name));
        }
    }

    fn holder(&self, name: &str) -> Option<Gd<Node>> {
        let heir = || node_at(self.paths.get(name)?).filter(|node| !self.names.contains_key(&node.instance_id()));
        self.node_named(name).or_else(heir)
    }

    /// A node that had the name loses it.
    pub fn give(&mut self, node: &Gd<Node>, name: &str) {
        let id = node.instance_id();
        if let Some(former) = self.nodes.insert(name.into(), id).filter(|former| *former != id) {
            self.names.remove(&former);
        }
        if let Some(former) = self.names.insert(id, name.into()).filter(|former| former != name) {
            self.nodes.remove(&former);
        }
        if let Some(path) = path_of(node) {
            self.paths.insert(name.into(), path.clone()).map(|former| self.by_path.remove(&former));
            self.by_path.insert(path, name.into());
        }
    }

    fn sweep(&mut self) {
        for (name, _) in self.nodes.extract_if(|_, id| !id.lookup_validity()) {
            self.paths.remove(&name);
        }
        self.names.retain(|id, _| id.lookup_validity());
        self.by_path.retain(|_, name| self.paths.contains_key(name));
        self.sweep_at = (2 * self.names.len()).max(1024);
    }
}

fn root() -> Option<Gd<Node>> {
    Engine::singleton().get_main_loop()?.try_cast::<SceneTree>().ok()?.get_root().map(Gd::upcast)
}

fn path_of(node: &Gd<Node>) -> Option<String> {
    node.is_inside_tree().then(|| node.get_path().to_string())
}

fn node_at(path: &str) -> Option<Gd<Node>> {
    root().filter(|root| root.is_inside_tree())?.get_node_or_null(path).filter(|node| !is_doomed(node))
}
