//! Finding what the slots of a crafter make.

mod parse;

use std::sync::{Arc, LazyLock, OnceLock};

use bevy::platform::collections::HashMap;

use super::{Dispensing, Inventory, ItemStack};

/// The length of a side of the grid.
const SIDE: usize = 3;

/// The recipes that each item is an ingredient of.
static BY_INGREDIENT: LazyLock<HashMap<String, Vec<Arc<Recipe>>>> = LazyLock::new(|| {
    let mut index = HashMap::<_, Vec<_>>::new();
    for recipe in parse::recipes(include_str!("recipes.txt")) {
        let recipe = Arc::new(recipe);
        let mut names: Vec<_> = recipe.slots.iter().flatten().collect();
        names.sort_unstable();
        names.dedup();
        for name in names {
            index.entry(name.clone()).or_default().push(recipe.clone());
        }
    }
    index
});

/// The names of which any will do. There are none for a slot that has to be empty.
type Ingredient = Vec<String>;

#[derive(Debug)]
struct Recipe {
    /// Row by row if it has a shape. If it has none, no item suits two different ingredients.
    slots: Vec<Ingredient>,
    /// Of its shape, if it has one.
    width: Option<usize>,
    name: String,
    count: u8,
    /// Shared by all that it makes, which are then the quickest to compare.
    result: OnceLock<ItemStack>,
}

pub(super) fn craft(grid: &Inventory) -> Option<ItemStack> {
    let (_, first) = grid.iter().next()?;
    let recipes = BY_INGREDIENT.get(first.name())?;
    let laid = Laid::of(grid)?;
    let recipe = recipes.iter().find(|recipe| recipe.matches(&laid))?;
    recipe.make(grid)
}

/// The items that some recipe takes or makes.
pub(super) fn names() -> impl Iterator<Item = &'static str> {
    let results = BY_INGREDIENT.values().flatten().map(|it| &it.name);
    BY_INGREDIENT.keys().chain(results).map(String::as_str)
}

/// What is left of an ingredient once it has been used.
pub(crate) fn leftover(ingredient: &ItemStack) -> Option<ItemStack> {
    match ingredient.name() {
        "honey_bottle" => Some(ItemStack::new("glass_bottle", 1)),
        "milk_bucket" => Some(ItemStack::new("bucket", 1)),
        _ => None,
    }
}

/// The smallest rectangle of a grid that has all its stacks.
struct Laid<'a> {
    grid: &'a Inventory,
    corner: usize,
    width: usize,
    height: usize,
    stacks: usize,
}

impl<'a> Laid<'a> {
    fn of(grid: &'a Inventory) -> Option<Self> {
        let slots = grid.iter().map(|(slot, _)| usize::from(slot));
        let columns = slots.clone().map(|slot| slot % SIDE);
        let (left, right) = (columns.clone().min()?, columns.max()?);
        let (top, bottom) = (slots.clone().min()? / SIDE, slots.clone().max()? / SIDE);
        (bottom < SIDE).then(|| Self {
            grid,
            corner: top * SIDE + left,
            width: right - left + 1,
            height: bottom - top + 1,
            stacks: slots.count(),
        })
    }

    fn get(&self, row: usize, column: usize) -> Option<&ItemStack> {
        self.grid.get((self.corner + row * SIDE + column) as u8)
    }
}

impl Recipe {
    fn matches(&self, laid: &Laid) -> bool {
        let Some(width) = self.width else {
            return self.slots.len() == laid.stacks && self.has_ingredients(laid.grid);
        };
        let fits = |is_mirrored: bool| {
            self.slots.iter().enumerate().all(|(index, wanted)| {
                let (row, column) = (index / width, index % width);
                let mirrored = width - 1 - column;
                match laid.get(row, if is_mirrored { mirrored } else { column }) {
                    Some(stack) => suits(stack, wanted),
                    None => wanted.is_empty(),
                }
            })
        };
        (width, self.slots.len()) == (laid.width, laid.width * laid.height)
            && (fits(false) || fits(true))
    }

    /// Whether each stack suits an ingredient of its own.
    fn has_ingredients(&self, grid: &Inventory) -> bool {
        let mut is_taken = [false; SIDE * SIDE];
        grid.iter().all(|(_, stack)| {
            let mut slots = self.slots.iter().zip(&mut is_taken);
            let found = slots.find(|(wanted, is_taken)| !**is_taken && suits(stack, wanted));
            found.map(|(_, is_taken)| *is_taken = true).is_some()
        })
    }

    fn make(&self, grid: &Inventory) -> Option<ItemStack> {
        let mut stacks = grid.iter().map(|(_, stack)| stack);
        // Nothing is dyed the color that it has.
        if stacks.clone().any(|stack| stack.name() == self.name) {
            return None;
        }
        let result = self
            .result
            .get_or_init(|| ItemStack::new(&self.name, self.count));
        let mut components = result.components().clone();
        if result.name() == "firework_rocket" {
            let gunpowder = stacks.filter(|stack| stack.name() == "gunpowder").count();
            components.flight = Some(gunpowder as u8).filter(|&flight| flight != 1);
        } else if let Some(dyed) = stacks.find(|it| it.dispensing() == Dispensing::Place) {
            components = dyed.components().clone();
        }
        Some(if components == *result.components() {
            result.clone()
        } else {
            ItemStack::from_parts(&self.name, self.count, components)
        })
    }
}

fn suits(stack: &ItemStack, ingredient: &Ingredient) -> bool {
    ingredient.iter().any(|name| name == stack.name())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Also finds a recipe that an earlier one hides.
    #[test]
    fn every_recipe_can_be_made() {
        for recipe in parse::recipes(include_str!("recipes.txt")) {
            let width = recipe.width.unwrap_or(SIDE);
            let slots = recipe.slots.iter().enumerate();
            let grid: Inventory = slots
                .filter_map(|(index, names)| {
                    let name = names.iter().rfind(|&name| *name != recipe.name)?;
                    let slot = index / width * SIDE + index % width;
                    Some((slot as u8, ItemStack::new(name, 1)))
                })
                .collect();
            let made = grid.crafts().map(|it| (it.name().to_owned(), it.count()));
            assert_eq!(made, Some((recipe.name, recipe.count)), "{grid}");
        }
    }
}
