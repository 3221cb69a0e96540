//! Prints the C header. From the repository's root:
//!
//! cargo run --manifest-path bindings/c/header/Cargo.toml --target-dir target > bindings/c/include/pointgate.h

use cbindgen::{Builder, Config};
use std::{error::Error, io, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    let library = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let config = Config::from_file(library.join("cbindgen.toml"))?;
    Builder::new().with_config(config).with_src(library.join("src/lib.rs")).generate()?.write(io::stdout());
    Ok(())
}
