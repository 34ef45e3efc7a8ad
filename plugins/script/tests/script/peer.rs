//! The `yarnspinner` crate, for the tests and the benchmark to compare with.

use yarnspinner::{
    prelude::*,
    runtime::{MemoryVariableStorage, StringTableTextProvider},
};

pub fn compile<'a>(
    files: impl IntoIterator<Item = (&'a str, &'a str)>,
    library: YarnLibrary,
) -> Compilation {
    let files = files.into_iter().map(|(name, source)| YarnFile {
        file_name: name.to_owned(),
        source: source.to_owned(),
    });
    let mut compiler = YarnCompiler::new();
    compiler
        .add_files(files)
        .extend_library(library)
        .compile()
        .unwrap()
}

pub fn start(compilation: &Compilation, library: YarnLibrary, node: &str) -> Dialogue {
    let mut texts = StringTableTextProvider::new();
    let strings = compilation.string_table.iter();
    texts.extend_base_language(strings.map(|(id, info)| (id.clone(), info.text.clone())));
    let mut dialogue = Dialogue::new(Box::new(MemoryVariableStorage::new()), Box::new(texts));
    dialogue.library_mut().import(library);
    dialogue.add_program(compilation.program.clone().unwrap());
    dialogue.set_node(node).unwrap();
    dialogue
}
