//! The slots that `fill` and `holds` list, such as `0=redstone*41 1-4=stick"filter"`.

use super::words::{quoted, split_quoted};
use crate::{Inventory, ItemStack};

/// No container has more.
const SLOTS: u8 = Inventory::CHEST;
/// How deep boxes may be put into boxes.
const MAX_DEPTH: usize = 8;

pub(super) fn parse_slots(text: &str) -> Result<Inventory, String> {
    if text.eq_ignore_ascii_case("nothing") {
        return Ok(Inventory::default());
    }
    let mut reader = Reader { rest: text };
    let inventory = reader.slots(0)?;
    if reader.rest.is_empty() {
        Ok(inventory)
    } else {
        Err(misspelt(reader.rest))
    }
}

/// Whether `found` has just the `wanted` stacks. A name, contents or a disabled slot count only
/// where they are given.
pub(super) fn matches_slots(found: &Inventory, wanted: &Inventory) -> bool {
    let matches_stack = |found: &ItemStack, wanted: &ItemStack| {
        (found.name(), found.count()) == (wanted.name(), wanted.count())
            && (wanted.custom_name().is_none() || found.custom_name() == wanted.custom_name())
            && (wanted.contents().is_empty() || matches_slots(found.contents(), wanted.contents()))
    };
    found.iter().count() == wanted.iter().count()
        && wanted
            .iter()
            .all(|(slot, it)| found.get(slot).is_some_and(|own| matches_stack(own, it)))
        && wanted.disabled_slots().all(|slot| found.is_disabled(slot))
}

struct Reader<'a> {
    rest: &'a str,
}

impl<'a> Reader<'a> {
    /// Reads up to the end of the text, or a closing brace.
    fn slots(&mut self, depth: usize) -> Result<Inventory, String> {
        let mut inventory = Inventory::default();
        while !self.rest.is_empty() && !self.rest.starts_with('}') {
            let entry = self.rest;
            let first = self.number().ok_or_else(|| misspelt(entry))?;
            let last = if self.skip('-') {
                self.number()
            } else {
                Some(first)
            };
            let last = last.filter(|&last| first <= last && self.skip('='));
            let last = last.ok_or_else(|| misspelt(entry))?;
            if last >= SLOTS.into() {
                return Err(format!("slots go from 0 to {}, not {last}", SLOTS - 1));
            }
            let stack = self.stack(entry, depth)?;
            for slot in first as u8..=last as u8 {
                if inventory.is_disabled(slot) || inventory.set(slot, stack.clone()).is_some() {
                    return Err(format!("slot {slot} is given twice"));
                }
                inventory.set_disabled(slot, stack.is_none());
                if stack.is_none() && !inventory.is_disabled(slot) {
                    return Err(format!("a crafter has no slot {slot} to disable"));
                }
            }
            self.skip(',');
        }
        Ok(inventory)
    }

    /// `None` is a disabled slot.
    fn stack(&mut self, entry: &str, depth: usize) -> Result<Option<ItemStack>, String> {
        let name = self.word(|it| it.is_ascii_alphanumeric() || "_:./".contains(it));
        let mut stack = match name.to_ascii_lowercase().as_str() {
            "" => return Err(misspelt(entry)),
            "disabled" => return Ok(None),
            "air" | "minecraft:air" | "nothing" => {
                return Err("leave out a slot that is empty".to_owned());
            }
            name => ItemStack::new(name, 1),
        };
        if self.rest.starts_with('"') {
            let (name, rest) = split_quoted(self.rest).ok_or("a name has no closing `\"`")?;
            (stack, self.rest) = (stack.with_custom_name(name), rest.trim_start());
        }
        if self.skip('{') {
            if depth == MAX_DEPTH {
                return Err(format!("boxes nest {MAX_DEPTH} deep at most"));
            }
            stack = stack.with_contents(self.slots(depth + 1)?);
            if !self.skip('}') {
                return Err("a `{` has no `}`".to_owned());
            }
        }
        if self.skip('*') {
            let count = self.number().ok_or_else(|| misspelt(entry))?;
            let fitting = u8::try_from(count).ok().filter(|&count| count > 0);
            let error = || format!("a stack has 1 to {} items, not {count}", u8::MAX);
            stack = stack.with_count(fitting.ok_or_else(error)?);
        }
        Ok(Some(stack))
    }

    fn number(&mut self) -> Option<u64> {
        self.word(|it| it.is_ascii_alphanumeric()).parse().ok()
    }

    fn word(&mut self, is_in_word: impl Fn(char) -> bool) -> &'a str {
        let end = self.rest.find(|it| !is_in_word(it));
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest.trim_start();
        word
    }

    /// Returns whether `symbol` came next.
    fn skip(&mut self, symbol: char) -> bool {
        let rest = self.rest.strip_prefix(symbol);
        self.rest = rest.unwrap_or(self.rest).trim_start();
        rest.is_some()
    }
}

fn misspelt(entry: &str) -> String {
    let word = entry.split_whitespace().next().unwrap_or_default();
    format!("{} is not a stack such as `0=redstone*2`", quoted(word))
}
