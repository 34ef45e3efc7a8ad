//! What the VM tells its host.

use std::{fmt, sync::Arc, time::Duration};

use bevy::reflect::Reflect;
use serde::{Deserialize, Serialize};
use thiserror::Error;

use crate::{
    builtins::split_command,
    source::{SourcePlace, hash_words},
    stage::{StageTransition, SystemRequest},
    value::{ScriptValue, ValueType},
};

/// What a [`ScriptVm`](crate::ScriptVm) is waiting for. Unless the variant says otherwise,
/// [`advance`](crate::ScriptVm::advance) ends the wait.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum VmStatus {
    /// Nothing: it can run.
    Ready,
    /// The reader, at a [`line`](crate::ScriptVm::line).
    Line,
    /// [`choose`](crate::ScriptVm::choose), at a [`menu`](crate::ScriptVm::menu).
    Menu,
    /// The stage to be drawn once.
    Frame,
    /// Time to pass.
    Time(Duration),
    /// A transition to end.
    Transition(Box<StageTransition>),
    /// A sound to be played.
    Sound(Arc<str>),
    /// The app to take note of a `system` command.
    System(SystemRequest),
    /// The host to carry out a command.
    Command(HostCall),
    /// [`answer`](crate::ScriptVm::answer), with the result of a function.
    Function(HostCall),
    /// The debugger.
    Paused,
    /// Nothing more: the script has ended.
    Finished,
    /// Nothing more: the script has gone wrong.
    Failed(ScriptFault),
}

/// A script's use of one of the host's commands or functions.
#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub struct HostCall {
    name: Arc<str>,
    arguments: Vec<ScriptValue>,
    written: Option<String>,
    /// Only commands are stored, and they have no result.
    #[serde(skip)]
    result_type: Option<ValueType>,
}

/// Tells one call of a host command from the others that a runner has made.
#[derive(Reflect, Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct CallId {
    pub number: u64,
    /// Of the command's name. A save from another session may hold the same number.
    hash: u64,
}

impl CallId {
    pub fn new(number: u64, call: &HostCall) -> Self {
        let hash = hash_words(0, call.name());
        Self { number, hash }
    }
}

impl HostCall {
    pub(super) fn new(
        name: Arc<str>,
        arguments: Vec<ScriptValue>,
        result_type: Option<ValueType>,
    ) -> Self {
        Self {
            name,
            arguments,
            written: None,
            result_type,
        }
    }

    pub(super) fn from_text(text: String) -> Self {
        let mut words = split_command(&text).into_iter();
        let name = words.next().unwrap_or_default().into();
        Self {
            written: Some(text),
            ..Self::new(name, words.map(Into::into).collect(), None)
        }
    }

    /// The command's or function's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The arguments. Those of a Yarn command are all text.
    pub fn arguments(&self) -> &[ScriptValue] {
        &self.arguments
    }

    /// The type that a Yarn script takes this function to return, if it says.
    pub fn result_type(&self) -> Option<ValueType> {
        self.result_type
    }
}

/// A Yarn command as it was written, with its values. Otherwise the name and each argument.
impl fmt::Display for HostCall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(written) = &self.written {
            return f.write_str(written);
        }
        f.write_str(&self.name)?;
        for argument in &self.arguments {
            write!(f, " {argument}")?;
        }
        Ok(())
    }
}

/// What stopped a running script. It displays with its file and line.
#[derive(Error, Serialize, Deserialize, Debug, Clone, PartialEq, Eq)]
pub struct ScriptFault {
    place: Option<SourcePlace>,
    message: String,
}

impl ScriptFault {
    pub(super) fn new(place: Option<SourcePlace>, message: String) -> Self {
        Self { place, message }
    }

    /// Where it happened, unless that was before the first statement.
    pub fn place(&self) -> Option<&SourcePlace> {
        self.place.as_ref()
    }

    /// What went wrong.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for ScriptFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(SourcePlace { file, line, .. }) = &self.place {
            write!(f, "{file}:{line}: ")?;
        }
        f.write_str(&self.message)
    }
}

/// Why a menu item cannot be chosen.
#[derive(Error, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ChoiceError {
    /// The script is not at a menu.
    #[error("no menu is open")]
    NoMenu,
    /// The index is past the last item.
    #[error("the menu has no such item")]
    NoSuchItem,
    /// The item's condition does not hold.
    #[error("that item is not available")]
    Unavailable,
}

/// No node, file or label has the name that was asked for.
#[derive(Error, Debug, Clone, PartialEq, Eq)]
#[error("there is no node, script or label `{name}`{hint}")]
pub struct UnknownSection {
    name: String,
    hint: String,
}

impl UnknownSection {
    pub(super) fn new(name: &str, suggestion: Option<&str>) -> Self {
        Self {
            name: name.to_owned(),
            hint: suggestion
                .map(|name| format!("; did you mean `{name}`?"))
                .unwrap_or_default(),
        }
    }
}
