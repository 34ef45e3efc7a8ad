//! The reader's choice of language.

use bevy::prelude::*;

use crate::{ScriptRunner, StringTable};

/// The translations that the reader of a [`ScriptStage`](crate::ScriptStage) can switch to.
///
/// With any, the toolbar offers [`NextLanguage`](crate::StageAction::NextLanguage).
#[derive(Component, Reflect, Debug, Default, Clone, PartialEq, Eq, Deref, DerefMut)]
#[reflect(Component, Default)]
#[type_path = "bevy_tickwork_script::view::languages"]
pub struct StageLanguages(pub Vec<Handle<StringTable>>);

impl StageLanguages {
    /// Goes on to the next translation, and from the last to the script's own language.
    pub(crate) fn switch(&self, runner: &mut ScriptRunner) {
        let current = self
            .iter()
            .position(|table| Some(table) == runner.translation());
        let next = current.map_or(0, |current| current + 1);
        runner.set_translation(self.get(next).cloned());
    }
}
