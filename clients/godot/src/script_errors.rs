//! Counts the errors of scripts. To its caller, a function that has one just returns.

use godot::classes::Os;
use godot::prelude::*;

use crate::editor::instantiate;

/// It counts none in a release export, where Godot looks for few.
pub struct ScriptErrors(Option<(Gd<Object>, StringName)>);

impl ScriptErrors {
    pub fn listen() -> ScriptErrors {
        let mut os = Os::singleton();
        let logger =
            os.is_debug_build().then(|| instantiate::<Object>("res://addons/mindwire/script_errors.gd")).flatten();
        ScriptErrors(
            logger.inspect(|logger| _ = os.call("add_logger", &[logger.to_variant()])).zip(Some("count".into())),
        )
    }

    pub fn count(&self) -> i64 {
        self.0.as_ref().map_or(0, |(logger, count)| logger.get(count).try_to().unwrap_or_default())
    }
}

impl Drop for ScriptErrors {
    fn drop(&mut self) {
        self.0.take().map(|(logger, _)| Os::singleton().call("remove_logger", &[logger.to_variant()]));
    }
}
