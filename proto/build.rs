//! Compiles the `.proto` files with protox, so that building needs no `protoc`.

use std::{env, error::Error, fs, path::Path};

const PROTOS: [&str; 2] = ["pointgate/v1/validator.proto", "pointgate/v1/verifier.proto"];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=pointgate");
    let mut compiler = protox::Compiler::new(["."])?;
    compiler.include_source_info(true).open_files(PROTOS)?;
    fs::write(Path::new(&env::var("OUT_DIR")?).join("descriptors.bin"), compiler.encode_file_descriptor_set())?;
    tonic_prost_build::configure().build_server(false).bytes(".").compile_fds(compiler.file_descriptor_set())?;
    Ok(())
}
