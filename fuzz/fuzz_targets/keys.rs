//! The binary layouts of keys, proofs and setups, calldata, and what verifiers take from them.
#![no_main]

use pointgate_core::Curve;
use pointgate_files::{
    Format,
    parts::{Parts, Writer},
};
use pointgate_fuzz::files::{options, read};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    use Format::*;
    for format in [GnarkGroth16, GnarkPlonk, GnarkKzg, ArkworksGroth16, Bellman, Halo2] {
        for (location, point) in read(file, &options(Some(format))).unwrap_or_default() {
            let offset: usize = location.rsplit(' ').next().unwrap().parse().unwrap();
            assert!(file[offset..].starts_with(&point.unwrap()));
        }
    }
    _ = read(file, &options(Some(Calldata)));
    _ = Parts::snarkjs(file, None);
    for curve in [Curve::Bn254, Curve::Bls12_381] {
        _ = Parts::calldata(file, curve);
        for writer in [Writer::Gnark, Writer::Arkworks, Writer::Evm] {
            _ = Parts::groth16_key(writer, curve, file);
            _ = Parts::groth16_proof(writer, curve, file);
        }
    }
});
