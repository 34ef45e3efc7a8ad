//! Java's hoppers as the game runs them: every one in every tick, counting its cooldown down.

use std::collections::BTreeMap;

use bevy_tickwork_redstone::{Inventory, ItemStack, Rules, prelude::*};

#[derive(Debug, Clone)]
struct Hopper {
    pos: BlockPos,
    output: Facing,
    cooldown: i32,
    ticked_at: u64,
}

#[derive(Debug, Default, Clone)]
pub struct Naive {
    /// Oldest first.
    hoppers: Vec<Hopper>,
    slots: BTreeMap<BlockPos, Vec<Option<ItemStack>>>,
    /// The halves of a double chest, in the order of their slots.
    pub double_chest: Option<[BlockPos; 2]>,
}

impl Naive {
    /// Puts a block with so many `slots` in place of one of another sort.
    pub fn place(&mut self, pos: BlockPos, block: Block, slots: u8) {
        self.hoppers.retain(|it| it.pos != pos);
        self.slots.insert(pos, vec![None; slots.into()]);
        if let Block::Hopper { output } = block {
            self.hoppers.push(Hopper {
                pos,
                output,
                cooldown: -1,
                ticked_at: 0,
            });
        }
    }

    pub fn set_slot(&mut self, pos: BlockPos, slot: u8, stack: Option<ItemStack>) {
        self.slots.get_mut(&pos).unwrap()[usize::from(slot)] = stack;
    }

    pub fn inventories(&self) -> impl Iterator<Item = (BlockPos, Inventory)> {
        let containers = self.slots.iter().filter(|(_, slots)| !slots.is_empty());
        containers.map(|(&pos, slots)| {
            let stacks = (0..)
                .zip(slots)
                .filter_map(|(slot, it)| Some((slot, it.clone()?)));
            (pos, stacks.collect())
        })
    }

    pub fn tick(&mut self, now: u64, is_locked: impl Fn(BlockPos) -> bool) {
        for index in 0..self.hoppers.len() {
            let hopper = &mut self.hoppers[index];
            hopper.cooldown = (hopper.cooldown - 1).max(0);
            hopper.ticked_at = now;
            let Hopper { pos, output, .. } = *hopper;
            if hopper.cooldown == 0 && !is_locked(pos) {
                let has_pushed = self.move_one(pos, pos.step(output));
                if self.move_one(pos.step(Facing::Up), pos) || has_pushed {
                    self.hoppers[index].cooldown = 8;
                }
            }
        }
    }

    fn slots_of(&self, pos: BlockPos) -> Vec<(BlockPos, usize)> {
        let halves = self.double_chest.filter(|halves| halves.contains(&pos));
        let parts = halves.map_or(vec![pos], Vec::from).into_iter();
        let slots = |pos| 0..self.slots.get(&pos).map_or(0, Vec::len);
        parts
            .flat_map(|pos| slots(pos).map(move |slot| (pos, slot)))
            .collect()
    }

    fn move_one(&mut self, from: BlockPos, to: BlockPos) -> bool {
        let targets = self.slots_of(to);
        let was_empty = targets
            .iter()
            .all(|(pos, slot)| self.slots[pos][*slot].is_none());
        for (source, slot) in self.slots_of(from) {
            let Some(stack) = self.slots[&source][slot].clone() else {
                continue;
            };
            let has_room = |(pos, slot): &&(BlockPos, usize)| {
                self.slots[pos][*slot].as_ref().is_none_or(|held| {
                    held.stacks_with(&stack) && held.count() < held.stack_limit(Rules::Java)
                })
            };
            let Some(&(target, room)) = targets.iter().find(has_room) else {
                continue;
            };
            let held = self.slots[&target][room]
                .as_ref()
                .map_or(0, ItemStack::count);
            let of = |count| (count > 0).then(|| stack.clone().with_count(count));
            self.set_slot(source, slot as u8, of(stack.count() - 1));
            self.set_slot(target, room as u8, of(held + 1));

            let giver = self
                .hoppers
                .iter()
                .find(|it| it.pos == from)
                .map(|it| it.ticked_at);
            if let Some(taker) = self.hoppers.iter_mut().find(|it| it.pos == to && was_empty) {
                taker.cooldown = 8 - i32::from(giver.is_some_and(|giver| taker.ticked_at >= giver));
            }
            return true;
        }
        false
    }
}
