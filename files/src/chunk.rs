//! Gathers a file's points into batches of one kind and of bounded size.

use crate::{field::PointKind, scan::Slot};
use std::num::NonZeroUsize;

const MAX_CHUNK_BYTES: usize = 12 << 20;

pub(crate) struct Chunk {
    pub kind: PointKind,
    pub bytes: Vec<u8>,
    pub slots: Vec<Slot>,
}

impl Chunk {
    pub fn new(kind: PointKind) -> Self {
        Self { kind, bytes: Vec::new(), slots: Vec::new() }
    }

    pub fn push(&mut self, slot: Slot, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
        self.slots.push(slot);
    }
}

/// One open chunk for each kind of point.
pub(crate) struct Chunker {
    max_points: usize,
    open: Vec<Chunk>,
}

impl Chunker {
    pub fn new(max_points: NonZeroUsize) -> Self {
        Self { max_points: max_points.get(), open: Vec::new() }
    }

    /// Gives the chunk that this point fills, if any.
    pub fn push(&mut self, kind: PointKind, slot: Slot, bytes: &[u8]) -> Option<Chunk> {
        let index = self.open.iter().position(|chunk| chunk.kind == kind).unwrap_or_else(|| {
            self.open.push(Chunk::new(kind));
            self.open.len() - 1
        });
        let chunk = &mut self.open[index];
        chunk.push(slot, bytes);
        let full = chunk.slots.len() == self.max_points || chunk.bytes.len() + kind.width > MAX_CHUNK_BYTES;
        full.then(|| self.open.swap_remove(index))
    }

    pub fn into_open(self) -> Vec<Chunk> {
        self.open
    }
}
