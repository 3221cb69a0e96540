//! The SSZ containers that hold blobs and cells, as the trees that their JSON would give.
//!
//! SSZ has no magic number. A layout is believed only if its offsets cover the file exactly, and no other's do.

use super::transactions::is_whole_transaction;
use libssz::{ContainerDecoder, decode_list_with_max};
use pointgate_formats::{
    Error, hex,
    json::{Object, Value},
    malformed,
};
use pointgate_proofs::kzg::{BLOB_BYTES, CELL_BYTES, POINT_BYTES};

const OFFSET_BYTES: usize = 4;
const NUMBER_BYTES: usize = 8;
const ROOT_BYTES: usize = 32;
const SIGNATURE_BYTES: usize = 96;
const BID_TRACE_BYTES: usize = 236;
const SIGNED_HEADER_BYTES: usize = 208;
/// A blob's index, the blob, its commitment and proof, the header, and a Merkle branch of 17.
const BLOB_SIDECAR_BYTES: usize = NUMBER_BYTES + BLOB_BYTES + 2 * POINT_BYTES + SIGNED_HEADER_BYTES + 17 * ROOT_BYTES;
/// More than a file has room for.
const MAX_COLUMNS: usize = 1 << 17;

type Layout = fn(&[u8]) -> Option<Value>;

const LAYOUTS: [Layout; 7] = [
    bundle,
    |bytes| submission(bytes, 2),
    |bytes| submission(bytes, 3),
    |bytes| list(bytes, BLOB_BYTES).filter(|_| !is_whole_transaction(bytes)),
    |bytes| blob_sidecars(bytes).filter(|_| !is_whole_transaction(bytes)),
    column,
    columns,
];

/// The tree, if the bytes fit a layout.
pub(super) fn tree(bytes: &[u8]) -> Option<Result<Value, Error>> {
    let mut fitting = LAYOUTS.iter().filter(|_| !bytes.is_empty()).filter_map(|layout| layout(bytes));
    let tree = fitting.next()?;
    Some(if fitting.next().is_none() { Ok(tree) } else { Err(malformed!("it fits more than one SSZ layout")) })
}

/// The fields of variable length, of a container that has `BEFORE` bytes before their offsets and `after` behind.
fn variable_fields<const BEFORE: usize>(bytes: &[u8], count: usize, after: usize) -> Option<Vec<Vec<u8>>> {
    let mut decoder = ContainerDecoder::new(bytes, BEFORE + count * OFFSET_BYTES + after).ok()?;
    decoder.decode_fixed::<[u8; BEFORE]>().ok()?;
    (0..count).try_for_each(|_| decoder.read_variable_offset()).ok()?;
    (0..count).map(|_| decoder.decode_variable().ok()).collect()
}

fn text(bytes: &[u8]) -> Value {
    Value::Text(hex::encode(bytes))
}

fn list(bytes: &[u8], width: usize) -> Option<Value> {
    bytes.len().is_multiple_of(width).then(|| Value::Array(bytes.chunks(width).map(text).collect()))
}

fn object<'a>(members: impl IntoIterator<Item = (&'a str, Value)>) -> Option<Value> {
    Object::new(members.into_iter().map(|(key, value)| (key.into(), value)).collect()).ok().map(Value::Object)
}

/// A list of points, unless there are more than its container can have: each takes four times its bytes in the tree.
fn points(bytes: &[u8], most: usize) -> Option<Value> {
    if bytes.len() <= most * POINT_BYTES { list(bytes, POINT_BYTES) } else { None }
}

fn bundle(bytes: &[u8]) -> Option<Value> {
    let [commitments, proofs, blobs] = &variable_fields::<0>(bytes, 3, 0)?[..] else { return None };
    object([
        ("commitments", points(commitments, blobs.len() / BLOB_BYTES)?),
        ("proofs", points(proofs, 2 * blobs.len() / CELL_BYTES)?),
        ("blobs", list(blobs, BLOB_BYTES)?),
    ])
}

/// A builder's bid, payload and bundle; from Electra on its execution requests; and its signature.
fn submission(bytes: &[u8], count: usize) -> Option<Value> {
    let fields = variable_fields::<BID_TRACE_BYTES>(bytes, count, SIGNATURE_BYTES)?;
    let unread = ["message", "signature", "execution_payload", "execution_requests"].into_iter().take(count + 1);
    object(unread.map(|key| (key, Value::Array(Vec::new()))).chain([("blobs_bundle", bundle(&fields[1])?)]))
}

fn blob_sidecars(bytes: &[u8]) -> Option<Value> {
    let sidecar = |bytes: &[u8]| {
        let (blob, rest) = bytes[NUMBER_BYTES..].split_at(BLOB_BYTES);
        let (commitment, rest) = rest.split_at(POINT_BYTES);
        object([("blob", text(blob)), ("kzg_commitment", text(commitment)), ("kzg_proof", text(&rest[..POINT_BYTES]))])
    };
    let sidecars = bytes.len().is_multiple_of(BLOB_SIDECAR_BYTES).then(|| bytes.chunks(BLOB_SIDECAR_BYTES))?;
    sidecars.map(sidecar).collect::<Option<_>>().map(Value::Array)
}

/// Fulu's, which ends with a header and a Merkle branch of 4; or Gloas's, which has a slot and a root in their place,
/// and no commitments.
fn column(bytes: &[u8]) -> Option<Value> {
    let fulu = variable_fields::<NUMBER_BYTES>(bytes, 3, SIGNED_HEADER_BYTES + 4 * ROOT_BYTES);
    let fields = fulu.or_else(|| variable_fields::<NUMBER_BYTES>(bytes, 2, NUMBER_BYTES + ROOT_BYTES))?;
    let (cells, lists) = fields.split_first()?;
    let index = Value::Count(u64::from_le_bytes(*bytes.first_chunk()?));
    let mut members = vec![("index", index), ("column", list(cells, CELL_BYTES).filter(|_| !cells.is_empty())?)];
    for (key, list) in ["kzg_proofs", "kzg_commitments"].into_iter().zip(lists.iter().rev()) {
        members.push((key, points(list, cells.len() / CELL_BYTES)?));
    }
    object(members)
}

fn columns(bytes: &[u8]) -> Option<Value> {
    let columns: Vec<Vec<u8>> = decode_list_with_max(bytes, MAX_COLUMNS).ok()?;
    columns.iter().map(|bytes| column(bytes)).collect::<Option<_>>().map(Value::Array)
}
