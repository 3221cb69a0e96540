//! Every file that `pointgate verify` reads without a key.
#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    if let Ok(report) = pointgate::verification_report(file) {
        assert!(!report.contains(|c: char| c.is_control() && c != '\n'), "unsafe text: {report:?}");
        assert_eq!(report.contains("\nINVALID "), report.contains("\nFAILED: "), "{report}");
    }
});
