//! Decides whether the x86 kernels are built, and writes the assembly ones.

mod adx;

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build");
    println!("cargo::rustc-check-cfg=cfg(x86_kernels)");
    // The assembly follows the System V calling convention.
    let x86_64 = env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "x86_64");
    if x86_64 && env::var_os("CARGO_CFG_UNIX").is_some() {
        println!("cargo::rustc-cfg=x86_kernels");
        let out_dir = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
        fs::write(Path::new(&out_dir).join("adx.rs"), adx::source())?;
    }
    Ok(())
}
