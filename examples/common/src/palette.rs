//! The colours of the examples.

use bevy::color::Color;

/// Behind everything.
pub const BACKGROUND: Color = Color::srgb_u8(0x12, 0x15, 0x1c);
/// Bars, cards and buttons.
pub const SURFACE: Color = Color::srgb_u8(0x1b, 0x20, 0x2b);
/// Outlines, and surfaces under the pointer.
pub const BORDER: Color = Color::srgb_u8(0x2c, 0x34, 0x44);
/// Ordinary text.
pub const TEXT: Color = Color::srgb_u8(0xe6, 0xe9, 0xef);
/// Hints and captions.
pub const MUTED: Color = Color::srgb_u8(0x8b, 0x94, 0xa7);
/// Whatever is selected.
pub const ACCENT: Color = Color::srgb_u8(0xf2, 0xb4, 0x41);
/// Good news.
pub const GREEN: Color = Color::srgb_u8(0x5f, 0xd3, 0x8d);
/// Bad news.
pub const RED: Color = Color::srgb_u8(0xef, 0x64, 0x61);
/// A second series.
pub const BLUE: Color = Color::srgb_u8(0x5a, 0xa9, 0xe6);
