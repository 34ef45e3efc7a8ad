//! CLDR's plural categories.

use fixed_decimal::Decimal;
use icu_locale_core::Locale;
use icu_plurals::{PluralCategory, PluralRuleType, PluralRules};

/// The category that `number` has in `language`. One that CLDR lacks has only `other`.
pub(super) fn category(language: &str, rule_type: PluralRuleType, number: &str) -> &'static str {
    let rules = Locale::try_from_str(&language.replace('_', "-"))
        .ok()
        .and_then(|locale| PluralRules::try_new(locale.into(), rule_type.into()).ok());
    let number = Decimal::try_from_str(number).ok();
    let category = rules.zip(number);
    match category.map(|(rules, number)| rules.category_for(&number)) {
        Some(PluralCategory::Zero) => "zero",
        Some(PluralCategory::One) => "one",
        Some(PluralCategory::Two) => "two",
        Some(PluralCategory::Few) => "few",
        Some(PluralCategory::Many) => "many",
        Some(PluralCategory::Other) | None => "other",
    }
}
