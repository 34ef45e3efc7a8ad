//! The same random games are wound back and forth, and rolled back. They go on exactly as if they
//! had never been interrupted, and have the same checksum after each tick.

use super::*;

/// The usual rate of ticks, so that each frame has one.
const TICK_RATE: f64 = 64.0;

impl Run {
    fn recorded(seed: u64, frames_per_second: f64) -> Self {
        let mut app = game::new(seed);
        app.world_mut().resource_mut::<Timeline>().start_recording();
        Self::new(app, frames_per_second)
    }

    fn timeline(&self) -> &Timeline {
        self.0.world().resource()
    }

    fn snapshot(&mut self) -> Snapshot {
        Snapshot::capture(self.0.world_mut()).unwrap()
    }

    fn time(&mut self) -> Mut<'_, Time<Virtual>> {
        self.0.world_mut().resource_mut()
    }

    fn forget_lines_after(&mut self, tick: u64) {
        let mut transcript = self.0.world_mut().resource_mut::<Transcript>();
        transcript.forget_after(tick);
    }

    /// Looks at each of `ticks` while paused, and goes on from the last.
    fn visit(&mut self, ticks: &[u64], undisturbed: &Self, case: &str) {
        let lines = self.0.world().resource::<Transcript>().clone();
        self.time().pause();
        for &tick in ticks {
            self.0.world_mut().resource_mut::<Timeline>().seek(tick);
            self.0.update();
            self.0.update();
            assert_eq!(self.timeline().error(), None, "{case}");
            assert_eq!(self.tick(), tick, "{case}");
            undisturbed.assert_has(&self.snapshot(), case);
        }
        self.time().unpause();
        let tick = self.tick();
        self.0.insert_resource(lines);
        self.forget_lines_after(tick);
    }

    #[track_caller]
    fn assert_has(&self, found: &Snapshot, case: &str) {
        let tick = found.tick();
        let expected = self.timeline().snapshot(tick).unwrap();
        let case = format!("{case}, at tick {tick}");
        assert_eq!(found.checksums(), expected.checksums(), "{case}");
        assert_eq!(found.checksum(), expected.checksum(), "{case}");
    }
}

#[test]
fn a_rewound_game_goes_on_as_it_did_before() {
    for seed in seeds(4) {
        let case = format!("seed {seed}");
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut rates = [30.0, 60.0, 144.0];
        rates.shuffle(&mut random);
        let mut undisturbed = Run::recorded(seed, rates[0]);
        let expected = undisturbed.finish(0);

        let mut rewound = Run::recorded(seed, rates[1]);
        for _ in 0..3 {
            let until = random.random_range(rewound.tick() + 1..TICKS.max(rewound.tick() + 2));
            rewound.run_until(until);
            let latest = rewound.tick().min(TICKS - 1);
            let ticks = [(); 4].map(|()| random.random_range(1..=latest));
            rewound.visit(&ticks, &undisturbed, &case);
        }
        assert_same(&rewound.finish(0), &expected, &case);
        for tick in 1..TICKS {
            undisturbed.assert_has(rewound.timeline().snapshot(tick).unwrap(), &case);
        }
    }
}

#[test]
fn a_game_that_is_rolled_back_all_the_time_stays_in_step() {
    for seed in seeds(4) {
        let case = format!("seed {seed}");
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut undisturbed = Run::recorded(seed, 60.0);
        let expected = undisturbed.finish(0);

        let mut rolled = Run::new(game::new(seed), TICK_RATE);
        let mut snapshots = Vec::new();
        while rolled.tick() < TICKS {
            rolled.0.update();
            snapshots.push(rolled.snapshot());
            undisturbed.assert_has(snapshots.last().unwrap(), &case);
            if random.random_ratio(1, 8) {
                let depth = random.random_range(0..=8).min(snapshots.len() - 1);
                snapshots.truncate(snapshots.len() - depth);
                let snapshot = snapshots.last().unwrap();
                let lines = rolled.0.world().resource::<Transcript>().clone();
                snapshot.roll_back(rolled.0.world_mut()).unwrap();
                rolled.0.insert_resource(lines);
                rolled.forget_lines_after(snapshot.tick());
            }
        }
        assert_same(&rolled.finish(0), &expected, &case);
    }
}

#[test]
fn a_loaded_game_has_the_checksums_of_the_one_that_was_saved() {
    for seed in seeds(4) {
        let mut saved = Run::recorded(seed, 60.0);
        saved.run_until(Xoshiro256PlusPlus::seed_from_u64(seed).random_range(1..TICKS - 40));
        let text = saved.errand(Moment::BetweenFrames, None);
        saved.run_until(TICKS);

        let mut loaded = Run::new(game::new(seed), TICK_RATE);
        loaded.errand(Moment::BetweenFrames, text);
        while loaded.tick() < TICKS {
            saved.assert_has(&loaded.snapshot(), &format!("seed {seed}"));
            loaded.0.update();
        }
    }
}

#[test]
fn the_checksums_are_the_same_on_every_platform() {
    let checksums = [0, 1, 2, 3].map(|seed| {
        let mut run = Run::new(game::new(seed), TICK_RATE);
        run.run_until(TICKS);
        run.snapshot().checksum().to_string()
    });
    assert_eq!(
        checksums,
        [
            "26a192a581c2ccee",
            "d41dfe2d100ebac0",
            "f3f4211948e9daa2",
            "56d5382eb4151232"
        ]
    );
}
