//! Decides whether the x86 kernels are built, and writes the assembly ones.

mod adx;
mod routine;

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build");
    println!("cargo::rustc-check-cfg=cfg(x86_kernels)");
    // A build for bn254 and the six-word curves alone, which compiles several times faster. For development only.
    println!("cargo::rerun-if-env-changed=POINTGATE_FEW_CURVES");
    println!("cargo::rustc-check-cfg=cfg(few_curves)");
    if env::var_os("POINTGATE_FEW_CURVES").is_some() {
        println!("cargo::rustc-cfg=few_curves");
    }
    // The assembly needs 64-bit pointers and the System V calling convention, which Cygwin does not follow.
    let is = |key: &str, value: &str| env::var(format!("CARGO_CFG_TARGET_{key}")).is_ok_and(|own| own == value);
    if is("ARCH", "x86_64") && is("POINTER_WIDTH", "64") && is("FAMILY", "unix") && !is("OS", "cygwin") {
        println!("cargo::rustc-cfg=x86_kernels");
        let out_dir = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
        fs::write(Path::new(&out_dir).join("adx.rs"), adx::source())?;
    }
    Ok(())
}
