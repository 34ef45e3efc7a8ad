//! Errors and warnings about scripts.

use std::{fmt, sync::Arc};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::{SourceFile, Span};

/// Whether a [`ScriptDiagnostic`] stops the script from running.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum DiagnosticSeverity {
    /// The script does not compile.
    Error,
    /// The script runs, but probably not as meant.
    Warning,
}

/// An error or warning. It displays with the line that it is about, marked.
#[derive(Clone, PartialEq, Eq)]
pub struct ScriptDiagnostic {
    problem: Problem,
    file: Arc<str>,
    text: Arc<str>,
    line: u32,
    line_start: u32,
}

impl ScriptDiagnostic {
    pub(crate) fn new(file: &SourceFile, problem: Problem) -> Self {
        let (line, line_start) = file.line_at(problem.span.start);
        Self {
            problem,
            file: file.name.clone(),
            text: file.text.clone(),
            line,
            line_start,
        }
    }

    /// Error or warning.
    pub fn severity(&self) -> DiagnosticSeverity {
        self.problem.severity
    }

    /// Whether this stops the script from running.
    pub fn is_error(&self) -> bool {
        self.severity() == DiagnosticSeverity::Error
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.problem.message
    }

    /// How to put it right, if that can be guessed.
    pub fn help(&self) -> Option<&str> {
        self.problem.help.as_deref()
    }

    /// The file's name.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line's number, from 1.
    pub fn line(&self) -> u32 {
        self.line
    }

    pub(crate) fn sort(diagnostics: &mut [Self]) {
        diagnostics
            .sort_by(|a, b| (&a.file, a.problem.span.start).cmp(&(&b.file, b.problem.span.start)));
    }
}

impl fmt::Display for ScriptDiagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = match self.severity() {
            DiagnosticSeverity::Error => Level::ERROR,
            DiagnosticSeverity::Warning => Level::WARNING,
        };
        let start = self.line_start as usize;
        let line = self.text[start..].lines().next().unwrap_or_default();
        let span = self.problem.span.range();
        let marked = span.start - start..(span.end - start).min(line.len());
        let excerpt = Snippet::source(line)
            .line_start(self.line as usize)
            .path(self.file())
            .annotation(AnnotationKind::Primary.span(marked));
        let report = Group::with_title(level.primary_title(self.message()))
            .element(excerpt)
            .elements(self.help().map(|help| Level::HELP.message(help)));
        f.write_str(&Renderer::plain().render(&[report]))
    }
}

impl fmt::Debug for ScriptDiagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.file, self.line, self.message())
    }
}

/// A diagnostic that does not yet know its file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Problem {
    severity: DiagnosticSeverity,
    span: Span,
    message: String,
    help: Option<String>,
}

impl Problem {
    #[cold]
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self {
            severity: DiagnosticSeverity::Error,
            span,
            message: message.into(),
            help: None,
        }
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self {
            severity: DiagnosticSeverity::Warning,
            ..Self::error(span, message)
        }
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Suggests `name`, if there is one, in place of any other help.
    pub fn suggest(self, name: Option<&str>) -> Self {
        match name {
            Some(name) => self.help(format!("did you mean `{name}`?")),
            None => self,
        }
    }
}
