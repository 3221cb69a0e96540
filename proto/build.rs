//! Compiles the `.proto` with protox, so that building needs no `protoc`.

use std::{env, error::Error, fs, path::Path};

const PROTO: &str = "pointgate/v1/validator.proto";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={PROTO}");
    let mut compiler = protox::Compiler::new(["."])?;
    compiler.include_source_info(true).open_file(PROTO)?;
    fs::write(Path::new(&env::var("OUT_DIR")?).join("descriptors.bin"), compiler.encode_file_descriptor_set())?;
    tonic_prost_build::configure().build_server(false).bytes(".").compile_fds(compiler.file_descriptor_set())?;
    Ok(())
}
