//! The columns of the table, and the traits that a row gives a block in some state.

use crate::block::{
    Facing, Heading, Substance,
    form::{Family, Form},
    instrument::Instrument,
    java::{FACINGS, JavaState},
    named_state::NamedState,
    support::{Faces, Firmness, Need},
    traits::{Bulk, Flags, PushReaction, Traits},
};

/// One row of the table.
#[derive(Debug)]
pub(crate) struct Row {
    /// Whether it conducts, attracts dust or sticks.
    pub(in crate::block) body: Substance,
    /// What a piston does to it, in each edition.
    pub(super) java: PushReaction,
    pub(super) bedrock: PushReaction,
    pub(super) bulk: Bulk,
    pub(super) firm: Firm,
    pub(super) support: Support,
    /// What it has for a state of its own, and what it stores.
    pub(super) family: Family,
    /// What a note block on it plays.
    pub(super) sound: Instrument,
    /// How many of its item make a stack in Java Edition.
    pub stack: u8,
    pub left_out: LeftOut,
    pub(super) flags: Flags,
    pub(super) names: &'static str,
}

/// Which faces are firm. They are firm all over, unless a part is named.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Firm {
    None,
    All,
    Top,
    Bottom,
    /// The top or the bottom, by a slab's `type`.
    Half,
    /// The one behind its `facing`.
    Back,
    /// The centre of the bottom.
    Foot,
    /// The centre of the top.
    Cap,
    /// The centres of the top and the bottom.
    Post,
    /// As a post, if its `facing` or `axis` is upright.
    Rod,
    /// The centre of the top or the bottom, if that is behind its `facing`.
    Stub,
    /// The bottom, and the centre of the top.
    Plinth,
    /// The top, and the centre of the bottom.
    Table,
    /// The rim of the top.
    Rim,
    /// The rim of the top, and the other five.
    Tub,
    /// They follow its state, as `cell/support.rs` has it.
    Varies,
}

/// Where the block that holds it is, and what that must offer.
#[derive(Debug, Clone, Copy)]
pub(super) enum Support {
    Free,
    Floor(Need),
    Roof(Need),
    /// Behind its `facing`.
    Wall(Need),
    /// On the side that the component's [`Block`](crate::Block) names.
    Own(Need),
}

/// What a block does in the game but not here. `files/mapping/unsimulated.rs` has the words.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum LeftOut {
    Nothing,
    /// Whatever it does when powered.
    Action,
    Bubbles,
    /// The power that a minecart makes it give.
    CartPower,
    Carts,
    Command,
    Explosion,
    Fire,
    Flow,
    /// What random ticks do to it.
    Growth,
    Mobs,
    /// The power that it gives with a disc or a book in it.
    OwnPower,
    Portal,
    Power,
    /// The rest of the push that a file was saved in.
    Push,
    Scaffold,
    /// What a furnace that is lit is doing.
    Smelting,
    /// What an entity does to a tripwire that is strung between two hooks.
    Tripping,
}

/// Makes `ROWS` of the table, whose words are variants of the columns' types.
macro_rules! table {
    ($(
        $body:ident $java:ident $bedrock:ident $bulk:ident $firm:ident
        $support:ident $(($need:ident))? $family:ident $sound:ident $stack:literal $left_out:ident
        [$($flag:ident)*] $names:literal
    )*) => {
        const ROWS: &[Row] = {
            use self::row::{Firm, Support};
            use super::{
                Substance,
                form::Family,
                instrument::Instrument,
                support::Need,
                traits::{Bulk, Flags, PushReaction},
            };
            &[$(Row {
                body: Substance::$body,
                java: PushReaction::$java,
                bedrock: PushReaction::$bedrock,
                bulk: Bulk::$bulk,
                firm: Firm::$firm,
                support: Support::$support$((Need::$need))?,
                family: Family::$family,
                sound: Instrument::$sound,
                stack: $stack,
                left_out: LeftOut::$left_out,
                flags: Flags::NONE$(.with(Flags::$flag, true))*,
                names: $names,
            }),*]
        };
    };
}
pub(super) use table;

impl Row {
    /// The traits of one of its blocks of which no more is known. A slab is a top one.
    pub(in crate::block) const fn bare_traits(&self) -> Traits {
        Traits {
            body: self.body,
            java_push: self.java,
            bedrock_push: self.bedrock,
            bulk: self.bulk,
            faces: self.firm.faces(Facing::Up),
            mount: self.support.mount(Facing::North),
            form: self.family.bare_form(),
            instrument: self.sound,
            flags: self.flags,
        }
    }

    /// The traits of one of its blocks. A property that cannot be read has its default.
    pub(in crate::block) fn traits(&self, java: &NamedState) -> Traits {
        let facing = match (self.firm, java.word("type"), java.word("axis")) {
            (Firm::Half, Some("top"), _) => Facing::Up,
            (Firm::Half, ..) => Facing::Down,
            (_, _, Some("x" | "z")) => Heading::North.into(),
            (Firm::Rod | Firm::Stub, ..) if java.get("facing").is_none() => Facing::Up,
            _ => JavaState(java)
                .choice("facing", FACINGS)
                .unwrap_or(Facing::North),
        };
        let is_wet = self.flags.has(Flags::WET) && java.is("waterlogged");
        let mut traits = Traits {
            faces: self.firm.faces(facing),
            mount: self.support.mount(facing),
            form: Form::read(self.family, java),
            instrument: self.sound.of_variant(java.name()),
            flags: self.flags.with(Flags::WATERLOGGED, is_wet),
            ..self.bare_traits()
        };
        if self.firm == Firm::Half && java.word("type") == Some("double") {
            (traits.body, traits.bulk, traits.faces) = (Substance::Solid, Bulk::Cube, Faces::ALL);
            traits.flags = self.flags.with(Flags::WET, false);
        }
        traits
    }
}

impl Firm {
    const fn faces(self, facing: Facing) -> Faces {
        use Facing::{Down, Up};
        use Firmness::{Centre, Full, Rim};

        let is_upright = facing.heading().is_none();
        let none = Faces::NONE;
        match self {
            Self::All => Faces::ALL,
            Self::Top => none.with(Up, Full),
            Self::Bottom => none.with(Down, Full),
            Self::Half => none.with(facing, Full),
            Self::Back => none.with(facing.opposite(), Full),
            Self::Foot => none.with(Down, Centre),
            Self::Cap => none.with(Up, Centre),
            Self::Post => Faces::POST,
            Self::Rod if is_upright => Faces::POST,
            Self::Stub if is_upright => none.with(facing.opposite(), Centre),
            Self::Plinth => none.with(Down, Full).with(Up, Centre),
            Self::Table => none.with(Up, Full).with(Down, Centre),
            Self::Rim => none.with(Up, Rim),
            Self::Tub => Faces::ALL.with(Up, Rim),
            Self::None | Self::Varies | Self::Rod | Self::Stub => none,
        }
    }
}

impl Support {
    const fn mount(self, facing: Facing) -> Option<(Facing, Need)> {
        match self {
            Self::Free => None,
            Self::Floor(need) | Self::Own(need) => Some((Facing::Down, need)),
            Self::Roof(need) => Some((Facing::Up, need)),
            Self::Wall(need) => Some((facing.opposite(), need)),
        }
    }
}
