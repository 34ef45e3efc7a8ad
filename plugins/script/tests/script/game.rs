//! Scripts as part of a game: deeds, ticks, the whole save, and scenes.

mod deeds;
mod networked;
mod nodes;
mod random;
mod rewinding;
mod rollback;
mod saving;
mod scenes;
mod ticking;

use std::{
    mem,
    path::Path,
    time::{Duration, Instant},
};

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_tickwork_core::{Checksum, WakeRequests, prelude::*};
use bevy_tickwork_script::{ScriptFailed, ScriptSave, ScriptValue, StringTable, prelude::*};

#[cfg(feature = "view")]
pub use self::networked::network_plugin;
use crate::reader::node;

const FRAME: Duration = Duration::from_millis(100);

/// What the game has been told, and what its commands have done.
#[derive(Resource, Default, Deref, DerefMut)]
struct Log(Vec<String>);

/// An app with the commands `give`, which is done at once, and `walk`, which holds the script.
#[derive(Deref, DerefMut)]
struct Game(App);

impl Game {
    fn new() -> Self {
        Self::with(ScriptPlugin::default(), default())
    }

    fn in_folder(folder: &Path) -> Self {
        let file_path = folder.to_string_lossy().into();
        Self::with(
            default(),
            AssetPlugin {
                file_path,
                ..default()
            },
        )
    }

    fn with(plugin: ScriptPlugin, assets: AssetPlugin) -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, assets, plugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
            .init_resource::<Log>()
            .add_script_command("give", |In(what): In<String>, mut log: ResMut<Log>| {
                log.push(format!("give {what}"));
            })
            .add_script_command("walk", |In(to): In<String>, mut log: ResMut<Log>| {
                log.push(format!("walk {to}"));
                CommandProgress::Running
            })
            .add_observer(|shown: On<LineShown>, mut log: ResMut<Log>| {
                log.push(shown.line.full_text().to_owned());
            })
            .add_observer(|_: On<MenuShown>, mut log: ResMut<Log>| log.push("menu".into()))
            .add_observer(|_: On<ScriptFinished>, mut log: ResMut<Log>| log.push("end".into()))
            .add_observer(|_: On<ScriptFailed>, mut log: ResMut<Log>| log.push("fault".into()));
        // The first frame takes no time.
        app.update();
        Self(app)
    }

    #[track_caller]
    fn compile(&mut self, name: &str, text: &str) -> ScriptRunner {
        let script = Script::compile([(name, text)]);
        assert!(
            script.program().is_some(),
            "{:?}\n{text}",
            script.diagnostics()
        );
        ScriptRunner::new(self.world_mut().add_asset(script)).with_seed(1)
    }

    /// Spawns a runner with the id `story`, which has not run yet.
    #[track_caller]
    fn spawn(&mut self, name: &str, text: &str) -> Entity {
        let runner = self.compile(name, text);
        self.world_mut().spawn((SaveId::new("story"), runner)).id()
    }

    /// Runs Yarn, from the body of its first node on, up to the first wait.
    #[track_caller]
    fn start(&mut self, body: &str) -> Entity {
        let story = self.spawn("main.yarn", &node(body));
        self.update();
        story
    }

    fn story(&mut self) -> Entity {
        let world = self.world_mut();
        let mut runners = world.query_filtered::<Entity, With<ScriptRunner>>();
        runners.single(world).unwrap()
    }

    fn runner(&mut self, entity: Entity) -> Mut<'_, ScriptRunner> {
        self.world_mut().get_mut(entity).unwrap()
    }

    fn variables(&mut self, entity: Entity) -> Mut<'_, ScriptVariables> {
        self.world_mut().get_mut(entity).unwrap()
    }

    fn number(&mut self, entity: Entity, name: &str) -> Option<f64> {
        self.variables(entity)
            .get(name)
            .and_then(ScriptValue::as_number)
    }

    fn after(&mut self, frames: u32, entity: Entity) -> ScriptWait {
        for _ in 0..frames {
            self.update();
        }
        self.runner(entity).wait()
    }

    fn advance(&mut self, entity: Entity) {
        self.runner(entity).advance();
        self.update();
    }

    fn roll_back(&mut self, entity: Entity) -> bool {
        let is_possible = self.runner(entity).roll_back();
        self.update();
        is_possible
    }

    fn line(&mut self, entity: Entity) -> String {
        self.runner(entity).line().unwrap().full_text().to_owned()
    }

    /// The frames that it takes a timed wait to end.
    fn frames_left(&mut self, entity: Entity) -> usize {
        (1..1000)
            .find(|_| self.after(1, entity) != ScriptWait::Time)
            .unwrap()
    }

    /// Assets load on other threads, so only a hang takes a minute.
    fn until(&mut self, is_done: impl Fn(&mut Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(start.elapsed() < Duration::from_secs(60));
            self.update();
        }
    }

    fn take_log(&mut self) -> Vec<String> {
        mem::take(&mut self.world_mut().resource_mut::<Log>())
    }

    fn wakes(&self) -> Vec<Wake> {
        let requests = self.world().resource::<WakeRequests>().to_vec();
        requests.iter().map(|request| request.wake).collect()
    }

    fn save_script(&mut self, entity: Entity) -> ScriptSave {
        let variables = self.variables(entity).clone();
        let save = self.runner(entity).save(&variables).unwrap();
        ScriptSave::from_text(&save.to_text().unwrap()).unwrap()
    }

    fn load_script(&mut self, entity: Entity, save: &ScriptSave) {
        self.runner(entity).load(save.clone());
        self.update();
    }

    #[track_caller]
    fn save(&mut self) -> SavedGame {
        let saved = SavedGame::capture(self.world_mut()).unwrap();
        SavedGame::from_text(&saved.to_text().unwrap()).unwrap()
    }

    #[track_caller]
    fn load(&mut self, saved: &SavedGame) {
        saved.restore(self.world_mut()).unwrap();
    }

    fn tick(&self) -> u64 {
        self.world().resource::<GameTick>().get()
    }

    #[track_caller]
    fn snapshot(&mut self) -> Snapshot {
        Snapshot::capture(self.world_mut()).unwrap()
    }

    fn checksum(&mut self) -> Checksum {
        self.snapshot().checksum()
    }

    #[track_caller]
    fn restore(&mut self, snapshot: &Snapshot) {
        snapshot.restore(self.world_mut()).unwrap();
    }

    /// Gives the line `hi` a German text.
    fn translate(&mut self, entity: Entity) {
        let table = StringTable::from_csv(b"language,id,text\nde,line:hi,Mira: Guten Morgen.\n");
        let table = self.world_mut().add_asset(table.unwrap());
        self.runner(entity).set_translation(Some(table));
    }

    /// A new app that has loaded `saved`, and its only runner.
    #[track_caller]
    fn loaded(saved: &SavedGame) -> (Self, Entity) {
        let mut game = Self::new();
        game.load(saved);
        let story = game.story();
        (game, story)
    }
}
