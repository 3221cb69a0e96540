//! Short ways to read and check a file in memory.

use pointgate_core::Reason;
use pointgate_files::{CheckOptions, Error, FileReport, Input, Outcome};
use std::io::Cursor;

pub type Listing = Vec<(String, Result<Vec<u8>, Reason>)>;

pub fn with(change: impl FnOnce(&mut CheckOptions)) -> CheckOptions {
    let mut options = CheckOptions::default();
    change(&mut options);
    options
}

pub fn list_input(input: Input<'_>, options: &CheckOptions) -> Result<Listing, Error> {
    let mut points = Vec::new();
    pointgate_files::list_points(input, options, |location, bytes| points.push((location, bytes.map(<[u8]>::to_vec))))?;
    Ok(points)
}

pub fn list_with(file: impl AsRef<[u8]>, options: &CheckOptions) -> Result<Listing, Error> {
    list_input(Input::seekable(Cursor::new(file.as_ref())), options)
}

#[track_caller]
pub fn list(file: impl AsRef<[u8]>) -> Listing {
    list_with(file, &CheckOptions::default()).unwrap()
}

pub fn locations(listing: &Listing) -> Vec<&str> {
    listing.iter().map(|(location, _)| location.as_str()).collect()
}

#[track_caller]
pub fn bytes(listing: Listing) -> Vec<Vec<u8>> {
    listing.into_iter().map(|(_, bytes)| bytes.unwrap()).collect()
}

#[track_caller]
pub fn assert_refused_with(file: impl AsRef<[u8]>, options: &CheckOptions, cause: &str) {
    let message = list_with(file, options).expect_err(cause).to_string();
    assert!(message.contains(cause), "{message:?} lacks {cause:?}");
}

#[track_caller]
pub fn assert_refused(file: impl AsRef<[u8]>, cause: &str) {
    assert_refused_with(file, &CheckOptions::default(), cause);
}

#[track_caller]
pub fn check_with(file: impl AsRef<[u8]>, options: &CheckOptions) -> FileReport {
    let input = Input::seekable(Cursor::new(file.as_ref()));
    pointgate_files::check(input, options, None, &()).unwrap()
}

#[track_caller]
pub fn check(file: impl AsRef<[u8]>) -> FileReport {
    check_with(file, &CheckOptions::default())
}

/// Each invalid point as "location: reason".
pub fn findings(report: &FileReport) -> Vec<String> {
    report.invalid().map(|point| format!("{}: {}", point.location, point.reason)).collect()
}

pub fn broken(report: &FileReport) -> Vec<&'static str> {
    report
        .relations
        .iter()
        .filter(|relation| relation.outcome == Outcome::Broken)
        .map(|relation| relation.name)
        .collect()
}

pub fn faults(report: &FileReport) -> Vec<&'static str> {
    report.faults.iter().map(|(concern, _)| concern.name()).collect()
}

pub fn warnings(report: &FileReport) -> Vec<&'static str> {
    report.warnings.iter().map(|warning| warning.code).collect()
}

/// In a fault or a warning.
pub fn says(report: &FileReport, text: &str) -> bool {
    let faults = report.faults.iter().map(|(_, detail)| detail);
    faults.chain(report.warnings.iter().map(|warning| &warning.detail)).any(|detail| detail.contains(text))
}
