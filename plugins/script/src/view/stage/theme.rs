//! How the stage looks, and what its controls are called.

use bevy::{prelude::*, text::FontSource};

/// The look of a [`ScriptStage`](crate::ScriptStage).
///
/// Lengths are in pixels of a stage that is [`size`](Self::size) big, and scale with it.
#[derive(Component, Reflect, Debug, Clone, PartialEq)]
#[reflect(Component, Default)]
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

/// Puts `number` into a label.
pub(crate) fn numbered(label: &str, number: impl ToString) -> String {
    label.replace("{}", &number.to_string())
}

/// The sizes of text, as fractions of [`StageTheme::text_size`].
#[derive(Clone, Copy)]
pub(crate) enum TextRole {
    Heading,
    Dialogue,
    Item,
    Caption,
}

/// The theme at the stage's present size. Whatever is drawn with it is redrawn when it changes.
#[derive(Component, Default, Deref)]
pub(crate) struct Look {
    #[deref]
    theme: StageTheme,
    scale: f32,
}

impl Look {
    pub fn new(theme: StageTheme, scale: f32) -> Self {
        Self { theme, scale }
    }

    pub fn px(&self, length: f32) -> Val {
        px(length * self.scale)
    }

    pub fn padding(&self, horizontal: f32, vertical: f32) -> UiRect {
        UiRect::axes(self.px(horizontal), self.px(vertical))
    }

    pub fn font(&self, role: TextRole) -> TextFont {
        let proportion = match role {
            TextRole::Heading => 1.35,
            TextRole::Dialogue => 1.0,
            TextRole::Item => 0.88,
            TextRole::Caption => 0.66,
        };
        // Bevy keeps an atlas for each size, so dragging the window's edge must not make hundreds.
        let size = (self.text_size * proportion * self.scale).round().max(1.0);
        TextFont {
            font: self.theme.font.clone(),
            ..TextFont::from_font_size(size)
        }
    }

    pub fn label(&self, text: impl Into<String>, role: TextRole, color: Color) -> Label {
        (
            Text::new(text),
            self.font(role),
            TextColor(color),
            TextLayout::linebreak(LineBreak::WordOrCharacter),
            Pickable::IGNORE,
        )
    }

    /// `node` as a filled and outlined box.
    pub fn window(&self, node: Node) -> (Node, BackgroundColor, BorderColor) {
        let node = Node {
            border: UiRect::all(px(1)),
            border_radius: BorderRadius::all(self.px(self.corner_radius)),
            ..node
        };
        (
            node,
            BackgroundColor(self.surface),
            BorderColor::all(self.border),
        )
    }
}

type Label = (Text, TextFont, TextColor, TextLayout, Pickable);

/// What a part of the stage was last drawn from; `None` while it is not shown.
#[derive(Component)]
pub(crate) struct Drawn<T: Send + Sync + 'static>(Option<T>);

impl<T: Send + Sync> Default for Drawn<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: PartialEq + Send + Sync> Drawn<T> {
    /// Empties `node` if it is out of date, and returns what should now be drawn into it.
    pub fn refresh(
        &mut self,
        commands: &mut Commands,
        node: Entity,
        look: &Ref<Look>,
        wanted: Option<T>,
    ) -> Option<&T> {
        if self.0 == wanted && !look.is_changed() {
            return None;
        }
        commands.entity(node).despawn_children();
        self.0 = wanted;
        self.0.as_ref()
    }
}
