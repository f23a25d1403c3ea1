//! The names by which programs know nodes.

use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::mind::Mind;

#[derive(Default)]
pub struct Names {
    nodes: FxHashMap<String, InstanceId>,
    names: FxHashMap<InstanceId, String>,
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
            self.names.retain(|id, _| id.lookup_validity());
            self.nodes.retain(|_, id| id.lookup_validity());
            self.sweep_at = (2 * self.names.len()).max(1024);
        }
        let (id, numbered) = (node.instance_id(), (2..).map(|number| format!("{wanted}_{number}")));
        let is_free = |name: &String| self.node_named(name).is_none_or(|holder| holder.instance_id() == id);
        let name = std::iter::once(wanted.to_owned()).chain(numbered).find(is_free).unwrap_or_default();
        if let Some(former) = self.names.insert(id, name.clone()).filter(|former| self.nodes.get(former) == Some(&id)) {
            self.nodes.remove(&former);
        }
        self.nodes.insert(name.clone(), id);
        name
    }

    pub fn node_named(&self, name: &str) -> Option<Gd<Node>> {
        Gd::try_from_instance_id(*self.nodes.get(name)?).ok().filter(|node| !is_doomed(node))
    }

    /// Also looks through the tree, for a name that a program has from its own text.
    pub fn find(&mut self, name: &str, beside: &Gd<Node>) -> Option<Gd<Node>> {
        if self.nodes.contains_key(name) {
            return self.node_named(name);
        }
        let root = beside.get_tree_or_null().and_then(|tree| tree.get_root()).map(Gd::upcast::<Node>);
        let mut unvisited = std::collections::VecDeque::from_iter(root);
        while let Some(node) = unvisited.pop_front() {
            if !self.names.contains_key(&node.instance_id()) && plain_name(&node) == name && !is_doomed(&node) {
                self.register(&node, name);
                return Some(node);
            }
            unvisited.extend(node.get_children().iter_shared());
        }
        None
    }
}
