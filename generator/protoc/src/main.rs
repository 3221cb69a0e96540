//! Writes the Rust code and the descriptors of the `.proto` files into `proto/src`. Run it at the repository's root.

use std::{error::Error, fs};

const PROTOS: [&str; 2] = ["pointgate/v1/validator.proto", "pointgate/v1/verifier.proto"];

fn main() -> Result<(), Box<dyn Error>> {
    let mut compiler = protox::Compiler::new(["proto"])?;
    compiler.include_source_info(true).open_files(PROTOS)?;
    fs::write("proto/src/descriptors.bin", compiler.encode_file_descriptor_set())?;
    tonic_prost_build::configure()
        .build_server(false)
        .client_mod_attribute(".", r#"#[cfg(feature = "client")]"#)
        .bytes(".")
        .out_dir("proto/src")
        .compile_fds(compiler.file_descriptor_set())?;
    Ok(())
}
