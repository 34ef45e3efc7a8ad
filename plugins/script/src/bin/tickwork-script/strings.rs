//! `tickwork-script strings`.

use std::path::{Path, PathBuf};

use bevy_tickwork_core::{read_bytes, write_atomically};
use bevy_tickwork_script::{ScriptCompiler, StringTable};
use clap::Args;
use icu_locale_core::{LanguageIdentifier, ParseError};

use crate::{Outcome, Result, count_of, print, program_or_report};

#[derive(Args)]
pub struct StringsOptions {
    /// Scripts, or folders of them
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// The table to write. If it exists, its translations are kept
    #[arg(long, value_name = "CSV")]
    table: PathBuf,
    /// The language of a table that is new or names none, such as de or pt-BR
    #[arg(long, value_name = "TAG", value_parser = language_tag)]
    language: Option<LanguageIdentifier>,
}

fn language_tag(tag: &str) -> std::result::Result<LanguageIdentifier, ParseError> {
    tag.replace('_', "-").parse()
}

pub fn run(options: &StringsOptions) -> Result {
    let script = ScriptCompiler::default().read(&options.paths)?;
    let Some(program) = program_or_report(&script) else {
        return Ok(Outcome::ScriptErrors);
    };
    let path = options.table.display();
    let table = starting_table(options)?.updated(program);
    write(&options.table, &table).map_err(|error| format!("cannot write `{path}`: {error}"))?;
    let to_do = count_of(table.check(program).len(), "line");
    print(format_args!("wrote {path}: {to_do} to translate or update"))?;
    Ok(Outcome::Success)
}

/// The table that is there, or else a new one.
fn starting_table(options: &StringsOptions) -> Result<StringTable> {
    let path = options.table.display();
    let language = options.language.as_ref().map(ToString::to_string);
    if !options.table.exists() {
        let Some(language) = language else {
            return Err(
                format!("`{path}` is new, so say its language, as in `--language de`").into(),
            );
        };
        return Ok(StringTable::new(&language));
    }

    let table = read(&options.table)?;
    match (table.language(), language) {
        ("", None) => {
            Err(format!("`{path}` names no language, so say it, as in `--language de`").into())
        }
        ("", Some(given)) => Ok(table.with_language(&given)),
        (own, Some(given)) if !given.eq_ignore_ascii_case(&own.replace('_', "-")) => {
            Err(format!("`{path}` is in `{own}`, not `{given}`").into())
        }
        _ => Ok(table),
    }
}

fn write(path: &Path, table: &StringTable) -> Result<()> {
    let contents = table.to_csv();
    // A table that has outgrown a limit must not replace one that can be read.
    StringTable::from_csv(&contents)?;
    Ok(write_atomically(path, contents)?)
}

pub fn read(path: &Path) -> Result<StringTable> {
    let read = || -> Result<_> {
        let contents = read_bytes(path, StringTable::MAX_BYTES as u64)?;
        Ok(StringTable::from_csv(&contents)?)
    };
    read().map_err(|error| format!("cannot read `{}`: {error}", path.display()).into())
}
