//! Decides whether the x86 kernels are built, and writes the assembly ones.

mod adx;
mod fp7;
mod routine;

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build");
    println!("cargo::rustc-check-cfg=cfg(x86_kernels)");
    println!("cargo::rustc-check-cfg=cfg(host_adx, host_avx2, host_ifma)");
    // The assembly needs 64-bit pointers and the System V calling convention, which Cygwin does not follow.
    let is = |key: &str, value: &str| env::var(format!("CARGO_CFG_TARGET_{key}")).is_ok_and(|own| own == value);
    if is("ARCH", "x86_64") && is("POINTER_WIDTH", "64") && is("FAMILY", "unix") && !is("OS", "cygwin") {
        println!("cargo::rustc-cfg=x86_kernels");
        let out_dir = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
        fs::write(Path::new(&out_dir).join("adx.rs"), adx::source())?;
        #[cfg(target_arch = "x86_64")]
        describe_host();
    }
    Ok(())
}

/// Tells the unit tests which kernels the building CPU runs, so that they can be ignored or use a model. Nothing else
/// may read these: the library asks the CPU that it runs on.
#[cfg(target_arch = "x86_64")]
fn describe_host() {
    use std::arch::is_x86_feature_detected as has;
    let back_ends = [
        ("adx", has!("bmi2") && has!("adx")),
        ("avx2", has!("avx2") && has!("fma")),
        ("ifma", has!("avx512f") && has!("avx512dq") && has!("avx512ifma")),
    ];
    for (name, _) in back_ends.into_iter().filter(|(_, present)| *present) {
        println!("cargo::rustc-cfg=host_{name}");
    }
}
