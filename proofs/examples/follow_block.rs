//! Confirms the senders of a block on standard input. Each line is a transaction and its public key, in hex.
//!
//! Usage: follow_block CHAIN_ID

use pointgate_proofs::Verifier;
use pointgate_proofs::transactions::{Rules, Transaction};
use std::{env, error::Error, io};

fn main() -> Result<(), Box<dyn Error>> {
    let chain_id = env::args().nth(1).ok_or("give the chain's id")?.parse()?;
    let mut block = Vec::new();
    for line in io::read_to_string(io::stdin())?.lines() {
        let (transaction, key) = line.split_once(' ').ok_or("expected a transaction and a key")?;
        block.push((const_hex::decode(transaction)?, const_hex::decode(key)?));
    }

    // The keys come from the sequencer and need no trust: a wrong one makes its transaction invalid.
    let items = Vec::from_iter(block.iter().map(|(transaction, key)| Transaction::new(transaction).public_key(key)));
    let report = Verifier::new().transactions(&items, Rules::new(chain_id))?;
    if let Some(invalid) = report.invalid.first() {
        return Err(format!("line {}: {}", invalid.index + 1, invalid.reason).into());
    }
    for recovered in report.results.iter().flatten() {
        println!("from {}", const_hex::encode_prefixed(recovered.sender));
    }
    Ok(())
}
