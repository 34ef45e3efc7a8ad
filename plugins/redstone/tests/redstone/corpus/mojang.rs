//! The structures of Mojang's Bedrock game tests, with what their scripts expect.
//!
//! The scripts do not say on which of a step's two ticks they start. Those that allow time to spare
//! must pass on both, and those that count ticks exactly on one.

use bevy_tickwork_redstone::{
    Block, BlockCatalog, BlockPos, BlockState, Circuit, CircuitEventKind, Substance,
};

type At = (i32, i32, i32);
type Outcome = Result<(), String>;

/// How long "eventually" may take, in game ticks.
const LIMIT: usize = 100;

struct Bench {
    circuit: Circuit,
    catalog: BlockCatalog,
}

fn pos((x, y, z): At) -> BlockPos {
    BlockPos::new(x, y, z)
}

macro_rules! ensure {
    ($condition:expr) => {
        if !$condition {
            return Err(format!("line {}: {}", line!(), stringify!($condition)));
        }
    };
}

impl Bench {
    fn run(&mut self, ticks: u64) -> &mut Self {
        self.circuit.run(ticks);
        self
    }

    fn put(&mut self, at: At, block: &str) -> &mut Self {
        self.circuit
            .set(pos(at), self.catalog.parse(block).unwrap());
        self
    }

    fn pulse(&mut self, at: At, ticks: u64) -> &mut Self {
        self.put(at, "redstone_block").run(ticks).put(at, "air")
    }

    fn click(&mut self, at: At) -> &mut Self {
        assert!(self.circuit.use_block(pos(at)), "{at:?} cannot be used");
        self
    }

    fn state(&self, at: At) -> BlockState {
        self.circuit.get(pos(at)).state
    }

    fn power(&self, at: At) -> u8 {
        self.state(at).power
    }

    fn is_on(&self, at: At) -> bool {
        self.state(at).active
    }

    /// Whether the block's name has `word` in it.
    fn holds(&self, at: At, word: &str) -> bool {
        self.catalog
            .describe(self.circuit.get(pos(at)))
            .contains(word)
    }

    fn all(&self, wanted: impl Fn(Block) -> bool) -> Vec<At> {
        let cells = self.circuit.cells().filter(|(_, cell)| wanted(cell.block));
        cells.map(|(pos, _)| (pos.x, pos.y, pos.z)).collect()
    }

    fn eventually(&mut self, is_done: impl Fn(&Self) -> bool) -> bool {
        (0..LIMIT).any(|_| is_done(self.run(1)))
    }

    /// What `read` gives now and after each tick, less repeats.
    fn changes<T: PartialEq>(&mut self, ticks: usize, read: impl Fn(&Self) -> T) -> Vec<T> {
        let mut seen = vec![read(self)];
        seen.extend((0..ticks).map(|_| read(self.run(1))));
        seen.dedup();
        seen
    }
}

fn on_each_tick(name: &str, test: impl Fn(&mut Bench) -> Outcome) -> [Outcome; 2] {
    let build = super::open(&format!("mojang/{name}.mcstructure"));
    [0, 1].map(|parity| {
        let (mut circuit, mut catalog) = (Circuit::new(build.rules()), BlockCatalog::default());
        circuit.run(parity);
        build.paste(&mut circuit, &mut catalog, BlockPos::default());
        test(&mut Bench { circuit, catalog })
    })
}

macro_rules! game_tests {
    ($($quantifier:ident $folder:literal $name:ident |$bench:ident| $body:block)*) => {$(
        #[test]
        #[ignore = "needs TICKWORK_CORPUS"]
        fn $name() {
            let outcomes = on_each_tick(concat!($folder, "/", stringify!($name)), |$bench| {
                $body;
                Ok(())
            });
            assert!(outcomes.iter().$quantifier(Result::is_ok), "{outcomes:?}");
        }
    )*};
}

fn every_pair_of_discs(bench: &mut Bench, ticks: u64, wanted: fn(u8, u8) -> u8) -> Outcome {
    let body = Substance::Solid;
    for (rear, side) in (0..14).flat_map(|rear| (0..14).map(move |side| (rear, side))) {
        for (at, level) in [((3, 1, 2), rear), ((1, 1, 0), side)] {
            ensure!(matches!(
                bench.circuit.block(pos(at)),
                Block::Container { .. }
            ));
            bench.circuit.set(pos(at), Block::Container { level, body });
        }
        ensure!(bench.run(ticks).power((0, 1, 2)) == wanted(rear, side));
        bench.run(ticks % 2);
    }
    Ok(())
}

fn fills_and_drains(bench: &mut Bench, wanted: &[(At, i32)]) -> Outcome {
    bench.put((2, 1, 0), "redstone_block").run(2);
    ensure!(
        wanted
            .iter()
            .all(|&(at, power)| i32::from(bench.power(at)) == power.max(0))
    );
    bench.put((2, 1, 0), "air").run(2);
    ensure!(wanted.iter().all(|&(at, _)| bench.power(at) == 0));
    Ok(())
}

game_tests! {
    any "RedstoneTests" dust_propagation_bedrock |b| {
        let mut wanted = vec![((3, 1, 2), 13), ((3, 1, 9), 6), ((1, 1, 3), 12)];
        wanted.extend((1..=16).map(|z| ((2, 1, z), 16 - z)));
        wanted.extend((2..=14).map(|z| ((4, 1, z), 14 - z)));
        wanted.extend((3..=14).map(|z| ((0, 1, z), 14 - z)));
        fills_and_drains(b, &wanted)?;
    }

    any "RedstoneTests" dust_loop_depowering_bedrock |b| {
        let sheet = b.all(Block::is_dust).into_iter();
        let wanted = Vec::from_iter(sheet.map(|at| (at, 15 - (at.0 - 2).abs() - (at.2 - 1))));
        ensure!(wanted.len() == 80);
        fills_and_drains(b, &wanted)?;
    }

    all "RedstoneTests" lever_power |b| {
        b.click((1, 1, 1)).run(4);
        let beside = |a: At, b: At| (pos(a) - pos(b)).abs().element_sum() == 1;
        let lamps = b.all(|block| block == Block::Lamp);
        ensure!(lamps.iter().filter(|&&at| b.power(at) == 15).count() == 11);
        for at in lamps {
            ensure!(b.is_on(at) == (beside(at, (1, 1, 1)) || beside(at, (1, 1, 2))));
        }
    }

    any "RedstoneTests" torch_nand |b| {
        let (first, second, output) = ((4, 1, 0), (0, 1, 0), (2, 1, 4));
        ensure!(b.run(10).is_on(output));
        ensure!(b.click(first).run(10).is_on(output));
        ensure!(b.click(first).click(second).run(10).is_on(output));
        ensure!(!b.click(second).run(10).click(first).click(second).run(4).is_on(output));
    }

    all "RedstoneTests" torch_monostable_bedrock |b| {
        b.run(2).click((0, 1, 0));
        ensure!(b.changes(20, |b| b.is_on((2, 1, 1))) == [true, false, true]);
    }

    all "RedstoneTests" repeater_lock |b| {
        let trapdoor = (2, 1, 1);
        ensure!(b.put((0, 1, 2), "redstone_block").run(6).is_on(trapdoor));
        b.put((1, 1, 0), "redstone_block").put((0, 1, 2), "air");
        ensure!(b.run(2).is_on(trapdoor));
        ensure!(!b.put((1, 1, 0), "air").run(4).is_on(trapdoor));
    }

    any "RedstoneTests" repeater_delay_lines |b| {
        let pattern = |b: &Bench| {
            let powered = |x| (0..4).find(|&index| b.is_on((x, 1, index + 1)));
            [4, 3, 2, 1].map(|x| powered(x).map_or("X".into(), |it| it.to_string())).concat()
        };
        b.put((0, 1, 0), "redstone_block");
        let mut seen = b.changes(3, pattern);
        seen.extend(b.put((0, 1, 0), "air").changes(LIMIT, pattern));
        let wanted = "XXX0 XX01 X002 0013 001X 012X 113X 123X 12XX 23XX 2XXX 3XXX XXXX";
        let mut seen = seen.iter();
        ensure!(wanted.split(' ').all(|wanted| seen.any(|seen| seen == wanted)));
    }

    any "RedstoneTests" repeater_clock |b| {
        let trapdoors = [(0, 0, 0), (2, 0, 0), (2, 0, 2), (0, 0, 2)];
        let open = |b: &Bench| Vec::from_iter((0..4).filter(|&index| b.is_on(trapdoors[index])));
        let mut stages = b.put((0, 3, 0), "redstone_block").changes(3, open);
        stages.extend(b.put((0, 3, 0), "air").changes(77, open));
        stages.dedup();
        // The redstone block opens the first trapdoor in the same step as the second.
        let stages = Vec::from_iter(stages.into_iter().skip_while(|open| open != &[0]));
        ensure!(stages.len() >= 32);
        ensure!((0..32).all(|stage| stages[stage] == [stage % 4]));
    }

    all "RedstoneTests" repeater_delay_bedrock |b| {
        let lamps = |b: &Bench| [b.power((1, 1, 0)), b.power((3, 1, 0))];
        let seen = b.put((0, 1, 5), "stone").changes(LIMIT, lamps);
        ensure!(seen.starts_with(&[[0, 0], [15, 15], [0, 0]]));
    }

    all "RedstoneTests" observer_clock |b| {
        b.put((2, 1, 0), "oak_trapdoor[open=true]");
        ensure!(b.changes(LIMIT, |b| b.is_on((2, 1, 0))).len() > 2 * 8);
    }

    all "RedstoneTests" comparator_logic |b| {
        every_pair_of_discs(b, 4, |rear, side| if rear >= side { rear } else { 0 })?;
    }

    any "RedstoneTests" subtractor_logic |b| {
        every_pair_of_discs(b, 3, u8::saturating_sub)?;
    }

    all "RedstoneTests" comparator_container |b| {
        b.run(20);
        ensure!([(6, 1, 2), (1, 1, 2)].map(|at| b.power(at)) == [14, 15]);
        ensure!([(6, 1, 7), (1, 1, 7), (6, 1, 13), (1, 1, 13)].map(|at| b.power(at)) == [0; 4]);
    }

    all "RedstoneTests" wire_redirect_bedrock |b| {
        let outputs = |b: &Bench| [1, 3, 5].map(|x| b.power((x, 1, 4)));
        b.click((6, 1, 1)).click((3, 1, 0)).click((0, 1, 1));
        ensure!(b.changes(6, outputs) == [[0; 3]]);
        ensure!(b.eventually(|b| outputs(b) != [0; 3]));
    }

    all "RedstoneTests" wireredirect_nonconductor_bedrock |b| {
        b.run(2).click((1, 1, 0)).click((3, 1, 0)).run(6);
        let mut gates = b.all(|block| matches!(block, Block::Gate { .. }));
        ensure!(gates.len() == 9);
        gates.retain(|&at| b.is_on(at));
        ensure!(gates == [(1, 2, 1), (3, 2, 1)]);
    }

    all "APITests" assert_redstone_power |b| {
        b.run(4);
        ensure!([3, 2, 1, 0].map(|x| b.power((x, 1, 1))) == [15, 15, 15, 0]);
        ensure!(b.power((0, 1, 0)) == 13);
    }

    any "APITests" pulse_redstone |b| {
        ensure!(b.pulse((1, 1, 2), 2).power((1, 1, 1)) == 15);
        ensure!(b.run(2).power((1, 1, 1)) == 0);
    }

    any "APITests" piston |b| {
        let (piston, source) = ((1, 1, 1), (1, 1, 0));
        let is_moving = |b: &Bench| b.circuit.moving_blocks().next().is_some();
        let strokes = |b: &mut Bench| {
            Vec::from_iter(b.circuit.drain_events().filter_map(|event| match event.kind {
                CircuitEventKind::PistonMoved { extending, blocks, .. } => {
                    Some((extending, blocks.len()))
                }
                _ => None,
            }))
        };
        ensure!(is_moving(b.put(source, "redstone_block").run(3)) && strokes(b) == [(true, 3)]);
        ensure!(!is_moving(b.run(2)) && b.is_on(piston));
        // The script leaves no room for the tick between, on which an edit would wait one more.
        b.run(1);
        ensure!(is_moving(b.put(source, "air").run(3)) && strokes(b) == [(false, 0)]);
        ensure!(!is_moving(b.run(2)) && !b.is_on(piston));
    }

    all "PistonTests" normal_extend |b| {
        b.click((0, 2, 0)).run(6);
        ensure!(b.holds((3, 1, 0), "stone") && b.holds((2, 1, 0), "piston_head"));
        b.click((0, 2, 0)).run(4);
        ensure!(b.holds((3, 1, 0), "stone") && b.holds((2, 1, 0), "air"));
    }

    all "PistonTests" sticky_extend |b| {
        b.click((0, 2, 0)).run(6);
        ensure!(b.holds((3, 1, 0), "stone") && b.holds((2, 1, 0), "piston_head"));
        ensure!(b.click((0, 2, 0)).run(6).holds((2, 1, 0), "stone"));
    }

    all "PistonTests" quasiconnectivity_bedrock |b| {
        for x in [3, 2] {
            b.click((0, 2, 0)).run(6);
            ensure!(b.holds((x, 1, 0), "stone") && b.holds((x, 2, 0), "stone"));
        }
    }

    all "PistonTests" block_leave_bedrock |b| {
        ensure!(b.pulse((3, 0, 1), 2).eventually(|b| b.holds((0, 0, 1), "concrete")));
        ensure!(b.run(3).pulse((3, 0, 1), 2).run(20).holds((1, 0, 1), "concrete"));
    }

    any "PistonTests" monostable_bedrock |b| {
        ensure!(b.run(10).click((0, 1, 0)).run(8).power((0, 2, 5)) == 15);
        ensure!(b.run(8).power((0, 2, 5)) == 0);
    }

    all "PistonTests" triple_extender_bedrock |b| {
        let is_at = |concrete: i32, pistons: [i32; 3]| move |b: &Bench| {
            b.holds((0, concrete, 4), "concrete")
                && pistons.iter().all(|&y| b.holds((0, y, 4), "sticky_piston"))
        };
        let start = b.circuit.now();
        ensure!(b.run(20).click((0, 6, 0)).eventually(is_at(0, [6, 4, 2])));
        ensure!(b.eventually(is_at(3, [6, 5, 4])));
        ensure!(b.circuit.now() - start <= LIMIT as u64);
    }

    any "PistonTests" instant_retraction |b| {
        ensure!(b.put((2, 0, 1), "air").run(14).holds((0, 0, 3), "concrete"));
    }

    all "FlyingMachineTests" m_bedrock |b| {
        ensure!(b.holds((1, 2, 0), "slime"));
        b.put((0, 2, 0), "redstone_block");
        ensure!(b.eventually(|b| !b.holds((1, 2, 0), "slime") && b.holds((8, 2, 1), "slime")));
    }
}
