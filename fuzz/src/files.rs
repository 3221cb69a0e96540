//! What the targets for the file readers share.

use pointgate_core::Reason;
use pointgate_files::{CheckOptions, Format, Input, list_points};
use std::io::{self, Cursor, Read};

/// Each point's location and bytes, or the message that refused the file.
pub type Listing = Result<Vec<(String, Result<Vec<u8>, Reason>)>, String>;

/// The default options, with a format.
pub fn options(format: Option<Format>) -> CheckOptions {
    CheckOptions { format, ..CheckOptions::default() }
}

/// Reads a file, and checks what must hold for any file.
pub fn read(file: &[u8], options: &CheckOptions) -> Listing {
    let listing = list(Input::seekable(Cursor::new(file)), options);
    match &listing {
        Ok(points) => assert!(points.len() <= file.len(), "more points than bytes"),
        Err(message) => assert!(!message.contains(|c: char| c.is_control() && c != '\n'), "unsafe text: {message:?}"),
    }
    listing
}

/// Also checks that the points do not depend on how a pipe cuts the file up.
pub fn read_both_ways(file: &[u8], options: &CheckOptions) {
    assert_eq!(read(file, options).ok(), list(Input::seekable(Trickle(Cursor::new(file))), options).ok());
}

fn list(input: Input<'_>, options: &CheckOptions) -> Listing {
    let mut points = Vec::new();
    let outcome = list_points(input, options, |location, bytes| points.push((location, bytes.map(<[u8]>::to_vec))));
    outcome.map(|()| points).map_err(|error| error.to_string())
}

struct Trickle<'a>(Cursor<&'a [u8]>);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = buffer.len().min(13);
        self.0.read(&mut buffer[..count])
    }
}

impl io::Seek for Trickle<'_> {
    fn seek(&mut self, position: io::SeekFrom) -> io::Result<u64> {
        self.0.seek(position)
    }
}
