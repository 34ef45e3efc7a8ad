//! `tickwork-script strings`.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use atomic_write_file::AtomicWriteFile;
use bevy_tickwork_script::{ScriptCompiler, StringTable};
use clap::Args;
use unic_langid::LanguageIdentifier;

use crate::{Outcome, Result, counted, print, runnable};

#[derive(Args)]
pub struct Options {
    /// Scripts, or folders of them
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// The table to write. If it exists, its translations are kept
    #[arg(long, value_name = "CSV")]
    table: PathBuf,
    /// The language of a new table, such as de or pt-BR
    #[arg(long, value_name = "TAG")]
    language: Option<LanguageIdentifier>,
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
        (Some(table), Some(language)) if !language.eq_ignore_ascii_case(table.language()) => {
            Err(format!("`{path}` is in `{}`, not `{language}`", table.language()).into())
        }
        (Some(table), _) => Ok(table),
    }
}

pub fn read(path: &Path) -> Result<StringTable> {
    let read = || -> Result<_> {
        let mut contents = Vec::new();
        let mut file = File::open(path)?.take(StringTable::MAX_BYTES as u64 + 1);
        file.read_to_end(&mut contents)?;
        Ok(StringTable::from_csv(&contents)?)
    };
    read().map_err(|error| format!("cannot read `{}`: {error}", path.display()).into())
}

fn write(path: &Path, table: &StringTable) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let mut file = AtomicWriteFile::open(path)?;
    file.write_all(&table.to_csv())?;
    file.commit()
}
