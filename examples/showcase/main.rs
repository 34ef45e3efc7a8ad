//! All the plugins and the inspector in one window.

mod game;
mod pacing;
mod redstone;
mod rewinding;
mod script;
mod shell;
mod snake;
mod timers;

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_tickwork::prelude::*;
use clap::{Parser, ValueEnum};
use example_common::{ExamplePlugins, Story};

/// All the tickwork plugins and the inspector in one window
#[derive(Parser)]
struct Args {
    /// A redstone build or a script to open
    file: Option<PathBuf>,
    /// The tab to start on [default: the one that opens FILE, else game]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    tab: Option<Tab>,
    #[command(flatten)]
    example: ExamplePlugins,
}

/// The tab being shown. A tab builds its scene `OnEnter`, with `DespawnOnExit`.
#[derive(States, Reflect, ValueEnum, Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Tab {
    Game,
    Timers,
    Pacing,
    Snake,
    Script,
    Redstone,
}

impl Tab {
    /// The inspector's panel for this tab.
    fn panel(self) -> &'static str {
        match self {
            Self::Game => Self::Script.title(),
            _ => self.title(),
        }
    }

    fn title(self) -> &'static str {
        match self {
            Self::Game => "Game",
            Self::Timers => "Timers",
            Self::Pacing => "Pacing",
            Self::Snake => "Snake",
            Self::Script => "Script",
            Self::Redstone => "Redstone",
        }
    }

    fn controls(self) -> &'static str {
        match self {
            Self::Game => game::CONTROLS,
            Self::Timers => timers::CONTROLS,
            Self::Pacing => pacing::CONTROLS,
            Self::Snake => snake::CONTROLS,
            Self::Script => script::CONTROLS,
            Self::Redstone => redstone::CONTROLS,
        }
    }
}

/// The file named on the command line, as an absolute path, and the tab that should open it.
#[derive(Resource)]
struct OpenFile {
    tab: Tab,
    path: PathBuf,
}

impl OpenFile {
    fn new(path: PathBuf) -> Self {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let is_script = path.is_dir() || extension == "adv" || extension == "yarn";
        let tab = if is_script {
            Tab::Script
        } else {
            Tab::Redstone
        };
        Self { tab, path }
    }
}

fn canonicalize_or_exit(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|error| {
        let message = format!("cannot open `{}`: {error}\n", path.display());
        clap::Error::raw(clap::error::ErrorKind::Io, message).exit()
    })
}

fn main() -> AppExit {
    let args = Args::parse();
    let file = args
        .file
        .map(|path| OpenFile::new(canonicalize_or_exit(&path)));
    let first_tab = args.tab.or(file.as_ref().map(|file| file.tab));

    let mut app = App::new();
    let script = file.as_ref().filter(|file| file.tab == Tab::Script);
    Story::open(&mut app, script.map(|script| &*script.path));
    if let Some(file) = file {
        app.insert_resource(file);
    }
    let pacing = PacingPlugin::new(PacingSettings::default().with_idle());
    app.add_plugins((args.example, TickworkPlugins.set(pacing)))
        .insert_state(first_tab.unwrap_or(Tab::Game))
        .add_plugins((
            shell::plugin,
            rewinding::plugin,
            game::plugin,
            timers::plugin,
            pacing::plugin,
            snake::plugin,
            script::plugin,
            redstone::plugin,
        ))
        .run()
}
