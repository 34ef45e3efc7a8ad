//! Finding the enum and the value of each `Enum.Case` and `.Case`.

use bevy::platform::collections::HashMap;

use super::{
    Operand, TypeChecker,
    unify::{Type, TypeVar},
};
use crate::{
    compile::{
        builder::{EnumCaseUse, Location},
        yarn::enums::{EnumId, Enums},
    },
    source::Problem,
};

/// The enums that have a case of each name.
pub(super) struct CaseOwners<'a>(HashMap<&'a str, Vec<EnumId>>);

impl<'a> CaseOwners<'a> {
    pub fn new(enums: &'a Enums) -> Self {
        let mut owners = HashMap::<&str, Vec<EnumId>>::default();
        for (id, defined) in enums.all.iter_with_ids() {
            for case in defined.cases.keys() {
                owners.entry(case).or_default().push(id);
            }
        }
        Self(owners)
    }

    fn of(&self, case: &str) -> &[EnumId] {
        self.0.get(case).map_or(&[], Vec::as_slice)
    }
}

impl TypeChecker<'_> {
    pub(super) fn resolve_named_case(&mut self, case: &EnumCaseUse, enum_name: &str) {
        if let Some(&id) = self.enums.by_name.get(enum_name) {
            return self.resolve_case(case, id);
        }
        let known = self.enums.by_name.keys().map(String::as_str);
        let suggestion = self.builder.suggester.closest_name(enum_name, known);
        let Location { file, span } = case.location;
        let problem = Problem::error(span, format!("there is no enum `{enum_name}`"));
        self.builder.report_in(file, problem.suggest(suggestion));
    }

    /// Resolves a `.Case` if its type is known by now, or only one enum has it. Says whether it
    /// did.
    pub(super) fn infer_case(&mut self, case: &EnumCaseUse, owners: &CaseOwners) -> bool {
        let inferred = self.types.type_of(self.cases[&case.constant]);
        let ((Some(Type::Enum(id)), _) | (_, &[id])) = (inferred, owners.of(&case.case)) else {
            return false;
        };
        self.resolve_case(case, id);
        true
    }

    pub(super) fn report_unresolved_case(&mut self, case: &EnumCaseUse, owners: &CaseOwners) {
        let name = &case.case;
        let message = if owners.of(name).is_empty() {
            format!("no enum has the case `{name}`")
        } else {
            format!("`.{name}` is ambiguous, as several enums have that case")
        };
        self.error(case.location, message);
    }

    fn resolve_case(&mut self, case: &EnumCaseUse, id: EnumId) {
        let operand = Operand {
            type_var: TypeVar::of_enum(id),
            location: case.location,
        };
        self.expect(operand, self.cases[&case.constant]);

        let defined = &self.enums.all[id];
        let name = &case.case;
        if let Some(value) = defined.cases.get(name) {
            self.builder.program.constants[case.constant] = value.clone();
            return;
        }
        let known = defined.cases.keys().map(String::as_str);
        let suggestion = self.builder.suggester.closest_name(name, known);
        let Location { file, span } = case.location;
        let problem = Problem::error(span, format!("`{}` has no case `{name}`", defined.name));
        self.builder.report_in(file, problem.suggest(suggestion));
    }
}
