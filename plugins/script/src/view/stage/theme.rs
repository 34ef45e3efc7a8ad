//! How the stage looks, and what its controls are called.

use bevy::{prelude::*, text::FontSource};

/// The theme of a [`ScriptStage`](crate::ScriptStage).
///
/// Lengths are in pixels of a stage that is [`size`](Self::size) big, and scale with it.
#[derive(Component, Reflect, Debug, Clone, PartialEq)]
#[reflect(Component, Default)]
#[type_path = "bevy_tickwork_script::view::theme"]
#[non_exhaustive]
pub struct StageTheme {
    /// The size that the stage is designed for, which also gives its shape: 1280 by 720.
    pub size: Vec2,
    /// The font of all text. The system's fonts supply the characters that it lacks.
    pub font: FontSource,
    /// The size of dialogue: 27. Other text is in proportion.
    pub text_size: f32,
    /// The rounding of windows and buttons: 10.
    pub corner_radius: f32,
    /// The colour of text.
    pub text: Color,
    /// The colour of hints, and of what cannot be chosen.
    pub muted: Color,
    /// The colour of speakers' names, emphasis and whatever is highlighted.
    pub accent: Color,
    /// The colour of errors.
    pub error: Color,
    /// The fill of windows and buttons.
    pub surface: Color,
    /// The outline of windows and buttons, and the fill of a highlighted button.
    pub border: Color,
    /// What covers the story while the backlog or the slots are open.
    pub backdrop: Color,
    /// The words on the controls.
    pub labels: StageLabels,
}

impl Default for StageTheme {
    fn default() -> Self {
        Self {
            size: Vec2::new(1280.0, 720.0),
            font: FontSource::default(),
            text_size: 27.0,
            corner_radius: 10.0,
            text: Color::srgb_u8(0xe6, 0xe9, 0xef),
            muted: Color::srgb_u8(0x8b, 0x94, 0xa7),
            accent: Color::srgb_u8(0xf2, 0xb4, 0x41),
            error: Color::srgb_u8(0xef, 0x64, 0x61),
            surface: Color::srgba_u8(0x16, 0x1a, 0x24, 0xf6),
            border: Color::srgb_u8(0x2c, 0x34, 0x44),
            backdrop: Color::srgba_u8(0x0b, 0x0d, 0x12, 0xfc),
            labels: StageLabels::default(),
        }
    }
}

impl StageTheme {
    /// Sets the font.
    #[must_use]
    pub fn with_font(mut self, font: impl Into<FontSource>) -> Self {
        self.font = font.into();
        self
    }
}

macro_rules! labels {
    ($($name:ident: $english:literal,)*) => {
        /// The words on the stage's controls. `{}` stands for a number, or a list of characters.
        #[derive(Reflect, Debug, Clone, PartialEq, Eq)]
        #[reflect(Default)]
        #[type_path = "bevy_tickwork_script::view::theme"]
        #[non_exhaustive]
        pub struct StageLabels {
            $(#[doc = concat!("\"", $english, "\"")] pub $name: String,)*
        }

        impl Default for StageLabels {
            fn default() -> Self {
                Self { $($name: $english.into(),)* }
            }
        }
    };
}

labels! {
    roll_back: "Back",
    backlog: "Backlog",
    auto: "Auto",
    skip: "Skip",
    save: "Save",
    load: "Load",
    language: "Language",
    close: "Close",
    yes: "Yes",
    no: "No",
    empty_slot: "Empty",
    unreadable_slot: "Unreadable",
    just_now: "just now",
    minutes_ago: "{} min ago",
    hours_ago: "{} h ago",
    days_ago: "{} d ago",
    saved: "Saved in slot {}.",
    ask_overwrite: "Replace what is in slot {}?",
    ask_roll_back: "Go back to this point?",
    ask_quit: "Quit the game?",
    nothing_to_skip: "Skip stops at text that you have not read.",
    no_font: "No font here has the characters {}. Install one that does, such as Noto Sans.",
    the_end: "The end",
    restart: "Start again",
}

/// Puts `value` in place of a label's `{}`.
pub(crate) fn fill_label(label: &str, value: impl ToString) -> String {
    label.replace("{}", &value.to_string())
}
