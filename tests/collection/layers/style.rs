//! A habit of style for which clippy has no lint.

use std::{
    fs,
    path::{Path, PathBuf},
};

use syn::{
    Expr, ExprMethodCall, Macro,
    visit::{self, Visit},
};

use super::{repository, source};

/// The methods that are called on a chain in needless parentheses, as in `(list.iter()).map(..)`.
#[derive(Default)]
struct ParenthesisedChains(Vec<String>);

impl Visit<'_> for ParenthesisedChains {
    fn visit_expr_method_call(&mut self, call: &ExprMethodCall) {
        if let Expr::Paren(receiver) = &*call.receiver
            && matches!(
                *receiver.expr,
                Expr::MethodCall(_)
                    | Expr::Call(_)
                    | Expr::Field(_)
                    | Expr::Index(_)
                    | Expr::Path(_)
                    | Expr::Try(_)
            )
        {
            self.0.push(call.method.to_string());
        }
        visit::visit_expr_method_call(self, call);
    }

    fn visit_macro(&mut self, call: &Macro) {
        for argument in source::macro_arguments(call) {
            self.visit_expr(&argument);
        }
    }
}

fn parenthesised_chains(file: &syn::File) -> Vec<String> {
    let mut chains = ParenthesisedChains::default();
    chains.visit_file(file);
    chains.0
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() && !path.ends_with("target") {
            files.extend(rust_files(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
    files
}

#[test]
fn no_chain_starts_in_parentheses() {
    let mut report = Vec::new();
    for folder in ["benches", "examples", "plugins", "tests"] {
        for file in rust_files(&repository().join(folder)) {
            let name = file.strip_prefix(repository()).unwrap().display();
            for method in parenthesised_chains(&source::parse(&file)) {
                report.push(format!("{name}: parentheses before `.{method}`"));
            }
        }
    }
    assert!(report.is_empty(), "\n{}", report.join("\n"));
}

#[test]
fn only_needless_parentheses_are_found() {
    let text = "fn sample() { (list.iter()).count(); (a + b).abs(); (0..3).len(); }";
    let file = syn::parse_file(text).unwrap();
    assert_eq!(parenthesised_chains(&file), ["count"]);
}
