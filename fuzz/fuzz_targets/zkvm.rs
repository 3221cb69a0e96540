//! The files in which the SDKs of SP1 and RISC Zero save a proof.
#![no_main]

use pointgate_formats::json::{self, Path};
use pointgate_formats::zkvm::risc0::Receipt;
use pointgate_formats::zkvm::sp1::{SavedProof, is_saved_proof};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Ok(saved) = SavedProof::read(data) {
        assert!(is_saved_proof(data));
        assert!(saved.proof.len() + saved.public_values.len() < data.len());
    }
    if let Ok(value) = json::parse(data)
        && let Ok(receipt) = Receipt::read(&value, &Path::Top)
    {
        assert!(Receipt::is_one(&value));
        // A claim is about the program that it names, and no other.
        assert!(receipt.image_id.is_none_or(|id| !receipt.claims_success_of(id.map(|byte| !byte))));
    }
});
