//! Starts the addon's scripts for the editor, so that users have no plugin to enable.

use godot::classes::{EditorPlugin, IEditorPlugin, ResourceLoader};
use godot::prelude::*;

#[derive(GodotClass)]
#[class(tool, init, base = EditorPlugin, internal)]
struct MindwirePlugin {
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for MindwirePlugin {
    fn ready(&mut self) {
        if let Some(plugin) = instantiate::<Node>("res://addons/mindwire/editor/plugin.gd") {
            self.base_mut().add_child(&plugin);
        }
    }
}

/// An object of this script, if the project has it. An export leaves the editor's scripts out.
pub fn instantiate<T: GodotClass>(script: &str) -> Option<Gd<T>> {
    let mut loader = ResourceLoader::singleton();
    let mut script = loader.exists(script).then(|| loader.load(script))??;
    script.try_call("new", &[]).ok()?.try_to().ok()
}
