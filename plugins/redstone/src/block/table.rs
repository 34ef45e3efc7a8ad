//! What the rules know of every block in the game, by its name in Java Edition.
//!
//! `table/row.rs` explains the columns. A block takes the first row that names it, so exceptions
//! come before their families. In a name, `*` stands for any beginning or end, `$wood` and `$coral`
//! for any of their kinds, and `[key=value]` asks for that property.

mod lookup;
mod row;
#[cfg(test)]
mod tests;

use self::row::table;
pub(crate) use self::row::{LeftOut, Row};

table! {
//  body     java     bedrock  bulk   firm    support       form       sound       stack left out  flags

// Components.
    Fragile  Empty    Empty    Gap    None    Free          Plain      Harp        64 Nothing   []
        "air cave_air void_air"
    Fragile  Breaks   Breaks   Thin   None    Floor(Dust)   Plain      Harp        64 Nothing   []
        "redstone_wire"
    Fragile  Breaks   Breaks   Thin   None    Own(Centre)   Plain      Harp        64 Nothing   []
        "redstone_torch redstone_wall_torch"
    Fragile  Breaks   Breaks   Thin   Bottom  Floor(Rim)    Plain      Harp        64 Nothing   []
        "repeater"
    Fragile  Breaks   Breaks   Thin   Bottom  Floor(Rim)    Plain      Harp        64 Nothing   [DATA]
        "comparator"
    Fragile  Breaks   Breaks   Thin   None    Own(Full)     Plain      Harp        64 Nothing   []
        "lever *_button"
    Fragile  Breaks   Breaks   Solid  None    Floor(Part)   Plain      Harp        64 Nothing   [POST]
        "*_weighted_pressure_plate"
    Fragile  Breaks   Breaks   Solid  None    Floor(Part)   Plain      BassDrum    64 Nothing   [POST]
        "stone_pressure_plate polished_blackstone_pressure_plate"
    Fragile  Breaks   Breaks   Solid  None    Floor(Part)   Plain      Bass        64 Nothing   [POST]
        "*_pressure_plate"
    Slab     Moves    Moves    Cube   All     Free          Plain      BassDrum    64 Nothing   []
        "observer"
    Slab     Moves    Moves    Cube   All     Free          Plain      Harp        64 Nothing   []
        "redstone_block *copper_bulb tickwork:source tickwork:sink"
    Solid    Moves    Moves    Cube   All     Free          Plain      Harp        64 Nothing   []
        "redstone_lamp target"
    Solid    Moves    Moves    Cube   All     Free          NoteBlock  Bass        64 Nothing   []
        "note_block"
    Fragile  Breaks   Breaks   Solid  Varies  Floor(Full)   Door       Harp        64 Nothing   [IRON]
        "iron_door"
    Fragile  Breaks   Breaks   Solid  Varies  Floor(Full)   Door       Harp        64 Nothing   []
        "*copper_door"
    Fragile  Breaks   Breaks   Solid  Varies  Floor(Full)   Door       Bass        64 Nothing   []
        "*_door"
    Slab     Moves    Moves    Solid  Varies  Free          Trapdoor   Harp        64 Nothing   [IRON WET]
        "iron_trapdoor"
    Slab     Moves    Moves    Solid  Varies  Free          Trapdoor   Harp        64 Nothing   [WET]
        "*copper_trapdoor"
    Slab     Moves    Moves    Solid  Varies  Free          Trapdoor   Bass        64 Nothing   [WET]
        "*_trapdoor"
    Slab     Moves    Moves    Solid  Varies  Free          Gate       Bass        64 Nothing   []
        "*_fence_gate"
    // While it is extended it is no cube, and stays.
    Slab     Moves    Moves    Cube   Varies  Free          Plain      Harp        64 Nothing   []
        "piston sticky_piston"
    Fixture  Stays    Stays    Solid  Varies  Free          Plain      Harp        64 Nothing   []
        "piston_head"
    Fixture  Stays    Stays    Solid  None    Free          Plain      Harp        64 Push      [DATA]
        "moving_piston"
    Slab     Stays    Moves    Solid  Varies  Free          Plain      Harp        64 Nothing   [DATA]
        "hopper"
    Solid    Stays    Moves    Cube   All     Free          Plain      BassDrum    64 Nothing   [DATA]
        "dropper dispenser"
    Solid    Stays    Moves    Cube   All     Free          Crafter    Harp        64 Nothing   [DATA]
        "crafter"
    Slab     Moves    Moves    Thin   None    Floor(Rim)    Rail       Harp        64 Carts     [WET]
        "rail"
    Slab     Moves    Moves    Thin   None    Floor(Rim)    Rail       Harp        64 Nothing   [WET]
        "powered_rail activator_rail"
    Sensor   Moves    Moves    Thin   None    Floor(Rim)    Rail       Harp        64 CartPower [WET]
        "detector_rail"

// What holds items.
    Slab     Stays    Moves    Solid  Foot    Free          Chest      Bass        64 Nothing   [DATA WET]
        "chest"
    Sensor   Stays    Moves    Solid  Foot    Free          Chest      Bass        64 Power     [DATA WET]
        "trapped_chest"
    Slab     Stays    Moves    Solid  Foot    Free          Chest      Harp        64 Nothing   [DATA WET]
        "*copper_chest"
    Solid    Stays    Moves    Cube   All     Free          Barrel     Bass        64 Nothing   [DATA]
        "barrel"
    Solid    Breaks   Breaks   Cube   All     Free          ShulkerBox Harp         1 Nothing   [DATA ALOOF]
        "*shulker_box"
    Solid    Stays    Moves    Cube   All     Free          Furnace    BassDrum    64 Smelting  [DATA]
        "furnace blast_furnace smoker"
    Slab     Stays    Moves    Solid  Foot    Free          Brewing    Harp        64 Nothing   [DATA]
        "brewing_stand"
    Fragile  Breaks   Breaks   Solid  Post    Free          Pot        Harp        64 Nothing   [DATA WET]
        "decorated_pot"
    Slab     Moves    Moves    Solid  Tub     Free          Composter  Bass        64 Nothing   []
        "composter"
    Jukebox  Stays    Stays    Cube   All     Free          Jukebox    Bass        64 OwnPower  [DATA]
        "jukebox"
    Solid    Stays    Moves    Cube   All     Free          Bookshelf  Bass        64 Nothing   [DATA]
        "chiseled_bookshelf"
    Slab     Stays    Moves    Solid  Back    Free          Plain      Bass        64 Action    [DATA WET]
        "*_shelf"

// What gives or takes power in the game.
    Sensor   Stays    Moves    Solid  Bottom  Free          Plain      Bass        64 Power     [DATA]
        "daylight_detector"
    Sensor   Stays    Moves    Solid  Bottom  Free          Plain      Bass        64 OwnPower  [DATA]
        "lectern"
    Sensor   Stays    Stays    Solid  Bottom  Free          Plain      Harp        64 Power     [DATA WET]
        "*sculk_sensor"
    Sensor   Moves    Moves    Solid  Rod     Free          Plain      Harp        64 Power     [WET]
        "*lightning_rod"
    Sensor   Breaks   Breaks   Thin   None    Wall(Full)    Plain      Harp        64 Tripping  []
        "tripwire_hook"
    Fragile  Breaks   Breaks   Thin   None    Free          Plain      Harp        64 Power     [POST]
        "tripwire"
    Obsidian Stays    Stays    Cube   All     Free          Plain      BassDrum    64 Power     [DATA]
        "creaking_heart"
    Fragile  Breaks   Breaks   Solid  Foot    Free          Plain      Harp        64 Power     [DATA WET]
        "*_statue"
    Obsidian Stays    Stays    Cube   All     Free          Plain      Harp        64 Command   [DATA]
        "*command_block"
    Obsidian Stays    Stays    Cube   All     Free          Plain      Harp        64 Action    [DATA]
        "structure_block"
    Solid    Stays    Stays    Cube   All     Free          Plain      Harp        64 Action    [DATA]
        "test_block test_instance_block"
    Slab     Moves    Moves    Cube   All     Free          Plain      Harp        64 Explosion []
        "tnt"
    Fragile  Breaks   Moves    Solid  Post    Free          Plain      Harp        64 Action    [DATA]
        "bell[attachment=floor]"
    Fragile  Breaks   Moves    Solid  Cap     Free          Plain      Harp        64 Action    [DATA]
        "bell[attachment=ceiling]"
    Fragile  Breaks   Moves    Solid  None    Free          Plain      Harp        64 Action    [DATA]
        "bell"
    Fragile  Breaks   Breaks   Thin   None    Floor(Ground) Plain      Harp        64 Action    [WET]
        "big_dripleaf"

// What pistons treat in a way of its own.
    Slime    Moves    Moves    Cube   All     Free          Plain      Harp        64 Nothing   []
        "slime_block"
    Honey    Moves    Moves    Solid  Foot    Free          Plain      Harp        64 Nothing   []
        "honey_block"
    Glazed   PushOnly PushOnly Cube   All     Free          Plain      BassDrum    64 Nothing   []
        "*_glazed_terracotta"
    Obsidian Stays    Stays    Cube   All     Free          Plain      BassDrum    64 Nothing   []
        "*obsidian bedrock respawn_anchor reinforced_deepslate"
    Obsidian Stays    Stays    Cube   All     Free          Plain      BassDrum    64 Mobs      [DATA]
        "*spawner"
    Obsidian Stays    Stays    Cube   All     Free          Plain      BassDrum    64 Nothing   [DATA]
        "vault"
    Obsidian Stays    Stays    Cube   All     Free          Plain      Harp        64 Nothing   [DATA]
        "jigsaw"
    Obsidian Stays    Stays    Cube   All     Free          Plain      Harp        64 Nothing   [WET ALOOF]
        "barrier"
    Solid    Stays    Stays    Cube   All     Free          Plain      Harp        64 Nothing   []
        "lodestone"
    Solid    Stays    Stays    Cube   All     Free          Plain      Harp        64 Mobs      [DATA]
        "sculk_catalyst"
    Slab     Stays    Stays    Solid  Bottom  Free          Plain      Harp        64 Mobs      [DATA WET]
        "sculk_shrieker"
    Solid    Stays    Moves    Cube   All     Free          Plain      Bass        64 Mobs      [DATA]
        "beehive bee_nest"
    Solid    Stays    Stays    Cube   All     Free          Plain      BassDrum    64 Nothing   [DATA]
        "potent_sulfur"
    Fixture  Stays    Stays    Solid  Bottom  Free          Plain      BassDrum    64 Nothing   [DATA]
        "enchanting_table"
    Fixture  Stays    Stays    Solid  Foot    Free          Plain      BassDrum    64 Nothing   [DATA WET]
        "ender_chest"
    Fixture  Stays    Stays    Cube   All     Free          Plain      Hat         64 Nothing   [DATA]
        "beacon"
    Fixture  Stays    Stays    Solid  Plinth  Free          Plain      BassDrum    64 Nothing   []
        "end_portal_frame[eye=true]"
    Fixture  Stays    Stays    Solid  Bottom  Free          Plain      BassDrum    64 Nothing   []
        "end_portal_frame"
    Fixture  Stays    Stays    Thin   None    Free          Plain      Harp        64 Portal    [DATA]
        "end_portal end_gateway"
    Fixture  Stays    Stays    Thin   None    Free          Plain      Harp        64 Portal    []
        "nether_portal"
    Fixture  Stays    Stays    Solid  Cap     Free          Plain      Harp        64 Nothing   []
        "grindstone[face=floor]"
    Fixture  Stays    Stays    Solid  Foot    Free          Plain      Harp        64 Nothing   []
        "grindstone[face=ceiling]"
    Fixture  Stays    Stays    Solid  None    Free          Plain      Harp        64 Nothing   []
        "grindstone"
    Fixture  Stays    Stays    Gap    None    Free          Plain      Harp        64 Nothing   [WET]
        "light"
    Slab     Stays    Moves    Solid  None    Free          Plain      Hat         64 Nothing   [DATA WET]
        "conduit"
    Fragile  Stays    Breaks   Solid  Bottom  Free          Plain      Bass        64 Nothing   [DATA WET]
        "*campfire"
    Solid    Breaks   Breaks   Cube   All     Free          Plain      Didgeridoo  64 Nothing   [ALOOF]
        "pumpkin"
    Solid    Breaks   Breaks   Cube   All     Free          Plain      Harp        64 Nothing   [ALOOF]
        "melon carved_pumpkin jack_o_lantern"
    Solid    Breaks   Breaks   Cube   All     Free          Plain      Harp        64 Nothing   []
        "*moss_block"
    Solid    Breaks   Breaks   Cube   All     Free          Plain      Harp        64 Growth    []
        "budding_amethyst"

// What falls.
    Solid    Moves    Moves    Cube   All     Free          Plain      Snare       64 Nothing   [FALLS]
        "sand red_sand gravel *_concrete_powder"
    Solid    Breaks   Breaks   Cube   All     Free          Plain      Snare       64 Nothing   [FALLS DATA]
        "suspicious_sand suspicious_gravel"
    Slab     Stays    Moves    Solid  Post    Free          Plain      Harp        64 Nothing   [FALLS]
        "*anvil"
    Fragile  Breaks   Breaks   Solid  Post    Free          Plain      Harp        64 Nothing   [FALLS]
        "dragon_egg"
    Fragile  Breaks   Breaks   Thin   Top     Free          Plain      Harp        64 Scaffold  [WET]
        "scaffolding"

// What takes its shape from its neighbours.
    Slab     Moves    Moves    Solid  Post    Free          Fence      BassDrum    64 Nothing   [WET]
        "nether_brick_fence"
    Slab     Moves    Moves    Solid  Post    Free          WoodFence  Bass        64 Nothing   [WET]
        "*_fence"
    Slab     Moves    Moves    Solid  Post    Free          Pane       Hat         64 Nothing   [WET]
        "*_pane"
    Slab     Moves    Moves    Solid  Post    Free          Pane       Harp        64 Nothing   [WET]
        "*_bars"
    Slab     Moves    Moves    Solid  Varies  Free          Wall       BassDrum    64 Nothing   [WET]
        "*_wall"
    Slab     Moves    Moves    Solid  Varies  Free          Stairs     Bass        64 Nothing   [WET]
        "$wood_stairs"
    Slab     Moves    Moves    Solid  Varies  Free          Stairs     Trumpet     64 Nothing   [WET]
        "*copper_stairs"
    Slab     Moves    Moves    Solid  Varies  Free          Stairs     BassDrum    64 Nothing   [WET]
        "*_stairs"
    Fragile  Breaks   Breaks   Cube   None    Free          Leaves     Harp        64 Nothing   [WET ALOOF]
        "*_leaves"

// Slabs. A double one is a solid cube.
    Slab     Moves    Moves    Solid  Half    Free          Plain      Bass        64 Nothing   [WET]
        "$wood_slab"
    Slab     Moves    Moves    Solid  Half    Free          Plain      Trumpet     64 Nothing   [WET]
        "*copper_slab"
    Slab     Moves    Moves    Solid  Half    Free          Plain      BassDrum    64 Nothing   [WET]
        "*_slab"

// Cubes that do not conduct.
    Glass    Moves    Moves    Cube   All     Free          Plain      Hat         64 Nothing   []
        "glass *_stained_glass tinted_glass"
    Slab     Moves    Moves    Cube   All     Free          Plain      Hat         64 Nothing   []
        "sea_lantern"
    Slab     Moves    Moves    Cube   All     Free          Plain      Pling       64 Nothing   []
        "glowstone"
    Slab     Moves    Moves    Cube   All     Free          Plain      Harp        64 Nothing   []
        "ice frosted_ice"
    Slab     Moves    Moves    Cube   All     Free          Plain      Harp        64 Nothing   [WET]
        "*_grate"

// Fluids and fire.
    Fragile  Breaks   Breaks   Gap    None    Free          Water      Harp        64 Flow      []
        "water"
    Fragile  Breaks   Breaks   Gap    None    Free          Water      Harp        64 Bubbles   []
        "bubble_column"
    Fragile  Breaks   Breaks   Gap    None    Free          Lava       Harp        64 Flow      []
        "lava"
    Slab     Moves    Moves    Thin   None    Free          PowderSnow Harp         1 Nothing   []
        "powder_snow"
    Fragile  Breaks   Breaks   Gap    None    Free          Plain      Harp        64 Fire      []
        "fire soul_fire"

// Furniture.
    Fragile  Stays    Breaks   Solid  Foot    Free          Plain      Bass        16 Nothing   [DATA WET]
        "*_wall_hanging_sign"
    Fragile  Stays    Breaks   Solid  Foot    Roof(Centre)  Plain      Bass        16 Nothing   [DATA WET]
        "*_hanging_sign[rotation=0] *_hanging_sign[rotation=4] *_hanging_sign[rotation=8] \
         *_hanging_sign[rotation=12]"
    Fragile  Stays    Breaks   Solid  Post    Roof(Centre)  Plain      Bass        16 Nothing   [DATA WET]
        "*_hanging_sign"
    Fragile  Stays    Breaks   Solid  None    Wall(Solid)   Plain      Bass        16 Nothing   [DATA WET POST]
        "*wall_sign"
    Fragile  Stays    Breaks   Solid  None    Floor(Solid)  Plain      Bass        16 Nothing   [DATA WET POST]
        "*_sign sign"
    Fragile  Stays    Breaks   Solid  None    Wall(Solid)   Plain      Bass        16 Nothing   [DATA POST]
        "*_wall_banner"
    Fragile  Stays    Breaks   Solid  None    Floor(Solid)  Plain      Bass        16 Nothing   [DATA POST]
        "*_banner"
    Fragile  Breaks   Breaks   Thin   None    Wall(Full)    Plain      Harp        64 Nothing   []
        "*wall_torch"
    Fragile  Breaks   Breaks   Thin   None    Floor(Centre) Plain      Harp        64 Nothing   [POST]
        "*torch"
    Fragile  Breaks   Moves    Solid  None    Roof(Centre)  Plain      Harp        64 Nothing   [WET]
        "*lantern[hanging=true]"
    Fragile  Breaks   Moves    Solid  Foot    Floor(Centre) Plain      Harp        64 Nothing   [WET]
        "*lantern"
    Fragile  Breaks   Breaks   Thin   Back    Wall(Full)    Plain      Harp        64 Nothing   [WET]
        "ladder"
    Fragile  Breaks   Moves    Thin   Foot    Free          Plain      Harp        64 Nothing   [WET]
        "*candle"
    Fragile  Breaks   Breaks   Solid  None    Floor(Solid)  Plain      Harp         1 Nothing   []
        "cake[bites=4] cake[bites=5] cake[bites=6]"
    Fragile  Breaks   Breaks   Solid  Foot    Floor(Solid)  Plain      Harp         1 Nothing   []
        "*cake"
    Fragile  Breaks   Breaks   Solid  None    Free          Plain      Harp         1 Nothing   []
        "*_bed"
    Fragile  Breaks   Breaks   Thin   None    Free          Plain      Harp        64 Nothing   [DATA]
        "*_wall_head *_wall_skull *item_frame"
    Fragile  Breaks   Breaks   Thin   Foot    Free          Plain      CustomHead  64 Nothing   [DATA]
        "*_head *_skull"
    Fragile  Breaks   Breaks   Thin   Foot    Free          Plain      Harp        64 Nothing   []
        "flower_pot potted_*"
    Fragile  Breaks   Breaks   Solid  None    Free          Plain      Harp        64 Nothing   []
        "cobweb"
    Slab     Breaks   Breaks   Thin   None    Free          Plain      Harp        64 Nothing   []
        "pale_moss_carpet[bottom=false]"
    Slab     Breaks   Breaks   Thin   Bottom  Floor(Any)    Plain      Harp        64 Nothing   []
        "*moss_carpet"
    Slab     Moves    Moves    Thin   Bottom  Floor(Any)    Plain      Harp        64 Nothing   []
        "*_carpet"
    Slab     Moves    Moves    Solid  Rod     Free          Plain      Harp        64 Nothing   [WET]
        "*chain"
    Slab     Moves    Moves    Thin   Rod     Free          Plain      Harp        64 Nothing   []
        "*_rod"
    Slab     Moves    Moves    Solid  Rim     Free          Plain      Harp        64 Nothing   []
        "*cauldron"
    Slab     Moves    Moves    Solid  Bottom  Free          Plain      BassDrum    64 Nothing   []
        "stonecutter"
    Slab     Moves    PushOnly Thin   Foot    Free          Plain      Snare       64 Nothing   [WET]
        "heavy_core"
    Slab     Moves    Moves    Solid  Foot    Free          Plain      Harp        64 Nothing   [WET]
        "dried_ghast"

// Plants, and what else lies on the ground or grows on rock.
    Slab     Moves    Moves    Solid  Bottom  Free          Plain      Harp        64 Nothing   []
        "farmland dirt_path grass_path"
    Fragile  Breaks   Breaks   Thin   All     Floor(Ground) Plain      Harp        64 Nothing   []
        "snow[layers=8]"
    Fragile  Breaks   Breaks   Gap    Bottom  Floor(Ground) Plain      Harp        64 Nothing   []
        "snow[layers=1]"
    Fragile  Breaks   Breaks   Thin   Bottom  Floor(Ground) Plain      Harp        64 Nothing   []
        "snow"
    Fragile  Moves    Moves    Solid  Post    Free          Plain      Harp        64 Mobs      []
        "sniffer_egg"
    Fragile  Breaks   Breaks   Solid  Foot    Free          Plain      Harp        64 Mobs      []
        "*_egg"
    Fragile  Breaks   Breaks   Solid  Foot    Floor(Ground) Plain      Harp        64 Growth    []
        "cactus"
    Fragile  Breaks   Breaks   Solid  None    Floor(Ground) Plain      Harp        64 Growth    []
        "bamboo bamboo_sapling"
    Fragile  Breaks   Breaks   Thin   Table   Floor(Ground) Plain      Harp        64 Nothing   []
        "*azalea"
    Fragile  Breaks   Breaks   Cube   Foot    Free          Plain      Harp        64 Growth    []
        "chorus_flower"
    Fragile  Breaks   Breaks   Thin   None    Floor(Ground) Plain      Harp        64 Growth    []
        "wheat carrots potatoes beetroots *_crop *melon_stem *pumpkin_stem nether_wart sugar_cane \
         *_sapling sweet_berry_bush kelp* twisting_vines*"
    Fragile  Breaks   Breaks   Thin   None    Roof(Ground)  Plain      Harp        64 Growth    []
        "cave_vines* weeping_vines*"
    Fragile  Breaks   Moves    Thin   None    Free          Plain      Harp        64 Growth    []
        "cocoa"
    Fragile  Breaks   Breaks   Gap    None    Free          Plain      Harp        64 Growth    []
        "vine"
    Fragile  Breaks   Breaks   Thin   None    Free          Plain      Harp        64 Growth    [WET]
        "*_propagule"
    Fragile  Breaks   Breaks   Gap    None    Floor(Ground) Plain      Harp        64 Nothing   []
        "*grass *fern dead_bush bush crimson_roots warped_roots nether_sprouts leaf_litter red_shrub"
    Fragile  Breaks   Breaks   Thin   None    Roof(Ground)  Plain      Harp        64 Nothing   []
        "spore_blossom pale_hanging_moss"
    Fragile  Breaks   Breaks   Thin   Foot    Free          Plain      Harp        64 Nothing   []
        "lily_pad"
    Fragile  Breaks   Breaks   Thin   None    Floor(Ground) Plain      Harp        64 Nothing   [POST]
        "cactus_flower"
    Fragile  Breaks   Breaks   Thin   None    Floor(Ground) Plain      Harp        64 Nothing   []
        "*bush *_mushroom *_fungus *dandelion poppy *_orchid allium azure_bluet *_tulip *_daisy \
         *flower *flowers lily_* lilac peony wither_rose *_petals *blossom pitcher_plant"
    Fragile  Breaks   Breaks   Thin   None    Floor(Ground) Plain      Harp        64 Nothing   [WET]
        "*dripleaf*"
    Fragile  Breaks   Breaks   Thin   Foot    Floor(Ground) Plain      Harp        64 Nothing   [WET]
        "sea_pickle"
    Fragile  Breaks   Breaks   Gap    None    Roof(Full)    Plain      Harp        64 Nothing   [WET]
        "hanging_roots"
    Fragile  Breaks   Breaks   Gap    None    Free          Plain      Harp        64 Nothing   [WET]
        "glow_lichen resin_clump"
    Fragile  Breaks   Breaks   Thin   None    Free          Plain      Harp        64 Nothing   []
        "frogspawn chorus_plant"
    Fragile  Moves    Breaks   Solid  None    Wall(Full)    Plain      BassDrum    64 Nothing   [WET]
        "dead_$coral_coral_wall_fan"
    Fragile  Moves    Breaks   Solid  None    Floor(Full)   Plain      BassDrum    64 Nothing   [WET]
        "dead_$coral_coral dead_$coral_coral_fan"
    Fragile  Breaks   Breaks   Thin   None    Wall(Full)    Plain      Harp        64 Nothing   [WET]
        "*_wall_fan"
    Fragile  Breaks   Breaks   Thin   None    Floor(Full)   Plain      Harp        64 Nothing   [WET]
        "*_coral *_fan"
    Fragile  Breaks   Breaks   Solid  Stub    Wall(Full)    Plain      Harp        64 Nothing   [WET]
        "*_amethyst_bud amethyst_cluster"
    Fragile  Breaks   Breaks   Solid  None    Free          Plain      Harp        64 Nothing   [WET]
        "sculk_vein"
    Fragile  Breaks   Breaks   Solid  Post    Free          Plain      BassDrum    64 Growth    [WET]
        "pointed_dripstone sulfur_spike"

// Cubes that conduct, by their sound.
    Solid    Moves    Moves    Solid  All     Free          Plain      CowBell     64 Nothing   []
        "soul_sand"
    Solid    Moves    Moves    Solid  All     Free          Plain      Harp        64 Nothing   []
        "mud"
    Solid    Moves    Moves    Cube   All     Free          Plain      Bell        64 Nothing   []
        "gold_block"
    Solid    Moves    Moves    Cube   All     Free          Plain      Flute       64 Nothing   []
        "clay"
    Solid    Moves    Moves    Cube   All     Free          Plain      Chime       64 Nothing   []
        "packed_ice"
    Solid    Moves    Moves    Cube   All     Free          Plain      Xylophone   64 Nothing   []
        "bone_block"
    Solid    Moves    Moves    Cube   All     Free          Plain      Vibraphone  64 Nothing   []
        "iron_block"
    Solid    Moves    Moves    Cube   All     Free          Plain      Bit         64 Nothing   []
        "emerald_block"
    Solid    Moves    Moves    Cube   All     Free          Plain      Banjo       64 Nothing   []
        "hay_block"
    Solid    Moves    Moves    Cube   All     Free          Plain      Guitar      64 Nothing   []
        "*_wool"
    Solid    Moves    Moves    Cube   All     Free          Plain      Bass        64 Nothing   [WET]
        "mangrove_roots"
    Solid    Moves    Moves    Cube   All     Free          Plain      Bass        64 Nothing   []
        "*_planks *_mosaic *bamboo_block *mushroom_block mushroom_stem *bookshelf *_table loom"
    Solid    Moves    Moves    Cube   All     Free          Plain      Bass        64 Nothing   [LOG]
        "*_log *_wood *_stem *_hyphae"
    Solid    Moves    Moves    Cube   All     Free          Plain      Harp        64 Nothing   []
        "infested_* packed_mud"
    Solid    Moves    Moves    Cube   All     Free          Plain      BassDrum    64 Nothing   []
        "*stone *granite *diorite *andesite *deepslate *tuff *basalt calcite netherrack *_nylium \
         *bricks *_tiles *_ore *_concrete *terracotta *prismarine *quartz *quartz_block *_pillar \
         *sulfur *cinnabar raw_* coal_block purpur_block magma_block dripstone_block resin_block \
         *_coral_block"
    Solid    Moves    Moves    Cube   All     Free          Plain      Trumpet     64 Nothing   []
        "*copper *copper_block"
    Solid    Moves    Moves    Cube   All     Free          Plain      Harp        64 Nothing   []
        "*_block *dirt podzol mycelium soul_soil *_ice *sponge *froglight shroomlight \
         ancient_debris sculk muddy_mangrove_roots"
}
