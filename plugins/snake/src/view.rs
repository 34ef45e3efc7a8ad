//! Drawing the game with Bevy UI, and reading keys, gamepads and swipes.
//!
//! Start at [`plugin`]. Each view has a [`layout`], under which are the board's [`canvas`], the
//! [`hud`] and the [`menu`]. [`input`] turns the [`controls`] into commands.

#[cfg(feature = "audio")]
mod audio;
mod canvas;
pub(crate) mod component;
pub(crate) mod controls;
mod effects;
mod hud;
mod input;
mod layout;
mod menu;
pub(crate) mod overlay;
pub(crate) mod plugin;
mod shapes;
mod shown;
pub(crate) mod theme;
mod wake;
mod widgets;
