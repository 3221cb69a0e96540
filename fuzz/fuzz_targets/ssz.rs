//! The SSZ containers of blobs and cells. They are longer than a fuzzer's inputs, so an input gives a length and a start.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [low, middle, high, start @ ..] = input else { return };
    let mut file = start.to_vec();
    file.resize(u32::from_le_bytes([*low, *middle, high % 5, 0]) as usize, 0);
    if let Ok(report) = pointgate::verification_report(&file, &[]) {
        // The least that is valid in SSZ is one cell with its commitment and proof.
        assert!(
            file.len() > 2048 + 2 * 48 || !(report.contains(", in SSZ\n") && report.contains("\nOK: ")),
            "{report}"
        );
    }
});
