//! Mindwire for Godot 4, on [`body_client::World`]. Its classes are `MindWorld`, `Mind`, `MindAct`, `MindGoal` and
//! `MindTerm`.
//!
//! Invariant: nothing is borrowed while a script runs or a signal is emitted, since either may call back into any of them.

mod act;
mod actions;
mod arguments;
mod awaiting;
mod body;
mod cast;
mod controls;
mod editor;
mod events;
mod files;
mod goal;
mod mind;
mod names;
mod run;
mod script_errors;
mod stage;
mod term;
mod values;
mod world;

use godot::prelude::*;

struct Mindwire;

#[gdextension]
unsafe impl ExtensionLibrary for Mindwire {
    /// A game is exported with the library that it was edited with, whose help pages are no reason for a warning.
    fn on_stage_init(stage: InitStage) {
        const SUPPRESSED: &str = "GDRUST_SUPPRESSED_WARNINGS";
        if stage == InitStage::Core && std::env::var_os(SUPPRESSED).is_none() {
            // SAFETY: a game loads its extensions as it starts, before any of its own code runs.
            unsafe { std::env::set_var(SUPPRESSED, "RegisterDocsInExport") };
        }
    }
}
