//! What a dropper, a dispenser and a crafter do when they fire.

use std::sync::LazyLock;

use super::{
    Effect, Id, Items,
    transfer::{Cells, Scene},
};
use crate::{
    block::{Block, BlockCell, BlockPos, DyeColor, Facing, Fluid, Rules, Storage},
    item::{Contents, Dispensing, Inventory, ItemStack, leftover},
    sim::{event::CircuitEventKind, kept::checksum_of},
};

/// A block that fires, and the way that it faces.
#[derive(Clone, Copy)]
struct Muzzle {
    id: Id,
    pos: BlockPos,
    facing: Facing,
}

impl Items {
    /// Fires the dropper, dispenser or crafter at `pos`. Returns whether a crafter crafted.
    pub fn dispense(
        &mut self,
        pos: BlockPos,
        now: u64,
        rules: Rules,
        mut cells: impl Cells,
        effects: &mut Vec<Effect>,
    ) -> bool {
        let block = cells(pos).block;
        let (Block::Dropper { facing } | Block::Dispenser { facing } | Block::Crafter { facing }) =
            block
        else {
            return false;
        };
        let Some(id) = self.store.find(pos) else {
            return false;
        };
        let muzzle = Muzzle { id, pos, facing };
        let scene = &mut Scene {
            now,
            rules,
            cells,
            effects,
        };
        if let Block::Crafter { .. } = block {
            return self.craft(muzzle, scene);
        }
        if let Some((slot, item)) = self.pick(muzzle, now) {
            match block {
                Block::Dropper { .. } => self.drop_item(muzzle, slot, &item, scene),
                _ => self.use_item(muzzle, slot, item, scene),
            }
            self.announce(id, scene.effects);
        }
        false
    }

    /// One item from a filled slot, each as likely as the others.
    fn pick(&self, muzzle: Muzzle, now: u64) -> Option<(u8, ItemStack)> {
        let inventory = &self.store[muzzle.id].inventory;
        let roll = checksum_of((muzzle.pos, now, inventory)).0;
        let index = roll.checked_rem(inventory.iter().count() as u64)?;
        let (slot, stack) = inventory.iter().nth(index as usize)?;
        Some((slot, stack.clone().with_count(1)))
    }

    fn drop_item(
        &mut self,
        muzzle: Muzzle,
        slot: u8,
        item: &ItemStack,
        scene: &mut Scene<impl Cells>,
    ) {
        let Muzzle { id, facing, .. } = muzzle;
        let Some(target) = self.store.neighbor(id, facing) else {
            return muzzle.eject(self.withdraw(id, slot), scene);
        };
        if let Some(room) = self.room_for(item, target, facing.opposite(), scene) {
            let item = self.withdraw(id, slot);
            self.deliver(item, room, scene);
        }
    }

    fn use_item(
        &mut self,
        muzzle: Muzzle,
        slot: u8,
        item: ItemStack,
        scene: &mut Scene<impl Cells>,
    ) {
        let ahead = muzzle.pos.step(muzzle.facing);
        let cell = (scene.cells)(ahead);
        let exchange = match item.dispensing() {
            Dispensing::Eject => None,
            Dispensing::Use => return muzzle.report_use(item, scene),
            Dispensing::Place => return self.place_box(muzzle, slot, &item, scene),
            Dispensing::Fill => scooped(cell).map(|(left, fluid)| (left, bucket_of(Some(fluid)))),
            Dispensing::Pour(fluid) => poured(cell, fluid).map(|wet| (wet, bucket_of(None))),
            Dispensing::Release => poured(cell, Fluid::Water).map(|wet| (wet, bucket_of(None))),
        };
        self.withdraw(muzzle.id, slot);
        let Some((new, bucket)) = exchange else {
            return muzzle.eject(item, scene);
        };
        if new.fluid().is_some() && !cell.is_replaceable() {
            let broken = CircuitEventKind::BlockBroken { cell };
            scene.effects.push(Effect::Event(ahead, broken));
        }
        if new != cell {
            scene.effects.push(Effect::Write(ahead, new));
        }
        if item.dispensing() == Dispensing::Release {
            muzzle.report_use(item, scene);
        }
        let holder = self.store.holder_mut(muzzle.id);
        let slot = match holder.inventory.get(slot) {
            None => Some(slot),
            Some(_) => holder.room_for(&bucket, muzzle.facing, scene.rules),
        };
        match slot {
            Some(slot) => holder.inventory.add_one(slot, bucket),
            None => muzzle.eject(bucket, scene),
        }
    }

    /// The box stays in the dispenser if something is in its way.
    fn place_box(
        &mut self,
        muzzle: Muzzle,
        slot: u8,
        item: &ItemStack,
        scene: &mut Scene<impl Cells>,
    ) {
        let ahead = muzzle.pos.step(muzzle.facing);
        if !(scene.cells)(ahead).is_replaceable() {
            return;
        }
        let opens = match (scene.cells)(ahead.step(Facing::Down)).block {
            Block::Air => muzzle.facing,
            _ => Facing::Up,
        };
        let mut cell = BlockCell::shulker_box(DyeColor::of_shulker_box(item.name()), opens);
        if let Block::Container { level, .. } = &mut cell.block {
            let slots = item.contents();
            *level = Inventory::fullness([slots], Inventory::CHEST, scene.rules);
        }
        scene.effects.push(Effect::Write(ahead, cell));
        let contents = Contents {
            inventory: item.contents().clone(),
            shell: item.components().shell(),
            ..Contents::default()
        };
        self.put(ahead, cell, contents, scene.now, scene.effects);
        self.withdraw(muzzle.id, slot);
    }

    fn craft(&mut self, muzzle: Muzzle, scene: &mut Scene<impl Cells>) -> bool {
        let grid = &self.store[muzzle.id].inventory;
        let Some(result) = grid.crafts() else {
            return false;
        };
        let leftovers: Vec<_> = grid.iter().filter_map(|it| leftover(it.1)).collect();
        for stack in [result].into_iter().chain(leftovers) {
            self.hand_out(muzzle, stack, scene);
        }
        let grid = &mut self.store.holder_mut(muzzle.id).inventory;
        for slot in 0..Inventory::GRID {
            grid.take_one(slot);
        }
        self.announce(muzzle.id, scene.effects);
        true
    }

    /// Puts as much of the `stack` as fits into the container ahead, and ejects the rest.
    fn hand_out(&mut self, muzzle: Muzzle, stack: ItemStack, scene: &mut Scene<impl Cells>) {
        let (face, mut left) = (muzzle.facing.opposite(), stack.count());
        while left > 0
            && let Some(target) = self.store.neighbor(muzzle.id, muzzle.facing)
            && let Some(room) = self.room_for(&stack, target, face, scene)
        {
            self.deliver(stack.clone(), room, scene);
            left -= 1;
            // A composter is a container for one item only.
            if self.store[target].storage == Storage::Composter {
                break;
            }
        }
        if left > 0 {
            muzzle.eject(stack.with_count(left), scene);
        }
    }
}

impl Muzzle {
    fn eject(self, stack: ItemStack, scene: &mut Scene<impl Cells>) {
        let direction = self.facing;
        let event = CircuitEventKind::ItemDispensed { stack, direction };
        scene.effects.push(Effect::Event(self.pos, event));
    }

    fn report_use(self, stack: ItemStack, scene: &mut Scene<impl Cells>) {
        let direction = self.facing;
        let event = CircuitEventKind::ItemUsed { stack, direction };
        scene.effects.push(Effect::Event(self.pos, event));
    }
}

/// What is left of the `cell` when a bucket is filled from it, and what with.
fn scooped(cell: BlockCell) -> Option<(BlockCell, Fluid)> {
    if cell.is_waterlogged() {
        return Some((cell.with_waterlogged(false)?, Fluid::Water));
    }
    Some((BlockCell::default(), cell.fluid()?))
}

/// What the `cell` becomes when a bucket is emptied into it, if one can be.
fn poured(cell: BlockCell, fluid: Fluid) -> Option<BlockCell> {
    let gives_way = match fluid {
        Fluid::PowderSnow => cell.block == Block::Air,
        _ if cell.fluid() == Some(fluid) => return Some(cell),
        Fluid::Water | Fluid::Lava => !cell.is_solid() && cell.block != Block::Moving,
    };
    let wet = cell
        .with_waterlogged(true)
        .filter(|_| fluid == Fluid::Water);
    wet.or(gives_way.then(|| BlockCell::from_fluid(fluid)))
}

fn bucket_of(fluid: Option<Fluid>) -> ItemStack {
    static BUCKETS: LazyLock<[ItemStack; 4]> = LazyLock::new(|| {
        [
            "bucket",
            "water_bucket",
            "lava_bucket",
            "powder_snow_bucket",
        ]
        .map(|name| ItemStack::new(name, 1))
    });
    let [empty, water, lava, powder_snow] = &*BUCKETS;
    match fluid {
        None => empty,
        Some(Fluid::Water) => water,
        Some(Fluid::Lava) => lava,
        Some(Fluid::PowderSnow) => powder_snow,
    }
    .clone()
}
