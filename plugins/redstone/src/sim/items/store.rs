//! Keeps the holders, with who is next to whom, who is awake and who has changed.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
    ops::Index,
};

use bevy::platform::collections::{HashMap, HashSet};

use super::{
    Id,
    agenda::{Agenda, Turn},
    holder::Holder,
};
use crate::block::{BlockPos, ChunkPos, Facing, Storage};

#[derive(Debug, Clone)]
struct Entry {
    holder: Holder,
    pos: BlockPos,
    /// By [`Facing`].
    neighbors: [Option<Id>; 6],
    /// Whether it is listed as changed.
    is_listed: bool,
    /// The [look](Store::looks) for which its chunk was last listed.
    shown_at: Option<u64>,
}

#[derive(Debug, Default, Clone)]
pub(super) struct Store {
    entries: Vec<Option<Entry>>,
    vacant: Vec<Id>,
    ids: HashMap<BlockPos, Id>,
    hoppers_by_age: BTreeMap<u64, Id>,
    /// Has a turn for every hopper that is awake.
    agenda: Agenda,
    awake: usize,
    /// Composters, by the tick in which they are due.
    ripening: BTreeSet<(u64, BlockPos)>,
    /// Where a holder may have changed, while anyone wants to know.
    changed: Option<Vec<BlockPos>>,
    /// Where stacks may have changed since a view last looked.
    unseen: HashSet<ChunkPos>,
    /// How often one has.
    looks: u64,
}

impl Index<Id> for Store {
    type Output = Holder;

    #[inline]
    fn index(&self, id: Id) -> &Holder {
        &self.entry(id).holder
    }
}

impl Store {
    #[inline]
    pub fn find(&self, pos: BlockPos) -> Option<Id> {
        self.ids.get(&pos).copied()
    }

    #[inline]
    pub fn pos(&self, id: Id) -> BlockPos {
        self.entry(id).pos
    }

    #[inline]
    pub fn neighbor(&self, id: Id, side: Facing) -> Option<Id> {
        self.entry(id).neighbors[side as usize]
    }

    /// In no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (BlockPos, &Holder)> {
        self.entries.iter().flatten().map(|it| (it.pos, &it.holder))
    }

    /// The other half of a double chest, if that takes this one for its own.
    #[inline]
    pub fn other_half(&self, id: Id) -> Option<Id> {
        let (side, counterpart) = self[id].storage.counterpart()?;
        self.neighbor(id, side)
            .filter(|&other| self[other].storage == counterpart)
    }

    /// The holders of the whole container, in the order of their slots.
    #[inline]
    pub fn halves(&self, id: Id) -> (Id, Option<Id>) {
        let is_first = matches!(self[id].storage, Storage::Chest { is_first: true, .. });
        match self.other_half(id) {
            Some(other) if !is_first => (other, Some(id)),
            other => (id, other),
        }
    }

    /// To change anything but when it is due and whether it sleeps.
    #[inline]
    pub fn holder_mut(&mut self, id: Id) -> &mut Holder {
        let entry = self.entries[id.0 as usize].as_mut().expect(IS_THERE);
        if let Some(changed) = &mut self.changed
            && !mem::replace(&mut entry.is_listed, true)
        {
            changed.push(entry.pos);
        }
        &mut entry.holder
    }

    /// The age that makes a hopper the youngest.
    pub fn next_age(&self) -> u64 {
        self.hoppers_by_age
            .keys()
            .next_back()
            .map_or(0, |it| it + 1)
    }

    /// Where the hopper is that acts just before one of that age.
    pub fn hopper_before(&self, age: u64) -> Option<BlockPos> {
        let (_, &id) = self.hoppers_by_age.range(..age).next_back()?;
        Some(self.pos(id))
    }

    /// There is no holder at `pos`, and no hopper of its age.
    pub fn insert(&mut self, pos: BlockPos, holder: Holder) -> Id {
        let id = self.vacant.pop().unwrap_or_else(|| {
            self.entries.push(None);
            Id(self.entries.len() as u32 - 1)
        });
        let (hopper, due) = (holder.hopper, holder.due);
        self.ids.insert(pos, id);
        self.entries[id.0 as usize] = Some(Entry {
            holder,
            pos,
            neighbors: Facing::ALL.map(|side| self.find(pos.step(side))),
            is_listed: false,
            shown_at: None,
        });
        self.show(id);
        self.tell_neighbors(id, Some(id));
        if let Some(hopper) = hopper {
            self.hoppers_by_age.insert(hopper.age, id);
            self.awake += usize::from(!hopper.is_asleep);
            self.add_turn(id);
        } else {
            self.ripening.extend(due.map(|due| (due, pos)));
        }
        id
    }

    pub fn remove(&mut self, id: Id) -> Holder {
        self.show(id);
        self.tell_neighbors(id, None);
        let Entry { holder, pos, .. } = self.entries[id.0 as usize].take().expect(IS_THERE);
        self.ids.remove(&pos);
        self.vacant.push(id);
        if let Some(hopper) = holder.hopper {
            self.hoppers_by_age.remove(&hopper.age);
            self.awake -= usize::from(!hopper.is_asleep);
        } else if let Some(due) = holder.due {
            self.ripening.remove(&(due, pos));
        }
        holder
    }

    /// Also lists it as changed, with the hopper that acts after it.
    fn tell_neighbors(&mut self, id: Id, now_there: Option<Id>) {
        for side in Facing::ALL {
            if let Some(Id(neighbor)) = self.neighbor(id, side) {
                let neighbor = self.entries[neighbor as usize].as_mut().expect(IS_THERE);
                neighbor.neighbors[side.opposite() as usize] = now_there;
            }
        }
        if let Some(hopper) = self.holder_mut(id).hopper
            && let Some((_, &next)) = self.hoppers_by_age.range(hopper.age + 1..).next()
        {
            self.holder_mut(next);
        }
    }

    /// Where holders may have changed since the last call. The first call lists all.
    pub fn take_changed(&mut self) -> Vec<BlockPos> {
        let changed = self.changed.replace(Vec::new());
        let changed = changed.unwrap_or_else(|| self.iter().map(|(pos, _)| pos).collect());
        for &pos in &changed {
            if let Some(Id(index)) = self.find(pos) {
                self.entries[index as usize]
                    .as_mut()
                    .expect(IS_THERE)
                    .is_listed = false;
            }
        }
        changed
    }

    /// Notes that its stacks may have changed.
    #[inline]
    pub fn show(&mut self, id: Id) {
        let entry = self.entries[id.0 as usize].as_mut().expect(IS_THERE);
        if entry.shown_at.replace(self.looks) != Some(self.looks) {
            self.unseen.insert(entry.pos.chunk());
        }
    }

    pub fn take_unseen(&mut self) -> HashSet<ChunkPos> {
        self.looks += 1;
        mem::take(&mut self.unseen)
    }

    pub fn stop_listing_changes(&mut self) {
        self.changed = None;
    }

    #[inline]
    fn entry(&self, id: Id) -> &Entry {
        self.entries[id.0 as usize].as_ref().expect(IS_THERE)
    }
}

const IS_THERE: &str = "an id should not outlive its holder";

/// Who acts when.
impl Store {
    #[inline]
    pub fn is_settled(&self) -> bool {
        self.awake == 0 && self.ripening.is_empty()
    }

    /// The next composter or hopper that is due in tick `now`. It is then due no more, and a hopper
    /// is to [sleep](Self::sleep) or [cool down](Self::cool_down).
    #[inline]
    pub fn next_due(&mut self, now: u64) -> Option<Id> {
        if let Some(&(_, pos)) = self.ripening.first().filter(|it| it.0 <= now) {
            let id = self.ids[&pos];
            self.ripen_at(id, None);
            return Some(id);
        }
        loop {
            let turn = self.agenda.next(now)?;
            if self.stands(turn) && self[turn.id].due.is_none_or(|due| due <= now) {
                return Some(turn.id);
            }
        }
    }

    /// Whether that hopper's turn in this tick is over, if it had one.
    #[inline]
    pub fn has_had_turn(&self, id: Id) -> bool {
        self[id]
            .hopper
            .is_some_and(|it| self.agenda.has_passed(it.age))
    }

    /// Has a hopper act next in tick `due`, or else as soon as it can.
    #[inline]
    pub fn cool_down(&mut self, id: Id, due: Option<u64>) {
        self.set_sleep(id, false, due);
        self.add_turn(id);
    }

    #[inline]
    pub fn sleep(&mut self, id: Id) {
        self.set_sleep(id, true, None);
    }

    pub fn ripen_at(&mut self, id: Id, due: Option<u64>) {
        let pos = self.pos(id);
        if let Some(was) = mem::replace(&mut self.holder_mut(id).due, due) {
            self.ripening.remove(&(was, pos));
        }
        self.ripening.extend(due.map(|due| (due, pos)));
    }

    /// Wakes it if it is a hopper, and the hoppers that feed or drain it.
    #[inline]
    pub fn wake_around(&mut self, id: Id) {
        if self.awake == self.hoppers_by_age.len() {
            return;
        }
        self.wake(id);
        for side in Facing::ALL {
            if let Some(neighbor) = self.neighbor(id, side)
                && (side == Facing::Down || self[neighbor].output() == Some(side.opposite()))
            {
                self.wake(neighbor);
            }
        }
    }

    /// Drops the turns that no longer stand, which rewinds would pile up.
    pub fn tidy_agenda(&mut self) {
        for turn in self.agenda.take_all() {
            if self.stands(turn) {
                self.add_turn(turn.id);
            }
        }
    }

    #[inline]
    fn wake(&mut self, id: Id) {
        if self[id].hopper.is_some_and(|hopper| hopper.is_asleep) {
            self.cool_down(id, None);
        }
    }

    #[inline]
    fn set_sleep(&mut self, id: Id, is_asleep: bool, due: Option<u64>) {
        let holder = self.holder_mut(id);
        if let Some(hopper) = &mut holder.hopper {
            let was_asleep = mem::replace(&mut hopper.is_asleep, is_asleep);
            holder.due = due;
            self.awake = self.awake + usize::from(was_asleep) - usize::from(is_asleep);
        }
    }

    #[inline]
    fn add_turn(&mut self, id: Id) {
        let Holder { hopper, due, .. } = self[id];
        if let Some(hopper) = hopper.filter(|hopper| !hopper.is_asleep) {
            let age = hopper.age;
            self.agenda.add(Turn { age, id }, due);
        }
    }

    /// Whether the hopper that was given this turn is still there, and awake.
    #[inline]
    fn stands(&self, Turn { age, id }: Turn) -> bool {
        let entry = self.entries[id.0 as usize].as_ref();
        let hopper = entry.and_then(|entry| entry.holder.hopper);
        hopper.is_some_and(|hopper| hopper.age == age && !hopper.is_asleep)
    }
}
