//! `/v1/verify/transactions`: signed transactions, and their senders.

pub use super::kzg::blob_transactions::{MAX_BLOBS, WRAPPER_VERSION};
use super::{
    Computed, Context,
    ecdsa::{SIGNATURE_MEMORY, cost_of_signatures},
    kzg::blob_transactions::{blob_rules, blob_weight},
    scheme::Scheme,
};
use crate::{
    Backend, Error, Report, Verifier,
    request::{Datum, Draft, Field, Kind, Record},
    transactions::{
        Recovered, Rules, Transaction,
        envelope::{Extent, SET_CODE},
        example,
    },
};
use pointgate_core::Curve;
use std::time::Duration;

pub const TRANSACTION: Field = Field::new("transaction", 1, Kind::Bytes, "As `eth_sendRawTransaction` takes it.");
pub const SENDER: Field =
    Field::new("sender", 2, Kind::Bytes, "If given, the address that it must recover.").explicit();
pub const PUBLIC_KEY: Field = Field::new(
    "public_key",
    3,
    Kind::Bytes,
    "If given, the key that it must recover, in SEC1. It need not be trusted, and in a batch it saves most of the work.",
)
.explicit();

pub const CHAIN_ID: Field =
    Field::new("chain_id", 6, Kind::Number, "A transaction for another chain is `not_allowed`.").required();

/// The fields of a result.
pub mod result {
    use super::{Field, Kind};

    pub const SENDER: Field = Field::new("sender", 1, Kind::Bytes, "The address that signed the transaction.");
    pub const HASH: Field = Field::new("hash", 2, Kind::Bytes, "The hash that names the transaction.");
    pub const PUBLIC_KEY: Field = Field::new("public_key", 3, Kind::Bytes, "The sender's key, in uncompressed SEC1.");
    pub const TYPE: Field = Field::new("type", 4, Kind::Number, "The transaction's type; 0 is legacy.").narrow();
    pub const AUTHORITIES: Field = Field::new(
        "authorities",
        5,
        Kind::List(&Kind::Bytes),
        "For type 4: the address that signed each authorisation. One that is skipped is null, or has no bytes.",
    );
}

/// The unit of weight is one signature. This many bytes are hashed twice in less time.
const BYTES_PER_WEIGHT: usize = 1024;

#[derive(PartialEq)]
pub(super) struct Transactions {
    rules: Rules,
}

impl Scheme for Transactions {
    const NAME: &str = "transactions";
    const SUMMARY: &str = "Verifies signed Ethereum transactions, with any blobs, and recovers their senders.";
    const ITEM: &Kind = &Kind::Object("TransactionItem", &[TRANSACTION, SENDER, PUBLIC_KEY]);
    const OPTIONS: &[Field] = &[CHAIN_ID, MAX_BLOBS, WRAPPER_VERSION];
    const RESULT: &[Field] = &[result::SENDER, result::HASH, result::PUBLIC_KEY, result::TYPE, result::AUTHORITIES];
    const RESULT_BYTES: usize = size_of::<Recovered>();
    const TAKES_BINARY_BODY: bool = true;

    /// A forgery has another amount, so it recovers another sender than the item demands.
    fn example(request: &mut Draft, forge: bool) -> Result<(), Error> {
        const CHAIN: u64 = 1;
        const IN_AMOUNT: usize = 100;
        let mut bytes = example::signed(2, CHAIN, 0);
        bytes[IN_AMOUNT] ^= u8::from(forge);
        let sender = crate::ecdsa::example::Key::<pointgate_core::typed::Secp256k1>::new(0).address();
        request.options([CHAIN_ID.with(CHAIN)])?;
        request.item([TRANSACTION.with(bytes), SENDER.with(sender)])
    }

    /// Protobuf cannot tell an absent chain from 0, and both are refused.
    fn configure(options: Record<'_>, context: &Context) -> Result<Self, Error> {
        context.verifier.admit_kzg_setup()?;
        let rules = Rules::new(options.get(CHAIN_ID).number().unwrap_or(0)).blobs(blob_rules(options));
        rules.check().map(|()| Self { rules })
    }

    fn curve(&self) -> Curve {
        Curve::Secp256k1
    }

    /// A cell proof costs about as much as a signature.
    fn weight(&self, item: Record<'_>) -> usize {
        let bytes = item.bytes(TRANSACTION);
        let Extent { body_bytes, authorisations } = Extent::of(bytes);
        1 + authorisations + body_bytes / BYTES_PER_WEIGHT + blob_weight(bytes.len() - body_bytes)
    }

    fn cost(&self, weight: usize, backend: Backend) -> Result<Duration, Error> {
        cost_of_signatures(weight, self.curve(), backend)
    }

    fn memory_per_weight(&self) -> usize {
        SIGNATURE_MEMORY + Extent::MEMORY_PER_BODY_BYTE * BYTES_PER_WEIGHT
    }

    fn verify(&self, items: &[Record<'_>], verifier: Verifier) -> Result<Report<Computed>, Error> {
        let items: Vec<_> = items.iter().copied().map(transaction).collect();
        Ok(verifier.transactions(&items, self.rules)?.map_results(computed))
    }
}

fn transaction(item: Record<'_>) -> Transaction<'_> {
    let transaction = Transaction::new(item.bytes(TRANSACTION));
    let transaction = item.get(SENDER).bytes().map_or(transaction, |sender| transaction.sender(sender));
    item.get(PUBLIC_KEY).bytes().map_or(transaction, |key| transaction.public_key(key))
}

fn computed(Recovered { sender, hash, public_key, kind, authorities }: Recovered) -> Computed {
    Datum::Object(vec![
        result::SENDER.with(sender),
        result::HASH.with(hash),
        result::PUBLIC_KEY.with(public_key),
        result::TYPE.with(u64::from(kind)),
        result::AUTHORITIES.with((kind == SET_CODE).then(|| Datum::list(authorities))),
    ])
}
