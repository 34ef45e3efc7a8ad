//! A build says what it needs that is not simulated, and nothing else.

use bevy_tickwork_redstone::{
    BlockCatalog, Build, BuildFormat, BuildWarning, Circuit, Scenario, WarningSurvey,
};
use fastnbt::nbt;

use crate::{keeping::written, samples::open, trees::fields};

/// What the warnings are about, and how many there are of each.
pub(crate) fn counted<'a>(warnings: impl IntoIterator<Item = &'a BuildWarning>) -> Vec<String> {
    let line = |it: &BuildWarning| format!("{} {}: {}", it.count(), it.subject(), it.effect());
    warnings.into_iter().map(line).collect()
}

/// The same for a survey of the circuit, which may have been made from a `file`.
pub(crate) fn surveyed(
    circuit: &Circuit,
    catalog: &BlockCatalog,
    file: Option<&Build>,
) -> Vec<String> {
    let mut survey = WarningSurvey::of(circuit);
    if let Some(file) = file {
        survey.add_file(file);
    }
    while !survey.is_complete() {
        survey.advance(circuit, catalog, 1000);
    }
    counted(survey.iter().map(|(warning, _)| warning))
}

/// The subject and the effect of each warning of the file that a scenario's commands build.
fn warnings_as(format: BuildFormat, commands: &str) -> Vec<String> {
    let scenario = Scenario::parse(&commands.replace(';', "\n"), "").unwrap();
    let (circuit, catalog) = scenario.run().unwrap().into_circuit();
    let bytes = Build::capture_all(&circuit, &catalog).to_bytes(format);
    let warnings = Build::from_bytes(&bytes.unwrap()).unwrap().warnings();
    assert_eq!(
        surveyed(&circuit, &catalog, None),
        counted(&warnings),
        "{commands}"
    );
    warnings.iter().map(ToString::to_string).collect()
}

/// Each build has one warning with these words in it, in both editions, or none for `""`.
#[track_caller]
fn assert_warnings(cases: &[(&str, &str)]) {
    for (commands, words) in cases {
        for format in [BuildFormat::Schem, BuildFormat::Mcstructure] {
            let found = warnings_as(format, commands);
            let is_right = match &found[..] {
                [] => words.is_empty(),
                [warning] => !words.is_empty() && warning.contains(words),
                _ => false,
            };
            assert!(is_right, "{commands} as {format}: {found:?}");
        }
    }
}

#[test]
fn what_is_simulated_has_no_warning() {
    let names = "sticky_piston hopper dropper dispenser crafter powered_rail activator_rail sand \
        soul_sand anvil composter furnace brewing_stand shulker_box powder_snow jukebox \
        lectern tripwire_hook";
    for name in names.split_whitespace() {
        let commands = format!("place 0,0,0 {name}; place 3,0,0 piston");
        assert_warnings(&[(&commands, "")]);
    }
}

#[test]
fn mobs_minecarts_and_random_ticks_are_missed() {
    assert_warnings(&[
        ("place 0,0,0 spawner", "no mobs"),
        ("place 0,0,0 rail", "no minecart"),
        ("place 0,0,0 detector_rail", "no minecarts"),
        ("place 0,0,0 sugar_cane", "no random ticks"),
        (
            "place 0,0,0 tripwire_hook[attached=true]",
            "nothing trips it",
        ),
        ("place 0,0,0 tnt", "does not explode"),
    ]);
}

#[test]
fn water_has_a_warning_only_if_it_could_flow() {
    let basin = "place 0,-1,0 stone; place 1,0,0 glass; place -1,0,0 oak_wall_sign[facing=east]; \
        place 0,0,1 stone";
    let pool = |rest| format!("{basin}; place 0,0,0 water; {rest}");
    let stairs = "place 0,0,0 oak_stairs[facing=north,waterlogged=true]";
    assert_warnings(&[
        (&pool("place 0,0,-1 stone"), ""),
        (
            &pool("place 0,0,-1 lever"),
            "water (1, at 1,1,1): it does not flow",
        ),
        (
            &pool("place 0,0,-1 stone; place 2,0,-1 piston[facing=west]"),
            "flow",
        ),
        (
            &pool("place 0,0,-1 stone; place 2,0,-1 piston[facing=east]"),
            "",
        ),
        (&format!("{basin}; {stairs}"), ""),
        (stairs, "water"),
        ("place 0,0,0 oak_leaves[waterlogged=true]", ""),
        ("place 0,0,0 water[level=3]", "flow"),
        ("place 0,0,0 lava", "lava"),
    ]);
}

#[test]
fn dropped_items_are_missed() {
    let dropper = "place 0,0,0 dropper[facing=east]";
    let hopper = "place 0,0,0 barrel; place 0,1,0 hopper";
    assert_warnings(&[
        (&format!("{dropper}; fill 0,0,0 0=stone*3"), "throws out"),
        (
            &format!("{dropper}; fill 0,0,0 0=stone*3; place 1,0,0 chest"),
            "",
        ),
        (
            &format!("{dropper}; place 0,1,0 hopper; place 0,2,0 chest"),
            "throws out",
        ),
        (hopper, "only dropped items"),
        (&format!("{hopper}; place 0,2,0 chest"), ""),
        (&format!("{hopper}; place 0,2,0 redstone_wire"), ""),
        (
            "place 0,0,0 piston[facing=up]; place 0,1,0 shulker_box",
            "piston breaks",
        ),
    ]);
}

#[test]
fn a_machine_goes_by_what_it_holds() {
    let dispenser = "place 0,0,0 dispenser[facing=east]; fill 0,0,0";
    let crafter = "place 1,0,0 barrel; place 0,0,0 crafter[orientation=east_up]; fill 0,0,0";
    let furnace = "place 0,0,0 furnace; fill 0,0,0 0=sand*1";
    let stand = "place 0,0,0 brewing_stand; fill 0,0,0 0=potion*1";
    assert_warnings(&[
        (&format!("{dispenser} 0=arrow*9"), "no effect"),
        (&format!("{dispenser} 0=water_bucket*1"), "does not flow"),
        (
            &format!("{dispenser} 0=shulker_box*1 1=powder_snow_bucket*1"),
            "",
        ),
        (&format!("{crafter} 0=iron_ingot*1"), ""),
        (&format!("{crafter} 0=dirt*1"), "recipes"),
        (furnace, ""),
        (&format!("{furnace} 1=coal*1"), "smelts nothing"),
        ("place 0,0,0 furnace[lit=true]", "smelts nothing"),
        (
            "place 0,0,0 jukebox; place 0,1,0 dropper[facing=down]",
            "no disc",
        ),
        (stand, ""),
        (&format!("{stand} 3=nether_wart*1"), "brews nothing"),
    ]);
}

#[test]
fn an_entity_that_is_only_decoration_has_no_warning() {
    let blocks = "place 0,0,0 comparator[facing=east]; place 1,0,0 stone; place 3,0,0 stone";
    let (circuit, catalog) = Scenario::parse(&blocks.replace(';', "\n"), "")
        .unwrap()
        .run()
        .unwrap()
        .into_circuit();
    let format = BuildFormat::Schem;
    let mut tree = written(&Build::capture_all(&circuit, &catalog), format);
    for (id, x, has_warning) in [
        ("item_frame", 2.5, true),
        ("item_frame", 4.5, false),
        ("painting", 2.5, false),
        ("zombie", 4.5, true),
    ] {
        let entities = nbt!([{ "Id": id, "Pos": [x, 0.5, 0.5] }]);
        fields(&mut tree, "Schematic").insert("Entities".into(), entities);
        let warnings = open(&tree, format).warnings();
        assert_eq!(warnings.len(), usize::from(has_warning), "{id} at {x}");
    }
}
