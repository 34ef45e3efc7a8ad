//! Reading and writing signs, in every form that the games have stored them in.

use bevy_tickwork_redstone::{
    BlockCatalog, BlockPos, Build,
    BuildFormat::{self, JavaStructure, Mcstructure},
    Circuit, Omission, OmissionKind, Rules, SignText,
};
use fastnbt::{Value, nbt};

use crate::{
    keeping::pasted,
    samples::open,
    trees::{FORMATS, at, decode, find},
};

const HERE: BlockPos = BlockPos::new(0, 0, 0);
/// 1.16.5, 1.21.1 and 1.21.5.
const VERSIONS: [i32; 3] = [2586, 3955, 4325];

fn awkward() -> SignText {
    let mut text = SignText::new([r#"say "hi" \n"#, r#"{"text":"x"}"#, "", " größe → 🧱 "]);
    text.back = ["null", "[1]", "\"\"", "007"].map(String::from);
    text
}

fn java_sign(version: i32, data: Value) -> Build {
    let tree = nbt!({
        "DataVersion": version, "size": [1, 1, 1],
        "palette": [{ "Name": "minecraft:oak_sign" }],
        "blocks": [{ "pos": [0, 0, 0], "state": 0, "nbt": data }],
    });
    open(&tree, JavaStructure)
}

fn bedrock_sign(data: Value) -> Build {
    let tree = nbt!({
        "format_version": 1, "size": [1, 1, 1], "structure_world_origin": [0, 0, 0],
        "structure": { "block_indices": [[0], [(-1)]], "entities": [], "palette": { "default": {
            "block_palette": [{ "name": "minecraft:standing_sign", "states": {}, "version": 1 }],
            "block_position_data": { "0": { "block_entity_data": data } },
        }}},
    });
    open(&tree, Mcstructure)
}

/// A sign of each version that says `carry` in bold and then `in`, dyed and glowing.
fn styled(version: i32) -> Build {
    let bold = r#"{"bold":true,"text":"carry"}"#;
    let side = |messages| nbt!({ "messages": messages, "color": "lime", "has_glowing_text": 1_i8 });
    let data = match version {
        2586 => nbt!({
            "id": "minecraft:sign", "Color": "lime", "GlowingText": 1_i8,
            "Text1": bold, "Text2": "\"in\"", "Text3": "\"\"", "Text4": "\"\"",
        }),
        3955 => nbt!({
            "id": "minecraft:sign", "is_waxed": 1_i8,
            "front_text": side(nbt!([bold, "\"in\"", "\"\"", "\"\""])),
        }),
        _ => nbt!({
            "id": "minecraft:sign", "is_waxed": 1_i8,
            "front_text": side(nbt!([
                { "bold": 1_i8, "text": "carry" }, { "": "in" }, { "": "" }, { "": "" },
            ])),
        }),
    };
    java_sign(version, data)
}

fn text_at(build: &Build, pos: BlockPos) -> SignText {
    build.catalog().sign(build.get(pos)).unwrap()
}

fn rewritten(build: &Build, text: &SignText) -> Build {
    let (mut circuit, mut catalog) = pasted(build, HERE);
    circuit.set(HERE, catalog.write_sign(circuit.get(HERE), text));
    Build::capture_all(&circuit, &catalog)
}

fn reopened(build: &Build, format: BuildFormat) -> Build {
    Build::from_bytes(&build.to_bytes(format).unwrap()).unwrap()
}

fn tree(build: &Build, format: BuildFormat) -> Value {
    decode(&build.to_bytes(format).unwrap(), format)
}

#[test]
fn text_stays_text_on_every_kind_of_sign_in_every_format() {
    for rules in [Rules::Java, Rules::Bedrock] {
        for block in [
            "oak_sign[rotation=3]",
            "birch_wall_sign[facing=east]",
            "cherry_hanging_sign",
            "bamboo_wall_hanging_sign",
        ] {
            let (mut circuit, mut catalog) = (Circuit::new(rules), BlockCatalog::default());
            let blank = catalog.parse(block).unwrap();
            assert_eq!(catalog.sign(blank), Some(SignText::default()));
            circuit.set(HERE, catalog.write_sign(blank, &awkward()));
            let build = Build::capture_all(&circuit, &catalog);
            for (first, second) in FORMATS.into_iter().zip(FORMATS.into_iter().rev()) {
                let again = reopened(&reopened(&build, first), second);
                assert_eq!(text_at(&again, HERE), awkward(), "{block} in {first}");
            }
        }
    }
}

#[test]
fn a_sign_of_any_version_is_read_and_rewritten() {
    let old = bedrock_sign(nbt!({ "id": "Sign", "Text": "carry\nin" }));
    let new = bedrock_sign(nbt!({ "id": "Sign", "FrontText": { "Text": "carry\nin" } }));
    for build in VERSIONS.map(styled).into_iter().chain([old, new]) {
        assert_eq!(text_at(&build, HERE), SignText::new(["carry", "in"]));
        for format in FORMATS {
            let again = reopened(&rewritten(&build, &awkward()), format);
            assert_eq!(text_at(&again, HERE), awkward(), "{format}");
        }
    }
}

#[test]
fn rewriting_a_line_keeps_the_rest() {
    let text = SignText::new(["carry", "out"]);
    for (version, path, new) in [
        (2586, "Text2", "\"out\""),
        (3955, "front_text/messages/1", "\"out\""),
        (4325, "front_text/messages/1/", "out"),
    ] {
        let before = styled(version);
        let [before, after] = [&before, &rewritten(&before, &text)]
            .map(|build| at(&tree(build, JavaStructure), "blocks/0/nbt").clone());
        assert_eq!(at(&after, path), &nbt!(new));
        for kept in [
            "Text1",
            "Color",
            "GlowingText",
            "is_waxed",
            "front_text/messages/0",
            "front_text/color",
            "front_text/has_glowing_text",
        ] {
            assert_eq!(find(&after, kept), find(&before, kept), "{version}: {kept}");
        }
    }

    // A tree has Bedrock's text byte by byte. This is `§c`, which makes a line red.
    let red = "\u{c2}\u{a7}ccarry";
    let front =
        nbt!({ "Text": format!("{red}\nin"), "SignTextColor": (-7), "IgnoreLighting": 1_i8 });
    let sign = bedrock_sign(nbt!({ "id": "Sign", "IsWaxed": 1_i8, "FrontText": front }));
    let mut text = text_at(&sign, HERE);
    text.front[1] = "two\nlines".into();
    let after = tree(&rewritten(&sign, &text), Mcstructure);
    let data = "structure/palette/default/block_position_data/0/block_entity_data";
    for (path, wanted) in [
        ("IsWaxed", nbt!(1_i8)),
        ("FrontText/Text", nbt!(format!("{red}\ntwo lines"))),
        ("FrontText/SignTextColor", nbt!(-7)),
        ("FrontText/IgnoreLighting", nbt!(1_i8)),
    ] {
        assert_eq!(at(at(&after, data), path), &wanted);
    }
}

#[test]
fn a_new_sign_takes_the_form_of_the_file_that_it_is_put_in() {
    for (version, path, wanted) in [
        (2586, "Text1", "\"sum\""),
        (3955, "front_text/messages/0", "\"sum\""),
        (4325, "front_text/messages/0", "sum"),
    ] {
        let (mut circuit, mut catalog) = pasted(&styled(version), HERE);
        let blank = catalog.parse("birch_sign").unwrap();
        circuit.set(HERE, catalog.write_sign(blank, &SignText::new(["sum"])));
        let file = tree(&Build::capture_all(&circuit, &catalog), JavaStructure);
        assert_eq!(at(&file, "DataVersion"), &nbt!(version));
        assert_eq!(at(at(&file, "blocks/0/nbt"), path), &nbt!(wanted));
    }
}

#[test]
fn signs_of_two_versions_in_one_file_keep_their_words_and_styles() {
    let beside = BlockPos::new(1, 0, 0);
    for (first, second) in [(4325, 2586), (2586, 4325), (3955, 2586), (4325, 3955)] {
        let (mut circuit, mut catalog) = pasted(&styled(first), HERE);
        styled(second).paste(&mut circuit, &mut catalog, beside);
        let file = tree(&Build::capture_all(&circuit, &catalog), JavaStructure);
        let oldest = tree(&styled(first.min(second)), JavaStructure);
        for sign in ["blocks/0/nbt", "blocks/1/nbt"] {
            for path in ["Text1", "Text2", "Color", "front_text"] {
                let wanted = find(at(&oldest, "blocks/0/nbt"), path);
                assert_eq!(find(at(&file, sign), path), wanted, "{first}, {second}");
            }
        }
    }
}

#[test]
fn a_back_in_a_file_from_before_signs_had_one_is_reported() {
    let omissions = |text: &SignText| {
        let export = rewritten(&styled(2586), text).export(JavaStructure);
        let omissions = export.unwrap().omissions;
        omissions.iter().map(Omission::kind).collect::<Vec<_>>()
    };
    assert_eq!(omissions(&SignText::new(["sum"])), []);
    assert_eq!(omissions(&awkward()), [OmissionKind::GameVersion]);
}

#[test]
fn only_a_sign_takes_words_and_only_so_many() {
    let mut catalog = BlockCatalog::default();
    let [wool, sign] = ["red_wool", "oak_sign"].map(|name| catalog.parse(name).unwrap());
    assert_eq!(catalog.sign(wool), None);
    assert_eq!(catalog.write_sign(wool, &awkward()), wool);
    assert_eq!(catalog.write_sign(sign, &SignText::default()), sign);

    let long = catalog.write_sign(sign, &SignText::new(["é".repeat(100_000)]));
    let wanted = SignText::new(["é".repeat(SignText::MAX_LINE)]);
    assert_eq!(catalog.sign(long), Some(wanted));
}
