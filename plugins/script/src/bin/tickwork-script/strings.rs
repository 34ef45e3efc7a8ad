//! `tickwork-script strings`.

use std::path::{Path, PathBuf};

use bevy_tickwork_core::{read_bytes, write_atomically};
use bevy_tickwork_script::{ScriptCompiler, StringTable};
use clap::Args;
use icu_locale_core::{LanguageIdentifier, ParseError};

use crate::{Outcome, Result, counted, print, runnable};

#[derive(Args)]
pub struct Options {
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

pub fn run(options: &Options) -> Result {
    let script = ScriptCompiler::default().read(&options.paths)?;
    let Some(program) = runnable(&script) else {
        return Ok(Outcome::Faulty);
    };
    let path = options.table.display();
    let table = starting_table(options)?.updated(program);
    write(&options.table, &table).map_err(|error| format!("cannot write `{path}`: {error}"))?;
    let to_do = counted(table.check(program).len(), "line");
    print(format_args!("wrote {path}: {to_do} to translate or update"))?;
    Ok(Outcome::Success)
}

fn starting_table(options: &Options) -> Result<StringTable> {
    let path = options.table.display();
    let existing = options
        .table
        .exists()
        .then(|| read(&options.table))
        .transpose()?;
    let language = options.language.as_ref().map(ToString::to_string);
    match (existing, language) {
        (None, None) => {
            Err(format!("`{path}` is new, so say its language, as in `--language de`").into())
        }
        (None, Some(language)) => Ok(StringTable::new(&language)),
        (Some(table), None) if table.language().is_empty() => {
            Err(format!("`{path}` names no language, so say it, as in `--language de`").into())
        }
        (Some(table), Some(language)) if table.language().is_empty() => {
            Ok(table.with_language(&language))
        }
        (Some(table), Some(language))
            if !language.eq_ignore_ascii_case(&table.language().replace('_', "-")) =>
        {
            Err(format!("`{path}` is in `{}`, not `{language}`", table.language()).into())
        }
        (Some(table), _) => Ok(table),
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
