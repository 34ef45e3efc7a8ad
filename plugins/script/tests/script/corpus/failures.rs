//! Each file that Yarn Spinner refuses, and the one reason that it is meant to be refused for.

use bevy_tickwork_script::{
    ScriptCompiler, ScriptDiagnostic,
    ValueType::{Bool, Text},
};

use super::{corpus, files};

#[rustfmt::skip]
const REASONS: [(&str, &str); 34] = [
    ("Commands-NewlinesNotPermittedInCommands", "expected `>>`, but there is no more"),
    ("Declarations-MustHaveValues", "expected `=` and a value, found `>>`"),
    ("Enums-CannotBeComparedAcrossTypes", "expected a case of `Food`, found a case of `DayOfWeek`"),
    ("Enums-FunctionsAcceptingStringCannotAcceptNumberEnums", "expected a string, found a case of `EnumA`"),
    ("Enums-MemberReferenceWithoutTypesMustBeResolvable", "no enum has the case `Four`"),
    ("Enums-MustHaveConstantRawValues", "a raw value has to be a plain number or string"),
    ("Enums-MustHaveUniqueCases", "the case `Orange` is defined twice"),
    ("Enums-MustHaveUniqueRawValues", "another case has the raw value \"one\""),
    ("Enums-MustNotBeEmpty", "the enum `MyEnum` has no cases"),
    ("Enums-RawValuesCannotBeEnums", "a raw value has to be a plain number or string"),
    ("Enums-RawValuesMustAllBeOfSameType", "an enum's raw values have to be all numbers or all strings"),
    ("Enums-StringRawValuesMustAllBeDefined", "`Orange` needs a raw value, as other cases have one"),
    ("IncorrectIndentation-IndentedLinesFollowingOptionsMustHaveContent", "this indented line under an option is blank"),
    ("Inference-FunctionsAndVarsCannotBeSolelyImplicit", "nothing tells the type of `$a`"),
    ("Inference-FunctionsCannotChangeType", "expected a bool, found a number"),
    ("Inference-FunctionsMustHaveSameNumberOfParams", "`somefunc` takes 1 argument, but is given 2"),
    ("Inference-MemberReferencesMustBeUnambiguous", "`.One` is ambiguous, as several enums have that case"),
    ("Jumps-ExpressionsMustBeStrings", "expected a string, found a number"),
    ("Nodes-MustHaveNodeBody", "this node has no body"),
    ("Nodes-MustHaveUniqueNameAcrossNodesAndGroups", "the node `NodeName` needs a `when` header, as others of its title have one"),
    ("Nodes-MustHaveUniqueNames", "the node `Start` is defined twice"),
    ("Nodes-MustHaveUniqueSubtitles", "the node `NodeName.SharedSubtitle` is defined twice"),
    ("Nodes-NodeGroupsMustAllHaveWhenClauses", "the node `NodeGroup` needs a `when` header, as others of its title have one"),
    ("Notes-WhenHeadersMustHaveExpressions", "expected `always`, `once` or a condition, but there is no more"),
    ("Operators-AdditionsRequireNumbersOrStrings", "`+` needs numbers or strings, found a bool"),
    ("OptionConditions-MustHaveExpressions", "expected a value, found `>>`"),
    ("SetStatements-MustHaveValues", "expected a value, found `>>`"),
    ("ShadowLines-MustBeIdenticalToSourceLines", "a shadow line must have the same text as its source"),
    ("ShadowLines-MustHaveValidSourceLine", "there is no `#line:abc123` to shadow"),
    ("ShadowLines-MustNotHaveExpressions", "a shadow line cannot have values in it"),
    ("SmartVariables-MustNotContainLoops", "the smart variable `$A` depends on itself"),
    ("Variables-CannotBeAssignedConflictingTypes", "expected a bool, found a number"),
    ("Variables-MustBeAbleToInferDefinition", "nothing tells the type of `$myVar`"),
    ("DuplicateLineTags", "the line id `line1` is used twice"),
];

#[test]
#[ignore = "needs TICKWORK_CORPUS"]
fn each_fails_for_its_own_reason() {
    let compiler = ScriptCompiler::default().with_function("set_objective_complete", &[Text], Bool);
    let mut paths = files("yarn-tests/TestCases/ParseFailures", "yarn");
    paths.push(corpus("yarn-tests/TestCases/DuplicateLineTags.yarn"));
    assert_eq!(paths.len(), REASONS.len());

    for (name, reason) in REASONS {
        let path = paths.iter().find(|path| path.file_stem().unwrap() == name);
        let script = compiler.read([path.unwrap()]).unwrap();
        let first_error = script.diagnostics().iter().find(|found| found.is_error());
        assert_eq!(
            first_error.map(ScriptDiagnostic::message),
            Some(reason),
            "{name}"
        );
        assert!(script.program().is_none());
    }
}
