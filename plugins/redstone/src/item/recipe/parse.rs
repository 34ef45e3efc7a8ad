//! Reads `recipes.txt`, which explains its own notation.

use std::{collections::BTreeMap, iter, sync::OnceLock};

use super::{Ingredient, Recipe};

/// The members of each set, by its name.
#[derive(Default)]
struct Sets(BTreeMap<String, Vec<String>>);

pub(super) fn recipes(text: &str) -> Vec<Recipe> {
    let text = text.replace('\r', "").replace("\\\n", " ");
    let (mut sets, mut recipes) = (Sets::default(), Vec::new());
    for line in text.lines().filter(|line| !line.starts_with('#')) {
        if let Some((name, members)) = line.strip_prefix('$').and_then(|it| it.split_once(" = ")) {
            let members = members.split_whitespace().flat_map(|it| sets.expand(it));
            let members = members.flat_map(|it| sets.ingredient(&it)).collect();
            sets.0.insert(name.to_owned(), members);
        } else if !line.is_empty() {
            for line in sets.expand(line) {
                recipes.push(sets.recipe(&line).expect("a recipe should be well formed"));
            }
        }
    }
    recipes
}

impl Sets {
    /// The text once for each member of the set that it has in braces.
    fn expand(&self, text: &str) -> Vec<String> {
        let Some(name) = text.split(['{', '}']).nth(1) else {
            return vec![text.to_owned()];
        };
        let place = format!("{{{name}}}");
        let members = self.0[name].iter();
        members.map(|member| text.replace(&place, member)).collect()
    }

    fn ingredient(&self, word: &str) -> Ingredient {
        match word.strip_prefix('$') {
            Some(name) => self.0[name].clone(),
            None => word.split('|').map(str::to_owned).collect(),
        }
    }

    fn recipe(&self, line: &str) -> Option<Recipe> {
        let (result, ingredients) = line.split_once(" = ")?;
        let (count, name) = counted(result)?;
        let (mut slots, mut width) = (Vec::new(), None);
        if let Some(shaped) = ingredients.strip_prefix('[') {
            let (shape, keys) = shaped.split_once(']')?;
            width = shape.split('/').map(str::len).next();
            for symbol in shape.chars().filter(|&symbol| symbol != '/') {
                let mut keys = keys.split_whitespace();
                slots.push(match keys.find_map(|key| key.strip_prefix(symbol)) {
                    Some(key) => self.ingredient(key.strip_prefix('=')?),
                    None => (symbol == '.').then(Vec::new)?,
                });
            }
        } else {
            for word in ingredients.split_whitespace() {
                let (count, word) = counted(word)?;
                slots.extend(iter::repeat_n(self.ingredient(word), count.into()));
            }
        }
        Some(Recipe {
            slots,
            width,
            name: name.to_owned(),
            count,
            result: OnceLock::new(),
        })
    }
}

/// Splits `4*stick`.
fn counted(word: &str) -> Option<(u8, &str)> {
    let (count, name) = word.split_once('*').unwrap_or(("1", word));
    Some((count.parse().ok()?, name))
}
