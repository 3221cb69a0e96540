//! The bytes of a file: a look ahead to recognise it, then one hashed pass from start to end.

use flate2::bufread::MultiGzDecoder;
use sha2::{Digest, Sha256};
use std::{
    cell::RefCell,
    fs::File,
    io::{self, BufReader, Cursor, Read, Seek, Write},
    path::Path,
    rc::Rc,
};

const BUFFER_BYTES: usize = 1 << 16;
pub(crate) const GZIP_MAGIC: &[u8] = b"\x1f\x8b\x08";
/// What is unpacked from gzip into memory or a temporary file may have this many bytes, and so many more for each
/// packed one. Points hardly shrink, and their hex shrinks to half; only blobs of zeros shrink a lot.
const LEAST_UNPACKED_BYTES: u64 = 32 << 20;
const UNPACKED_BYTES_PER_BYTE: u64 = 16;

/// Told how far a check has come, from any thread.
pub trait Progress: Sync {
    /// The pass over the file begins. A stream has no known length.
    fn started(&self, _length: Option<u64>) {}
    /// So many more bytes were read.
    fn read(&self, _bytes: u64) {}
    /// So many more points wait for their verdict.
    fn queued(&self, _points: u64) {}
    /// So many more points got their verdict.
    fn judged(&self, _points: u64) {}
}

/// No progress display.
impl Progress for () {}

pub(crate) trait Seekable: Read + Seek {}
impl<T: Read + Seek> Seekable for T {}

/// A file that is open for reading.
pub struct Input<'a> {
    source: Source<'a>,
    /// Counts the packed bytes, if `source` unpacks gzip.
    packed: Option<Observer<'a>>,
}

enum Source<'a> {
    Seekable(Box<dyn Seekable + 'a>),
    Stream(Box<dyn Read + 'a>),
}

impl<'a> Input<'a> {
    /// A regular file, a pipe or a device; `-` is standard input.
    pub fn open(path: &Path) -> io::Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::stream(io::stdin().lock()));
        }
        let file = File::open(path)?;
        Ok(if file.metadata()?.is_file() { Self::seekable(file) } else { Self::stream(file) })
    }

    /// Bytes that can be read in any order, positioned at their start.
    pub fn seekable(bytes: impl Read + Seek + 'a) -> Self {
        Self { source: Source::Seekable(Box::new(bytes)), packed: None }
    }

    /// Bytes that can be read only once. Layouts that need a look ahead copy them to a temporary file.
    pub fn stream(bytes: impl Read + 'a) -> Self {
        Self { source: Source::Stream(Box::new(bytes)), packed: None }
    }

    /// The first bytes. The pass will read these very bytes again unless the input is seekable.
    fn head(&mut self) -> io::Result<Vec<u8>> {
        let mut head = Vec::new();
        match &mut self.source {
            Source::Seekable(bytes) => {
                bytes.take(BUFFER_BYTES as u64).read_to_end(&mut head)?;
                bytes.rewind()?;
            }
            Source::Stream(stream) => {
                stream.take(BUFFER_BYTES as u64).read_to_end(&mut head)?;
                let rest = std::mem::replace(stream, Box::new(io::empty()));
                *stream = Box::new(Cursor::new(head.clone()).chain(rest));
            }
        }
        Ok(head)
    }

    /// Random access before the pass, with the length. What `look` learns is only a guide: the file may change, so
    /// the pass has to confirm it.
    pub(crate) fn look_ahead<T, E: From<io::Error>>(
        &mut self,
        look: impl FnOnce(&mut dyn Seekable, u64) -> Result<T, E>,
    ) -> Result<T, E> {
        match &mut self.source {
            Source::Seekable(bytes) => {
                let length = length_of(bytes)?;
                let found = look(bytes, length)?;
                bytes.rewind()?;
                Ok(found)
            }
            Source::Stream(stream) => {
                let in_context = |error: io::Error| {
                    io::Error::new(error.kind(), format!("cannot copy the stream to a temporary file: {error}"))
                };
                let mut copy = tempfile::tempfile().map_err(in_context)?;
                copy_within_limit(stream, &mut copy, self.packed.as_ref()).map_err(in_context)?;
                *self = Self::seekable(copy);
                self.look_ahead(look)
            }
        }
    }

    /// The one read of the file that counts. `observer` sees its bytes.
    pub(crate) fn into_pass(self, observer: Option<Observer<'a>>) -> io::Result<Pass<'a>> {
        let (bytes, length): (Box<dyn Read>, _) = match self.source {
            Source::Seekable(mut bytes) => {
                let length = length_of(&mut bytes)?;
                (bytes, Some(length))
            }
            Source::Stream(bytes) => (bytes, None),
        };
        observer.iter().for_each(|observer| observer.progress.started(length));
        Ok(BufReader::with_capacity(BUFFER_BYTES, Observed { bytes, observer }))
    }

    /// The content, unpacked if the file is gzip, with its head. `observer` is to see the bytes as they are stored, so it comes back
    /// for the pass unless the unpacking has taken it.
    pub(crate) fn unpacked(mut self, observer: Observer<'a>) -> io::Result<(Self, Vec<u8>, Option<Observer<'a>>)> {
        let head = self.head()?;
        if !head.starts_with(GZIP_MAGIC) {
            return Ok((self, head, Some(observer)));
        }
        let content = Unzipping(MultiGzDecoder::new(self.into_pass(Some(observer.clone()))?));
        let mut content = Self { packed: Some(observer), ..Self::stream(content) };
        let head = content.head()?;
        Ok((content, head, None))
    }

    /// The whole content, unless it is longer than `most_bytes`.
    pub(crate) fn into_bytes(self, observer: Observer<'a>, most_bytes: u64) -> io::Result<Vec<u8>> {
        let too_long = || io::Error::other(format!("it is larger than {} MiB", most_bytes >> 20));
        let (mut content, _, observer) = self.unpacked(observer)?;
        let length = if let Source::Seekable(bytes) = &mut content.source { length_of(bytes)? } else { 0 };
        if length > most_bytes {
            return Err(too_long());
        }
        let mut bytes = Vec::with_capacity(length as usize);
        let packed = content.packed.take();
        copy_within_limit(&mut content.into_pass(observer)?.take(most_bytes + 1), &mut bytes, packed.as_ref())?;
        if bytes.len() as u64 > most_bytes { Err(too_long()) } else { Ok(bytes) }
    }
}

fn copy_within_limit(content: &mut dyn Read, copy: &mut dyn Write, packed: Option<&Observer<'_>>) -> io::Result<()> {
    let mut copied = 0;
    while let count @ 1.. = io::copy(&mut content.take(1 << 20), copy)? {
        copied += count;
        if packed.is_some_and(|packed| copied > LEAST_UNPACKED_BYTES + UNPACKED_BYTES_PER_BYTE * packed.count()) {
            return Err(io::Error::other(format!(
                "the gzip data expands to more than {} MiB plus {UNPACKED_BYTES_PER_BYTE} times its size; unpack it first",
                LEAST_UNPACKED_BYTES >> 20
            )));
        }
    }
    Ok(())
}

struct Unzipping<'a>(MultiGzDecoder<Pass<'a>>);

impl Read for Unzipping<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| io::Error::other(format!("the gzip data is truncated or damaged: {error}")))
    }
}

fn length_of(bytes: &mut impl Seek) -> io::Result<u64> {
    let length = bytes.seek(io::SeekFrom::End(0))?;
    bytes.rewind()?;
    Ok(length)
}

pub(crate) type Pass<'a> = BufReader<Observed<'a>>;

/// Hashes and counts the bytes of the file as it is stored.
#[derive(Clone)]
pub(crate) struct Observer<'a> {
    seen: Rc<RefCell<(Sha256, u64)>>,
    progress: &'a dyn Progress,
}

impl<'a> Observer<'a> {
    pub fn new(progress: &'a dyn Progress) -> Self {
        Self { seen: Rc::default(), progress }
    }

    fn count(&self) -> u64 {
        self.seen.borrow().1
    }

    /// The SHA-256 and the number of the bytes read.
    pub fn finish(self) -> ([u8; 32], u64) {
        let (hash, count) = self.seen.take();
        (hash.finalize().into(), count)
    }
}

pub(crate) struct Observed<'a> {
    bytes: Box<dyn Read + 'a>,
    observer: Option<Observer<'a>>,
}

impl Read for Observed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        if let Some(observer) = &self.observer {
            let (hash, total) = &mut *observer.seen.borrow_mut();
            hash.update(&buffer[..count]);
            *total += count as u64;
            observer.progress.read(count as u64);
        }
        Ok(count)
    }
}

/// UTF-8 without its byte-order mark, from UTF-8 or from UTF-16 that has one.
pub(crate) fn as_text(bytes: impl Read) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// Fills `buffer` unless the input ends first, and gives the number of bytes read.
pub(crate) fn read_up_to(bytes: &mut impl Read, buffer: &mut Vec<u8>, wanted: usize) -> io::Result<usize> {
    buffer.clear();
    bytes.take(wanted as u64).read_to_end(buffer)
}
