//! Reading a typed command.

use std::{collections::VecDeque, str::FromStr};

use thiserror::Error;

use super::{CommandUsage, EditCommand, EditDirection, PastePlace, Transfer};
use crate::{
    BlockBox, BlockPos, Facing, ParseBlockError,
    edit::{
        clipboard::PasteAir,
        pattern::{BlockFilter, BlockPattern, split_outside_brackets},
    },
};

/// In characters.
const MAX_QUOTED: usize = 40;

const ALIASES: &[(&str, &str)] = &[
    ("hpos1", "pos1"),
    ("hpos2", "pos2"),
    ("1", "pos1"),
    ("2", "pos2"),
    ("desel", "sel"),
    ("deselect", "sel"),
    ("re", "replace"),
    ("rep", "replace"),
];

/// Any beginning of one of these words will do.
const DIRECTIONS: &[(&str, EditDirection)] = &[
    ("me", EditDirection::Me),
    ("north", EditDirection::Towards(Facing::North)),
    ("south", EditDirection::Towards(Facing::South)),
    ("east", EditDirection::Towards(Facing::East)),
    ("west", EditDirection::Towards(Facing::West)),
    ("up", EditDirection::Towards(Facing::Up)),
    ("down", EditDirection::Towards(Facing::Down)),
    ("forward", EditDirection::Turned(0)),
    ("right", EditDirection::Turned(1)),
    ("backward", EditDirection::Turned(2)),
    ("left", EditDirection::Turned(3)),
];

/// Why some text is not an [`EditCommand`].
#[derive(Error, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParseCommandError {
    /// No command has this name.
    #[error("There is no command `{0}`.")]
    Unknown(String),
    /// What follows the name is wrong.
    #[error("{cause}. Usage: {}", [.usage.name, .usage.arguments].join(" ").trim_end())]
    Arguments {
        /// What is wrong with it.
        cause: String,
        /// What it should be like.
        usage: CommandUsage,
    },
}

/// Case does not matter, nor does the number of slashes, and commas do as well as blanks.
impl FromStr for EditCommand {
    type Err = ParseCommandError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.to_lowercase();
        let words = split_outside_brackets(&text, |c| c == ',' || c.is_whitespace());
        let mut words = Words(words.collect());
        let typed = words.0.pop_front().unwrap_or_default();
        let name = typed.trim_start_matches('/');
        let name = ALIASES
            .iter()
            .find(|it| it.0 == name)
            .map_or(name, |it| it.1);
        let is_named = |it: &&CommandUsage| it.name.trim_start_matches('/') == name;
        let Some(&usage) = Self::USAGES.iter().find(is_named) else {
            return Err(ParseCommandError::Unknown(shortened(typed)));
        };
        // Here commas join a list, and only blanks part it from the block that replaces it.
        let lists = text.split(',').map(str::trim).collect::<Vec<_>>().join(",");
        if name == "replace" {
            words = Words(
                split_outside_brackets(&lists, char::is_whitespace)
                    .skip(1)
                    .collect(),
            );
        }
        let command = words.command(name).and_then(|it| words.end().map(|()| it));
        command.map_err(|Cause(cause)| ParseCommandError::Arguments { cause, usage })
    }
}

struct Cause(String);

impl From<ParseBlockError> for Cause {
    fn from(error: ParseBlockError) -> Self {
        let mut cause = error.to_string();
        if let Some(first) = cause.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        Self(cause)
    }
}

/// The words that have yet to be read.
struct Words<'a>(VecDeque<&'a str>);

impl Words<'_> {
    fn command(&mut self, name: &str) -> Result<EditCommand, Cause> {
        Ok(match name {
            "pos1" => EditCommand::First(self.optional_position()?),
            "pos2" => EditCommand::Second(self.optional_position()?),
            "sel" => EditCommand::Deselect,
            "expand" if self.take("vert") => EditCommand::ExpandVertically,
            "expand" => EditCommand::Expand(self.distances()?, self.direction()?),
            "contract" => EditCommand::Contract(self.distances()?, self.direction()?),
            "shift" => EditCommand::Shift(self.distance()?, self.direction()?),
            "size" => EditCommand::Size,
            "count" => EditCommand::Count(self.filter()?),
            "copy" => EditCommand::Copy,
            "cut" => EditCommand::Cut,
            "paste" => self.paste()?,
            "set" => fill(None, None, self.block()?),
            "replace" => self.replace()?,
            "move" => EditCommand::Move(self.number()?.unwrap_or(1), self.transfer()?),
            "stack" => EditCommand::Stack(self.times()?, self.transfer()?),
            "rotate" => match self.number()?.ok_or_else(|| missing("angle"))? {
                degrees if degrees % 90 == 0 => EditCommand::Rotate(degrees / 90),
                _ => return Err(Cause("Blocks turn only by multiples of 90".to_owned())),
            },
            "flip" => EditCommand::Flip(self.direction()?),
            "undo" => EditCommand::Undo(self.times()?),
            "redo" => EditCommand::Redo(self.times()?),
            "setblock" if self.0.len() > 1 && is_number(self.0[0]) => {
                let pos = self.position()?;
                self.fill(pos.into())?
            }
            "setblock" => EditCommand::SetPointed(self.block()?),
            _ => {
                let region = BlockBox::between(self.position()?, self.position()?);
                self.fill(region)?
            }
        })
    }

    fn replace(&mut self) -> Result<EditCommand, Cause> {
        let block = self.0.pop_back().ok_or_else(|| missing("block"))?;
        if self.0.len() > 1 || split_outside_brackets(block, |c| c == ',').count() > 1 {
            let cause = "Give one list with commas and then one block, with `_` in their names";
            return Err(Cause(cause.to_owned()));
        }
        let filter = self.0.pop_front().unwrap_or_default().parse()?;
        Ok(fill(None, Some(filter), block.parse()?))
    }

    fn paste(&mut self) -> Result<EditCommand, Cause> {
        let [skips_air, is_original, selects] = self.flags(['a', 'o', 's'])?;
        let place = if is_original {
            PastePlace::Original
        } else {
            self.optional_position()?
                .map_or(PastePlace::Preview, PastePlace::At)
        };
        let air = PasteAir::skipped_if(skips_air);
        Ok(EditCommand::Paste {
            place,
            air,
            selects,
        })
    }

    /// What follows the positions of `/setblock` and `/fill`.
    fn fill(&mut self, region: BlockBox) -> Result<EditCommand, Cause> {
        let is_mode = |word: &&str| matches!(*word, "keep" | "replace" | "destroy");
        let mode = self.0.iter().position(is_mode).unwrap_or(self.0.len());
        let block = Words(self.0.drain(..mode).collect()).block()?;
        let only = match self.0.pop_front() {
            Some("keep") => Some([BlockPattern::air()].into_iter().collect()),
            Some("replace") if !self.0.is_empty() => Some(self.filter()?),
            _ => None,
        };
        Ok(fill(Some(region), only, block))
    }

    fn transfer(&mut self) -> Result<Transfer, Cause> {
        let [skips_air, selects] = self.flags(['a', 's'])?;
        Ok(Transfer {
            direction: self.direction()?,
            air: PasteAir::skipped_if(skips_air),
            selects,
        })
    }

    /// Takes the flags from anywhere, be they apart or together as in `-as`.
    fn flags<const N: usize>(&mut self, known: [char; N]) -> Result<[bool; N], Cause> {
        let is_flag = |word: &&str| word.starts_with('-') && !is_number(word);
        let (flags, rest): (VecDeque<_>, _) = self.0.drain(..).partition(is_flag);
        self.0 = rest;
        match flags
            .iter()
            .find(|it| it[1..].contains(|c| !known.contains(&c)))
        {
            Some(flag) => Err(wrong(flag, "a flag of this command")),
            None => Ok(known.map(|letter| flags.iter().any(|it| it.contains(letter)))),
        }
    }

    /// Takes the first number, wherever it is.
    fn number(&mut self) -> Result<Option<i32>, Cause> {
        let index = self.0.iter().position(|word| is_number(word));
        let word = index.and_then(|index| self.0.remove(index));
        word.map(whole_number).transpose()
    }

    fn times(&mut self) -> Result<u32, Cause> {
        match self.number()?.unwrap_or(1) {
            times @ 1.. => Ok(times.unsigned_abs()),
            times => Err(wrong(&times.to_string(), "a count of 1 or more")),
        }
    }

    fn distance(&mut self) -> Result<i32, Cause> {
        self.number()?.ok_or_else(|| missing("distance"))
    }

    fn distances(&mut self) -> Result<[i32; 2], Cause> {
        Ok([self.distance()?, self.number()?.unwrap_or(0)])
    }

    fn direction(&mut self) -> Result<EditDirection, Cause> {
        let Some(word) = self.0.pop_front() else {
            return Ok(EditDirection::Me);
        };
        let found = DIRECTIONS.iter().find(|(name, _)| name.starts_with(word));
        let found = found.ok_or_else(|| wrong(word, "a direction such as north, up, left or me"));
        Ok(found?.1)
    }

    fn position(&mut self) -> Result<BlockPos, Cause> {
        let mut next = |name| whole_number(self.0.pop_front().ok_or_else(|| missing(name))?);
        Ok(BlockPos::new(next("X")?, next("Y")?, next("Z")?))
    }

    fn optional_position(&mut self) -> Result<Option<BlockPos>, Cause> {
        (!self.0.is_empty()).then(|| self.position()).transpose()
    }

    /// All that is left, as one block.
    fn block(&mut self) -> Result<BlockPattern, Cause> {
        match self.0.drain(..).collect::<Vec<_>>()[..] {
            [] => Err(missing("block")),
            ref words => Ok(words.join(" ").parse()?),
        }
    }

    fn filter(&mut self) -> Result<BlockFilter, Cause> {
        self.0.drain(..).map(|word| Ok(word.parse()?)).collect()
    }

    fn take(&mut self, word: &str) -> bool {
        self.0.pop_front_if(|first| *first == word).is_some()
    }

    fn end(&self) -> Result<(), Cause> {
        let extra = self.0.front();
        extra.map_or(Ok(()), |word| Err(wrong(word, "expected there")))
    }
}

fn fill(region: Option<BlockBox>, only: Option<BlockFilter>, block: BlockPattern) -> EditCommand {
    EditCommand::Fill {
        region,
        only,
        block,
    }
}

/// Whether it was meant as one.
fn is_number(word: &str) -> bool {
    let digits = word.trim_start_matches(['-', '+']);
    digits.starts_with(|c: char| c.is_ascii_digit() || c == '~')
}

fn whole_number(word: &str) -> Result<i32, Cause> {
    let wanted = "a whole number from -2147483648 to 2147483647";
    word.parse().map_err(|_| wrong(word, wanted))
}

fn missing(what: &str) -> Cause {
    Cause(format!("The {what} is missing"))
}

fn wrong(word: &str, wanted: &str) -> Cause {
    Cause(format!("`{}` is not {wanted}", shortened(word)))
}

fn shortened(word: &str) -> String {
    word.chars().take(MAX_QUOTED).collect()
}
