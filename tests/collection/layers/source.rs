//! Reads a crate's modules, and finds where the names in them are defined.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use syn::{
    Attribute, Expr, Item, ItemUse, Macro, Token, UseTree,
    punctuated::Punctuated,
    visit::{self, Visit},
};

/// The segments of a path such as `sim::engine::Node`.
pub type Segments = Vec<String>;

/// Where a path leads once imports and re-exports are followed.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    /// To this module of the same crate, or to something that it defines.
    Module(Segments),
    /// Out of the crate, by this path.
    External(Segments),
}

/// The modules of a crate, by path. Tests are left out.
#[derive(Default)]
pub struct Crate {
    modules: BTreeMap<Segments, Module>,
}

#[derive(Default)]
struct Module {
    /// The path behind each name that a `use` brings in.
    imports: BTreeMap<String, Segments>,
    /// Every path that the module names, in a `use` or anywhere else.
    paths: BTreeSet<Segments>,
}

impl Crate {
    /// Reads the crate whose `lib.rs` or `main.rs` is `root`.
    pub fn read(root: &Path) -> Self {
        let mut source = Self::default();
        let folder = root.parent().expect("a file should be in a folder");
        source.add_module(Segments::new(), &parse(root).items, folder);
        source
    }

    /// Reads a crate whose modules are all inline.
    pub fn from_text(text: &str) -> Self {
        let mut source = Self::default();
        let file = syn::parse_file(text).expect("the text should be Rust");
        source.add_module(Segments::new(), &file.items, Path::new(""));
        source
    }

    fn add_module(&mut self, path: Segments, items: &[Item], folder: &Path) {
        let mut module = Module::default();
        for item in items {
            let Item::Mod(child) = item else {
                module.visit_item(item);
                continue;
            };
            if child.attrs.iter().any(is_for_tests) {
                continue;
            }
            let name = child.ident.to_string();
            let child_folder = folder.join(&name);
            let items = match &child.content {
                Some((_, items)) => items.clone(),
                None => parse(&child_folder.with_extension("rs")).items,
            };
            self.add_module(join(&path, &[name]), &items, &child_folder);
        }
        self.modules.insert(path, module);
    }

    /// Each module, with each thing that it names.
    pub fn dependencies(&self) -> BTreeSet<(&Segments, Target)> {
        let mut dependencies = BTreeSet::new();
        for (name, module) in &self.modules {
            for path in &module.paths {
                dependencies.insert((name, self.resolve(name, path)));
            }
        }
        dependencies
    }

    /// Where `path` leads when it is written in `module`.
    pub fn resolve(&self, module: &[String], path: &[String]) -> Target {
        let first = &path[0];
        let is_local = matches!(first.as_str(), "crate" | "self" | "super")
            || self.modules.contains_key(&join(module, &path[..1]))
            || self.modules[module].imports.contains_key(first);
        if !is_local {
            return Target::External(path.to_vec());
        }

        let mut module = module.to_vec();
        for (index, segment) in path.iter().enumerate() {
            let child = join(&module, &path[index..=index]);
            match segment.as_str() {
                "crate" => module.clear(),
                "self" => {}
                "super" => module.truncate(module.len() - 1),
                _ if self.modules.contains_key(&child) => module = child,
                name => {
                    return match self.modules[&module].imports.get(name) {
                        Some(import) => self.resolve(&module, &join(import, &path[index + 1..])),
                        None => Target::Module(module),
                    };
                }
            }
        }
        Target::Module(module)
    }
}

impl Module {
    fn add_use(&mut self, prefix: &[String], tree: &UseTree) {
        match tree {
            UseTree::Path(path) => {
                self.add_use(&join(prefix, &[path.ident.to_string()]), &path.tree);
            }
            UseTree::Group(group) => {
                for tree in &group.items {
                    self.add_use(prefix, tree);
                }
            }
            UseTree::Glob(_) => {
                self.paths.insert(prefix.to_vec());
            }
            UseTree::Name(name) if name.ident == "self" => {
                self.add_import(prefix[prefix.len() - 1].clone(), prefix.to_vec());
            }
            UseTree::Name(name) => {
                let name = name.ident.to_string();
                self.add_import(name.clone(), join(prefix, &[name]));
            }
            UseTree::Rename(rename) => {
                let path = join(prefix, &[rename.ident.to_string()]);
                self.add_import(rename.rename.to_string(), path);
            }
        }
    }

    fn add_import(&mut self, name: String, path: Segments) {
        // Following an import such as `use csv::{self, Reader}` would never end.
        if path[0] != name {
            self.imports.insert(name, path.clone());
        }
        self.paths.insert(path);
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &ItemUse) {
        if !item.attrs.iter().any(is_for_tests) {
            self.add_use(&[], &item.tree);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        // A name on its own is either defined here or counted with its `use`.
        if path.segments.len() > 1 {
            let segments = path.segments.iter().map(|part| part.ident.to_string());
            self.paths.insert(segments.collect());
        }
        visit::visit_path(self, path);
    }

    /// `pub(in crate::sim)` says who may use an item, and uses nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_attribute(&mut self, attribute: &Attribute) {
        if let Ok(list) = attribute.meta.require_list() {
            for argument in list
                .parse_args_with(Arguments::parse_terminated)
                .iter()
                .flatten()
            {
                self.visit_expr(argument);
            }
        }
    }

    fn visit_macro(&mut self, call: &Macro) {
        self.visit_path(&call.path);
        for argument in macro_arguments(call) {
            self.visit_expr(&argument);
        }
    }
}

type Arguments = Punctuated<Expr, Token![,]>;

/// The arguments of a macro that is called like a function, and none for any other.
pub fn macro_arguments(call: &Macro) -> Arguments {
    call.parse_body_with(Arguments::parse_terminated)
        .unwrap_or_default()
}

pub fn parse(file: &Path) -> syn::File {
    let name = file.display();
    let text = fs::read_to_string(file).unwrap_or_else(|error| panic!("{name}: {error}"));
    syn::parse_file(&text).unwrap_or_else(|error| panic!("{name}: {error}"))
}

fn is_for_tests(attribute: &Attribute) -> bool {
    attribute.path().is_ident("cfg")
        && attribute
            .parse_args::<syn::Ident>()
            .is_ok_and(|condition| condition == "test")
}

fn join(start: &[String], end: &[String]) -> Segments {
    [start, end].concat()
}
