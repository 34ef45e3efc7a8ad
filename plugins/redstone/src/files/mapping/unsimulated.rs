//! What a block does in the game that it does not do here, wherever it stands.
//!
//! What depends on its neighbours and its items is in `files/build/needs.rs`.

use crate::{
    WarningKind,
    block::{LeftOut, Row, named_state::NamedState},
    files::warning::Concern,
};

pub(crate) const NO_FLOW: &str = "it does not flow";
pub(crate) const NO_SMELTING: &str = "it smelts nothing";

pub(super) fn concern(row: &Row, java: &NamedState) -> Option<Concern> {
    let effect = match row.left_out {
        LeftOut::Smelting if java.is("lit") => NO_SMELTING,
        LeftOut::OwnPower if java.is("has_record") || java.is("has_book") => {
            "a comparator reads it, but it gives no power of its own"
        }
        LeftOut::Tripping if java.is("attached") => "nothing trips it",
        LeftOut::Nothing | LeftOut::Smelting | LeftOut::OwnPower | LeftOut::Tripping => {
            return None;
        }
        LeftOut::Action => "it does nothing when powered",
        LeftOut::Bubbles => "it carries no items and no mobs",
        LeftOut::CartPower => "there are no minecarts, so it gives no power",
        LeftOut::Carts => "no minecart runs on it",
        LeftOut::Command => "it runs no command",
        LeftOut::Explosion => "it does not explode",
        LeftOut::Fire => "it does not spread or go out",
        LeftOut::Flow => NO_FLOW,
        LeftOut::Growth => "there are no random ticks, so nothing grows",
        LeftOut::Mobs => "there are no mobs",
        LeftOut::Portal => "nothing passes through it",
        LeftOut::Power => "it gives no power",
        LeftOut::Push => "it was saved in the middle of a push, which never ends",
        LeftOut::Scaffold => {
            let effect = "it does not notice when its support changes";
            return Some(Concern::new(WarningKind::Gravity, java.name(), effect));
        }
    };
    Some(Concern::new(WarningKind::NotSimulated, java.name(), effect))
}
