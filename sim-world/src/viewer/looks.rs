//! The names that the page can draw. A browser test holds the page to these lists.

/// For kinds of body. A plain `dog` is of the breed that is nearest to its colour.
#[rustfmt::skip]
pub const BODIES: &[&str] = &[
    "dog", "wolf", "person", "gardener", "lumberjack", "warrior", "cook", "bandit",
    "innkeeper", "waitress", "gambler",
    "shiba", "retriever", "dalmatian", "husky", "beagle", "dachshund", "collie", "terrier", "corgi",
    "guard", "thief", "noble",
];

/// For kinds of object.
#[rustfmt::skip]
pub const OBJECTS: &[&str] = &[
    "food", "bone", "apple", "bread", "carrot", "ball", "stick", "stone", "log", "seeds", "key", "book", "lantern",
    "axe", "sword", "shield", "saw", "hammer", "whetstone", "spade", "hoe", "rake", "broom", "shears",
    "spear", "jewel", "mark", "smoke",
    "watering_can", "bucket", "basket", "crate", "spoon", "fork", "knife", "plate", "bowl", "cup",
    "mug", "stool", "barrel", "cauldron", "bell",
    "mill", "oven", "wheat", "cow", "hen", "quern", "churn", "trestle", "sack", "pie", "cake",
    "tree", "pine", "stump", "plant", "flower", "weed", "grindstone", "chair", "chest",
];

/// For obstacles and places alike. A building is closed as an obstacle, and open to view as a place.
#[rustfmt::skip]
pub const SCENERY: &[&str] = &[
    "tree", "pine", "bush", "hedge", "rock", "wall", "fence", "pond", "kennel", "house", "shed", "kitchen", "fort",
    "manor", "vault", "paving", "fountain", "statue", "lamppost", "thicket", "tent",
    "table", "cupboard", "bed", "well", "campfire", "woodpile", "garden", "flowerbed", "forest", "meadow",
    "floorboards", "flagstones", "rug", "timbers", "low_timbers", "counter", "hearth", "shelves", "dice_table",
    "signpost", "stall",
    "yard", "path",
];

/// For actions. A body shows all of its poses at once: a dog wags while it walks.
#[rustfmt::skip]
pub const POSES: &[&str] = &[
    "walk", "run", "flee", "eat", "sniff", "look", "sit", "sleep", "wag", "bark", "growl", "cower",
    "work", "reach", "chop", "dig", "water", "sharpen", "fight", "throw", "block", "talk", "whistle", "wave",
    "cheer", "rage", "sneak",
];

/// States of an object that change its drawing.
pub const STATES: &[&str] = &["blunt", "dry", "ripe", "felled", "empty", "dirty", "lit", "broken"];
