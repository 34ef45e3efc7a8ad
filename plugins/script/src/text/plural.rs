//! CLDR's plural categories.

use std::ops::RangeInclusive;

use fixed_decimal::Decimal;
use icu_locale_core::Locale;
use icu_plurals::{PluralCategory, PluralRuleType, PluralRules};

/// Every category that a language counts with is met among these. The `many` that French and its
/// neighbours have for millions is not, nor are the categories of fractions.
const SAMPLE_NUMBERS: RangeInclusive<u32> = 0..=200;

/// ICU4X has data for about half of CLDR's languages. Each of these is followed by the others that
/// CLDR gives the same rules for counting.
const SAME_CARDINALS: [(&str, &str); 10] = [
    (
        "bg",
        "an asa bal bem bez ce cgg dv fur gsw haw jgo jmc kaj kcg kkj kl ksb lg mas mgo nah nb nd \
         nn nnh nr ny nyn os pap rof rwk saq sdh seh sn ss ssy teo tig ts ve vo vun wae xog",
    ),
    ("ak", "guw ln mg wa"),
    ("ar", "ars"),
    ("en", "io ji yi"),
    ("fil", "tl"),
    ("he", "iw"),
    ("hy", "ff kab"),
    ("ro", "mo"),
    ("sat", "iu naq se sma smi smj smn sms"),
    ("sr", "sh"),
];

/// As [`SAME_CARDINALS`], for ranks.
const SAME_ORDINALS: [(&str, &str); 1] = [("fil", "bal mo tl")];

/// How one language sorts numbers into `zero`, `one`, `two`, `few`, `many` and `other`.
pub(crate) struct Plurals(Rules);

enum Rules {
    Icu(PluralRules),
    /// For a language whose rules are its own, and missing from ICU4X.
    WholeNumbers(fn(u64) -> PluralCategory),
}

impl Plurals {
    /// The rules that the marker `plural` or `ordinal` follows. `None` for any other marker, and if
    /// `language` is no language tag. A language that CLDR lacks has only `other`.
    pub fn for_marker(marker: &str, language: &str) -> Option<Self> {
        let (rule_type, aliases) = match marker {
            "plural" => (PluralRuleType::Cardinal, &SAME_CARDINALS[..]),
            "ordinal" => (PluralRuleType::Ordinal, &SAME_ORDINALS[..]),
            _ => return None,
        };
        let tag = Locale::try_from_str(&language.replace('_', "-")).ok()?.id;
        let language = tag.language.as_str();
        if let Some(rules) = rules_outside_icu(language, rule_type) {
            return Some(Self(Rules::WholeNumbers(rules)));
        }
        let language = aliases
            .iter()
            .find(|(_, others)| others.split(' ').any(|other| other == language))
            .map_or(language, |(alias, _)| alias);
        // Only Portuguese differs by region. ICU4X would find no rules for `sr-Latn` or `sr-ME`.
        let mut locale = Locale::try_from_str(language).ok()?;
        locale.id.region = tag.region.filter(|_| language == "pt");
        let rules = PluralRules::try_new(locale.into(), rule_type.into()).ok()?;
        Some(Self(Rules::Icu(rules)))
    }

    /// The category of a number as it is written, for `1.0` need not be in that of `1`.
    pub fn category(&self, number: &str) -> &'static str {
        let number = number.trim();
        let category = match &self.0 {
            Rules::Icu(rules) => Decimal::try_from_str(number)
                .ok()
                // .NET's `3E+10` is not among the forms that `Decimal` reads.
                .or_else(|| number.parse::<f64>().ok()?.to_string().parse().ok())
                .map(|number| rules.category_for(&number)),
            Rules::WholeNumbers(rules) => number.trim_start_matches('-').parse().ok().map(rules),
        };
        name(category.unwrap_or(PluralCategory::Other))
    }

    /// The categories that a line needs a form for, in CLDR's order. `other` serves for the rest.
    pub fn required_categories(&self) -> impl Iterator<Item = &'static str> {
        let is_met = |category: &PluralCategory| {
            SAMPLE_NUMBERS.into_iter().any(|number| match &self.0 {
                Rules::Icu(rules) => rules.category_for(number) == *category,
                Rules::WholeNumbers(rules) => rules(number.into()) == *category,
            })
        };
        CATEGORIES.into_iter().filter(is_met).map(name)
    }
}

const CATEGORIES: [PluralCategory; 6] = [
    PluralCategory::Zero,
    PluralCategory::One,
    PluralCategory::Two,
    PluralCategory::Few,
    PluralCategory::Many,
    PluralCategory::Other,
];

/// The names of all categories, as markup spells them.
pub(crate) fn category_names() -> [&'static str; 6] {
    CATEGORIES.map(name)
}

fn name(category: PluralCategory) -> &'static str {
    match category {
        PluralCategory::Zero => "zero",
        PluralCategory::One => "one",
        PluralCategory::Two => "two",
        PluralCategory::Few => "few",
        PluralCategory::Many => "many",
        PluralCategory::Other => "other",
    }
}

/// Manx, Cornish, Langi, Tachelhit and Central Atlas Tamazight.
fn rules_outside_icu(
    language: &str,
    rule_type: PluralRuleType,
) -> Option<fn(u64) -> PluralCategory> {
    use PluralCategory::{Few, Many, One, Other, Two, Zero};
    use PluralRuleType::{Cardinal, Ordinal};

    Some(match (language, rule_type) {
        ("gv", Cardinal) => |n| match n % 20 {
            1 | 11 => One,
            2 | 12 => Two,
            0 => Few,
            _ => Other,
        },
        ("kw", Cardinal) => |n| match (n, n % 20, n % 100_000) {
            (0, ..) => Zero,
            (1, ..) => One,
            (_, 2, _) => Two,
            (.., 1000..=20_000 | 40_000 | 60_000 | 80_000) if n.is_multiple_of(1000) => Two,
            _ if n % 1_000_000 == 100_000 => Two,
            (_, 3, _) => Few,
            (_, 1, _) => Many,
            _ => Other,
        },
        ("kw", Ordinal) => |n| match (n % 20, n % 100) {
            (1..=4, _) => One,
            (_, 5) => Many,
            _ => Other,
        },
        ("lag", Cardinal) => |n| match n {
            0 => Zero,
            1 => One,
            _ => Other,
        },
        ("shi", Cardinal) => |n| match n {
            0 | 1 => One,
            2..=10 => Few,
            _ => Other,
        },
        ("tzm", Cardinal) => |n| match n {
            0 | 1 | 11..=99 => One,
            _ => Other,
        },
        _ => return None,
    })
}
