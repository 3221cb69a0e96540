//! The binary layouts of keys, proofs and setups, calldata, and what verifiers take from them.
#![no_main]

use pointgate_core::Curve;
use pointgate_files::Format;
use pointgate_formats::snark::{
    AnyKey, FflonkProof, Groth16Proof, PlonkProof, Written, calldata::Calldata, json::Document,
};
use pointgate_fuzz::files::{options, read};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    use Format::{ArkworksGroth16, Bellman, GnarkGroth16, GnarkKzg, GnarkPlonk, Halo2};
    for format in [GnarkGroth16, GnarkPlonk, GnarkKzg, ArkworksGroth16, Bellman, Halo2] {
        for (location, point) in read(file, &options(Some(format))).unwrap_or_default() {
            let offset: usize = location.rsplit(' ').next().unwrap().parse().unwrap();
            assert!(file[offset..].starts_with(&point.unwrap()));
        }
    }
    _ = read(file, &options(Some(Format::Calldata)));
    let document = Document::parse(file);
    let mut forms = vec![Written::Json(file), Written::Gnark(file), Written::Arkworks(file), Written::Evm(file)];
    forms.extend(Calldata::parse(file).map(Written::Calldata));
    for curve in [Curve::Bn254, Curve::Bls12_381] {
        _ = (AnyKey::gnark(file, curve), AnyKey::arkworks(file, curve));
        _ = document.as_ref().map(|document| AnyKey::json(document, curve));
        for written in &forms {
            _ = (
                Groth16Proof::read(written, curve),
                PlonkProof::read(written, curve),
                FflonkProof::read(written, curve),
            );
        }
    }
});
