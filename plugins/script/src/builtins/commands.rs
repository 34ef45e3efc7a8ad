//! The built-in commands: `<<fadein>>` in Yarn, `fadein` in `.adv`. The manual calls them stage
//! directions.
//!
//! A command reads its words into a [`CommandEffect`], which the VM then applies. To add one:
//!
//! 1. Write the function that reads its [`Arguments`], in the file for its topic.
//! 2. Add a line to [`COMMANDS`].
//! 3. If no effect does what it needs, add one in [`effect`].

mod arguments;
mod audio;
mod effect;
mod pictures;
mod system;

use self::arguments::Arguments;
pub(crate) use self::{
    arguments::{BadArgument, split_command},
    effect::{CommandEffect, EffectContext, EffectWait},
};

/// Every built-in command. Names are in lower case.
const COMMANDS: &[BuiltinCommand] = &[
    BuiltinCommand::new("load", pictures::load),
    BuiltinCommand::new("clear", pictures::clear),
    BuiltinCommand::new("update", pictures::update),
    BuiltinCommand::new("cutin", pictures::cut_in),
    BuiltinCommand::new("cutout", pictures::cut_out),
    BuiltinCommand::new("fadein", pictures::fade_in),
    BuiltinCommand::new("fadeout", pictures::fade_out),
    BuiltinCommand::new("whitein", pictures::white_in),
    BuiltinCommand::new("whiteout", pictures::white_out),
    BuiltinCommand::new("wipein", pictures::wipe_in),
    BuiltinCommand::new("wipeout", pictures::wipe_out),
    BuiltinCommand::new("flash", pictures::flash),
    BuiltinCommand::new("shake", pictures::shake),
    BuiltinCommand::new("music", audio::music),
    BuiltinCommand::new("stopm", audio::stop_music),
    BuiltinCommand::new("sound", audio::sound),
    BuiltinCommand::new("wait", system::wait),
    BuiltinCommand::new("mode", system::mode),
    BuiltinCommand::new("system", system::system),
];

/// A command that every script has.
pub(crate) struct BuiltinCommand {
    name: &'static str,
    read: fn(&mut Arguments) -> Result<CommandEffect, BadArgument>,
}

impl BuiltinCommand {
    const fn new(
        name: &'static str,
        read: fn(&mut Arguments) -> Result<CommandEffect, BadArgument>,
    ) -> Self {
        Self { name, read }
    }

    /// The command called `name`, in any letter case.
    pub fn named(name: &str) -> Option<&'static Self> {
        COMMANDS
            .iter()
            .find(|command| command.name.eq_ignore_ascii_case(name))
    }

    pub fn names() -> impl Iterator<Item = &'static str> + Clone {
        COMMANDS.iter().map(|command| command.name)
    }

    /// What the command does with these words after its name.
    pub fn parse(&self, words: &[impl AsRef<str>]) -> Result<CommandEffect, BadArgument> {
        let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
        let mut arguments = Arguments::new(&words);
        let effect = (self.read)(&mut arguments)?;
        arguments.expect_end(self.name)?;
        Ok(effect)
    }
}
