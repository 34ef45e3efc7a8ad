//! All the plugins and the inspector in one window.

fn main() {}
