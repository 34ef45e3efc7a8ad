use super::{ROWS, Row};
use crate::block::named_state::NamedState;

#[test]
fn no_row_is_hidden_by_an_earlier_one() {
    for row in ROWS {
        for name in row.names.split_ascii_whitespace() {
            let example = name.replace('*', "x").replace("$wood", "oak");
            let java = example.replace("$coral", "tube").parse().unwrap();
            assert_eq!(Row::of(&java).unwrap().names, row.names, "{name}");
        }
    }
}

#[test]
fn a_mod_has_no_row() {
    for name in ["gears:iron_door", "gears:gear_block", "gear"] {
        assert!(Row::of(&NamedState::new(name)).is_none(), "{name}");
    }
}
