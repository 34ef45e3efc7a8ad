//! How blocks take their shape from their neighbours in Java Edition.

use crate::block::{
    Block, BlockCell, Facing, Firmness, Heading,
    form::{Corner, Form, Hand, Sides, Stairs, Wall},
    instrument::Instrument,
    traits::Flags,
};

impl BlockCell {
    /// Whether [`Self::reshaped`] could ever change it.
    #[inline]
    pub(crate) fn can_reshape(self) -> bool {
        matches!(
            self.form(),
            Form::Fence { .. }
                | Form::Pane { .. }
                | Form::Wall(_)
                | Form::Stairs(_)
                | Form::Chest { .. }
                | Form::Gate { .. }
                | Form::NoteBlock(_)
        )
    }

    /// What a shape update from `side` makes of it. `neighbor` gives the cell on any of its sides.
    pub(crate) fn reshaped(self, side: Facing, mut neighbor: impl FnMut(Facing) -> Self) -> Self {
        let form = match (self.form(), side.heading()) {
            (Form::Fence { sides, is_wood }, Some(way)) => {
                let other = neighbor(side);
                let is_kin =
                    matches!(other.form(), Form::Fence { is_wood: it, .. } if it == is_wood);
                let joins = is_kin || other.is_gate_along(way) || other.is_joinable(way);
                let sides = sides.with(way, joins);
                Form::Fence { sides, is_wood }
            }
            (Form::Pane { sides }, Some(way)) => Form::Pane {
                sides: sides.with(way, neighbor(side).joins_panes(way)),
            },
            (Form::Wall(wall), Some(way)) => {
                let other = neighbor(side);
                let joins = other.joins_panes(way) || other.is_gate_along(way);
                Form::Wall(Wall::under(
                    neighbor(Facing::Up),
                    wall.sides.with(way, joins),
                ))
            }
            (Form::Wall(wall), None) if side == Facing::Up => {
                Form::Wall(Wall::under(neighbor(side), wall.sides))
            }
            (Form::Gate { .. }, Some(way)) if self.is_gate_along(way) => {
                let is_wall = |side| matches!(neighbor(side).form(), Form::Wall(_));
                let is_in_wall = [side, side.opposite()].into_iter().any(is_wall);
                Form::Gate { is_in_wall }
            }
            (Form::Stairs(stairs), Some(_)) => Form::Stairs(Stairs {
                corner: stairs.corner_among(|way| neighbor(way.into())),
                ..stairs
            }),
            (Form::Chest { facing, half }, Some(way)) => Form::Chest {
                facing,
                half: self.half_beside(neighbor(side), way, facing, half),
            },
            (Form::NoteBlock(_), None) => {
                let [above, below] = [Facing::Up, Facing::Down].map(|it| neighbor(it).traits());
                Form::NoteBlock(match (above.instrument, below.instrument) {
                    (head, _) if head.is_head() => head,
                    (_, head) if head.is_head() => Instrument::Harp,
                    (_, sound) => sound,
                })
            }
            _ => return self,
        };
        self.with_form(form)
    }

    /// Whether it has a face that a fence, pane or wall joins, if it lies that `way` from one.
    fn is_joinable(self, way: Heading) -> bool {
        self.holds(way.opposite().into(), Firmness::Full) && !self.has(Flags::ALOOF)
    }

    fn joins_panes(self, way: Heading) -> bool {
        matches!(self.form(), Form::Pane { .. } | Form::Wall(_)) || self.is_joinable(way)
    }

    /// Whether it is a gate with a post on that side.
    fn is_gate_along(self, way: Heading) -> bool {
        matches!(self.block, Block::Gate { facing } if is_across(facing, way))
    }

    /// Whether its underside covers the middle of the cell below, from the centre to that side.
    fn covers(self, way: Heading) -> bool {
        match self.form() {
            Form::Fence { sides, .. } | Form::Pane { sides } | Form::Wall(Wall { sides, .. }) => {
                sides.has(way)
            }
            Form::Gate { .. } => !self.state.active && self.is_gate_along(way),
            _ => self.is_cube() || self.holds(Facing::Down, Firmness::Full),
        }
    }

    /// Whether a wall under it has a post, unless that runs straight through at full height.
    fn rests_on_post(self) -> bool {
        match self.block {
            Block::Torch { support } => support == Facing::Down,
            Block::Gate { .. } => !self.state.active,
            _ => {
                self.has(Flags::POST)
                    || self.is_cube()
                    || self.holds(Facing::Down, Firmness::Centre)
            }
        }
    }

    /// Which half of a double chest this chest is, now that `other` is that `way` from it.
    fn half_beside(
        self,
        other: Self,
        way: Heading,
        facing: Heading,
        half: Option<Hand>,
    ) -> Option<Hand> {
        // Plain, trapped and copper chests differ in their body or their sound.
        let kind = |chest: Self| (chest.traits().body, chest.traits().instrument);
        match other.form() {
            Form::Chest {
                facing: its_facing,
                half: its_half,
            } if kind(other) == kind(self) => {
                let is_ours = |it: &Hand| its_facing == facing && it.of(facing) == way;
                half.or(its_half.filter(is_ours).map(Hand::other))
            }
            _ => half.filter(|it| it.other().of(facing) != way),
        }
    }
}

fn is_across(a: Heading, b: Heading) -> bool {
    a != b && a != b.opposite()
}

impl Wall {
    /// The wall that joins these `sides`, and has that block `above` it.
    fn under(above: BlockCell, sides: Sides) -> Self {
        let tall = Sides::where_true(|side| sides.has(side) && above.covers(side));
        let axes = [Heading::North, Heading::East];
        let is_straight = |way: Heading| sides.has(way) == sides.has(way.opposite());
        let is_tall = |way: Heading| tall.has(way) && tall.has(way.opposite());
        let has_post = matches!(above.form(), Form::Wall(wall) if wall.has_post)
            || sides.is_empty()
            || !axes.into_iter().all(is_straight)
            || !axes.into_iter().any(is_tall) && above.rests_on_post();
        Self {
            sides,
            tall,
            has_post,
        }
    }
}

impl Stairs {
    fn corner_among(self, mut neighbor: impl FnMut(Heading) -> BlockCell) -> Corner {
        let mut facing_at = |way| match neighbor(way).form() {
            Form::Stairs(other) if other.half == self.half => Some(other.facing),
            _ => None,
        };
        let left = Hand::Left.of(self.facing);
        // Stairs that go on in a row beside it keep it straight.
        if let Some(turn) = facing_at(self.facing).filter(|&it| is_across(it, self.facing))
            && facing_at(turn.opposite()) != Some(self.facing)
        {
            return if turn == left {
                Corner::OuterLeft
            } else {
                Corner::OuterRight
            };
        }
        if let Some(turn) =
            facing_at(self.facing.opposite()).filter(|&it| is_across(it, self.facing))
            && facing_at(turn) != Some(self.facing)
        {
            return if turn == left {
                Corner::InnerLeft
            } else {
                Corner::InnerRight
            };
        }
        Corner::Straight
    }
}
