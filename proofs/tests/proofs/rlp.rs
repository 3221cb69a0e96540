//! RLP that tests can take apart and spoil.

use alloy_rlp::{Header, PayloadView};

/// An RLP value. `Raw` is written as it is, so it can be wrong.
#[derive(Clone)]
pub enum Rlp {
    Raw(Vec<u8>),
    List(Vec<Rlp>),
}

impl Rlp {
    pub fn string(bytes: &[u8]) -> Self {
        Self::Raw(alloy_rlp::encode(bytes))
    }

    pub fn decode(bytes: &[u8]) -> Self {
        match Header::decode_raw(&mut &bytes[..]).unwrap() {
            PayloadView::String(_) => Self::Raw(bytes.to_vec()),
            PayloadView::List(entries) => Self::List(entries.into_iter().map(Self::decode).collect()),
        }
    }

    pub fn encode(&self) -> Vec<u8> {
        match self {
            Self::Raw(bytes) => bytes.clone(),
            Self::List(entries) => {
                let payload = entries.iter().map(Self::encode).collect::<Vec<_>>().concat();
                let mut header = Vec::new();
                Header { list: true, payload_length: payload.len() }.encode(&mut header);
                [header, payload].concat()
            }
        }
    }

    pub fn entries(&mut self, path: &[usize]) -> &mut Vec<Self> {
        let Self::List(entries) = self else { panic!("not a list") };
        match path {
            [] => entries,
            [first, rest @ ..] => entries[*first].entries(rest),
        }
    }
}
