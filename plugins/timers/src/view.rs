//! Tweens of what is drawn: sprites, text and UI.
//!
//! A new ready-made tween is one method in [`fields`].

mod fields;
