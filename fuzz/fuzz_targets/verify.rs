//! Every file that `pointgate verify` reads without a key.
#![no_main]

const WORD: &str = "0101010101010101010101010101010101010101010101010101010101010101";
const FLAGS: [&[&str]; 5] =
    [&[], &["--chain-id", "1"], &["--versioned-hashes", WORD], &["--program-key", WORD], &["--image-id", WORD]];

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    for report in FLAGS.iter().filter_map(|flags| pointgate::verification_report(file, flags).ok()) {
        assert!(!report.contains(|c: char| c.is_control() && c != '\n'), "unsafe text: {report:?}");
        let has_finding = report.contains("\nINVALID ") || report.contains("\nNO VERDICT ");
        assert_eq!(has_finding, report.contains("\nFAILED: "), "{report}");
    }
});
