//! Holds the committed files against the registry. With `REGENERATE` set, as `generator/run` has it, writes them first.

use std::{env, fs, path::Path};

#[test]
fn the_generated_files_follow_the_registry() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut stale = pointgate_generator::files();
    stale.retain(|(path, text)| fs::read_to_string(root.join(path)).ok().as_ref() != Some(text));
    if env::var_os("REGENERATE").is_some() {
        stale.drain(..).for_each(|(path, text)| fs::write(root.join(path), text).unwrap());
    }
    let paths: Vec<_> = stale.iter().map(|(path, _)| path).collect();
    assert!(paths.is_empty(), "run generator/run, since these files have drifted: {paths:?}");
}
