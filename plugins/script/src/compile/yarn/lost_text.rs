//! Text that Yarn takes for something else, so that the reader would never see it as written.

use super::YarnParser;
use crate::{
    compile::{builder::Builder, template::Template},
    program::StatementKind,
    source::{Cursor, Problem, Span},
    text::TextStyle,
};

pub(super) const HASH_HELP: &str = "write `\\#` for the sign itself";

impl<'a> YarnParser<'_, 'a> {
    /// Warns if what has ended `template` looks like more of its text.
    pub(super) fn check_truncation(&mut self, template: &Template, line: &Cursor<'a>) {
        let before = line.slice(Span::new(template.span.range().start, line.at));
        let rest = line.rest();
        let marked = |len: usize| Span::new(line.at, line.at + len);
        if is_url(before, rest) {
            let problem = Problem::warning(
                marked(rest.len()),
                "this `//` starts a comment, so the rest of the line is not shown",
            );
            let help = "in an address, write `\\:\\/\\/` for `://`";
            self.builder.report(problem.help(help));
        } else if let Some(tag) = tag_like_text(before, rest) {
            let message = format!("`{tag}` is a tag, so it is not shown");
            let problem = Problem::warning(marked(tag.len()), message);
            self.builder.report(problem.help(HASH_HELP));
        }
    }
}

/// Whether the two are the halves of something like `https://example.org`.
fn is_url(before: &str, rest: &str) -> bool {
    let scheme = before.strip_suffix(':').unwrap_or_default();
    let path = rest.strip_prefix("//").unwrap_or_default();
    scheme.ends_with(|c: char| c.is_ascii_alphanumeric())
        && path.starts_with(|c: char| !c.is_whitespace())
}

/// The tag that `rest` begins with, if it reads as part of a sentence: `#1`, `C#`, `[color=#f00]`.
fn tag_like_text<'a>(before: &str, rest: &'a str) -> Option<&'a str> {
    let after = rest.strip_prefix('#')?.trim_start();
    let name = after.split(char::is_whitespace).next().unwrap_or_default();
    let is_number = name.starts_with(char::is_numeric) && !name.contains('_');
    let ends_sentence = name.ends_with(['.', ',', '!', '?', '…', '。', '！', '？']);
    let is_in_word = before.ends_with(|c: char| c.is_ascii_alphanumeric() || "=/(".contains(c));
    let is_text = name.is_empty() || is_number || ends_sentence || is_in_word;
    let is_property = name.starts_with(char::is_alphabetic) && name.contains(':');
    (is_text && !is_property).then(|| rest[..rest.len() - after.len() + name.len()].trim_end())
}

/// Reports Yarn 1's `[[text|Node]]` and `[[Node]]`, which later versions show as text.
///
/// One that names no node may be meant as text, and Yarn Spinner compiles it, so that only warns.
pub(super) fn check_links(builder: &mut Builder) {
    let program = &builder.program;
    if !program.templates.contains("[[") {
        return;
    }
    let mut found = Vec::new();
    for text in &program.texts {
        if text.style != TextStyle::Yarn {
            continue;
        }
        let statement = program.statement(text.statement);
        let Some(link) = find_link(program.source_of(text.statement)) else {
            continue;
        };
        let (label, node) = link.rsplit_once('|').unwrap_or(("", link));
        let label = label.trim();
        let node = node.trim();
        let message = format!("`[[{link}]]` is a Yarn 1 link, which Yarn no longer has");
        let problem = if program.section_ids.contains_key(node) {
            Problem::error(statement.span, message)
        } else {
            Problem::warning(statement.span, message)
        };
        let help = if statement.kind == StatementKind::Item {
            format!("write `<<jump {node}>>` below this option, indented")
        } else if label.is_empty() {
            format!("write `<<jump {node}>>` on a line of its own")
        } else {
            format!("write `-> {label}`, and `<<jump {node}>>` below it, indented")
        };
        found.push((program.section(statement.section).file, problem.help(help)));
    }
    for (file, problem) in found {
        builder.report_in(file, problem);
    }
}

/// What stands between the brackets of the first Yarn 1 link in a line.
pub(crate) fn find_link(line: &str) -> Option<&str> {
    let (before, rest) = line.split_once("[[")?;
    let (link, _) = rest.split_once("]]")?;
    let node = link.rsplit('|').next()?;
    let is_literal =
        before.ends_with('\\') || before.rfind("[nomarkup]") > before.rfind("[/nomarkup]");
    (!is_literal && !node.trim().is_empty() && !node.contains(['[', ']'])).then_some(link)
}
