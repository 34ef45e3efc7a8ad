//! Tweens of what is drawn: sprites, text and UI.
//!
//! A new ready-made tween is a method in [`fields`], and a line in `ecs/tween/lens/drawn.rs`.

mod fields;
