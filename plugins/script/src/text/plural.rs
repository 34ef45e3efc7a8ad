//! CLDR's plural categories.

use intl_pluralrules::{PluralCategory, PluralRuleType, PluralRules};
use unic_langid::LanguageIdentifier;

/// The category that `number` has in `language`. One that CLDR lacks has only `other`.
pub(super) fn category(language: &str, rule_type: PluralRuleType, number: &str) -> &'static str {
    let rules = language
        .parse::<LanguageIdentifier>()
        .ok()
        .and_then(|locale| {
            let without_region = LanguageIdentifier::from_parts(locale.language, None, None, &[]);
            (PluralRules::create(locale, rule_type))
                .or_else(|_| PluralRules::create(without_region, rule_type))
                .ok()
        });
    match rules.and_then(|rules| rules.select(number).ok()) {
        Some(PluralCategory::ZERO) => "zero",
        Some(PluralCategory::ONE) => "one",
        Some(PluralCategory::TWO) => "two",
        Some(PluralCategory::FEW) => "few",
        Some(PluralCategory::MANY) => "many",
        Some(PluralCategory::OTHER) | None => "other",
    }
}
