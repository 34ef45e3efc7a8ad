use super::*;
use crate::{Heading, files::mapping::name_table::BLOCKS};

/// Values that a turn or a mirror can change, or must leave.
const VARIANTS: &str = "facing=east facing=up face=floor hinge=right shape=inner_left \
    shape=ascending_east shape=south_west north=true north=low rotation=3 axis=x orientation=up_east \
    attached=true,rotation=5";

fn generators() -> [Orientation; 3] {
    let [x, z] = [Heading::East, Heading::North].map(Orientation::mirror);
    [Orientation::turns(1), x, z]
}

fn origin(edition: Rules, state: &str) -> Origin {
    Origin::new(edition, state.parse().unwrap(), None, None)
}

/// Each block of the tables in each variant that it has, as both editions hold it.
fn every_origin() -> impl Iterator<Item = Origin> {
    let states = BLOCKS.names(Rules::Bedrock).flat_map(|name| {
        let plain = with_defaults(&NamedState::new(name));
        let variants = VARIANTS.split(' ').filter_map(|variant| {
            let state: NamedState = format!("{name}[{variant}]").parse().unwrap();
            let is_known = state.properties().all(|(key, _)| plain.get(key).is_some());
            // Only one that is attached can face between the four directions.
            let is_known = is_known && !(name.ends_with("hanging_sign") && variant == "rotation=3");
            let state = state.or(Some(&plain));
            (is_known && bedrock::from_java(&state).0.misfit.is_none()).then_some(state)
        });
        variants.collect::<Vec<_>>()
    });
    states.flat_map(|java| {
        let (bedrock, fields) = bedrock::from_java(&java);
        let data = (!fields.is_empty()).then(|| Origin::encode_data(&fields).unwrap());
        [
            Origin::new(Rules::Java, java, None, None),
            Origin::new(Rules::Bedrock, bedrock.state, Some(1), data),
        ]
    })
}

#[test]
fn every_block_turns_alike_in_its_cell_and_in_both_notations() {
    let mut turned_ones = 0;
    for origin in every_origin() {
        let Ok(before) = origin.meaning() else {
            continue;
        };
        for orientation in generators() {
            let turned = origin.oriented(orientation);
            let after = turned.meaning().unwrap();
            let context = format!("{} by {orientation:?} is {}", origin.state, turned.state);
            assert_eq!(after.cell, before.cell.oriented(orientation), "{context}");
            let (wanted, got) = (orientation.java_state(&before.java), after.java);
            let [wanted, got] = [wanted, got].map(|it| bedrock::from_java(&it));
            assert_eq!(
                (got.0.state, got.1),
                (wanted.0.state, wanted.1),
                "{context}"
            );
            assert_eq!(turned.version, origin.version, "{context}");
            assert_eq!(turned.oriented(orientation.inverse()), origin, "{context}");
            turned_ones += usize::from(turned != origin);
        }
    }
    assert!(turned_ones > 3000, "{turned_ones}");
}

#[test]
fn states_turn_as_in_the_game() {
    use Rules::{Bedrock, Java};
    let [turn, x, z] = generators();
    #[rustfmt::skip]
    let table = [
        (Java, turn, "oak_stairs", "oak_stairs[facing=east]"),
        (Java, turn, "oak_log[axis=x]", "oak_log[axis=z]"),
        (Java, x, "oak_log[axis=x]", "oak_log[axis=x]"),
        (Java, turn, "oak_sign[rotation=14]", "oak_sign[rotation=2]"),
        (Java, x, "red_banner[rotation=3]", "red_banner[rotation=13]"),
        (Java, z, "red_banner[rotation=3]", "red_banner[rotation=5]"),
        (Java, x, "oak_stairs[facing=north,shape=outer_left]", "oak_stairs[facing=north,shape=outer_right]"),
        (Java, z, "chest[facing=north,type=left]", "chest[facing=south,type=right]"),
        (Java, x, "iron_door[facing=east]", "iron_door[facing=west,hinge=right]"),
        (Java, turn, "rail[shape=south_west]", "rail[shape=north_west]"),
        (Java, turn, "rail[shape=east_west]", "rail[shape=north_south]"),
        (Java, turn, "crafter[orientation=down_west]", "crafter[orientation=down_north]"),
        (Java, turn, "brick_wall[west=tall]", "brick_wall[north=tall,west=none]"),
        (Java, turn, "gears:shaft[east=true,facing=west]", "gears:shaft[facing=north,south=true]"),
        (Bedrock, turn, "oak_stairs[weirdo_direction=3]", "oak_stairs[weirdo_direction=0]"),
        (Bedrock, turn, "vine[vine_direction_bits=1]", "vine[vine_direction_bits=2]"),
        (Bedrock, turn, "log[old_log_type=birch,pillar_axis=z]", "log[old_log_type=birch,pillar_axis=x]"),
        (Bedrock, turn, "pumpkin[minecraft:cardinal_direction=west]", "pumpkin[minecraft:cardinal_direction=north]"),
        (Bedrock, turn, "furnace[facing_direction=2]", "furnace[minecraft:cardinal_direction=east]"),
    ];
    for (edition, orientation, before, after) in table {
        let turned = origin(edition, before).oriented(orientation);
        assert_eq!(turned.state.to_string(), after);
    }
}
