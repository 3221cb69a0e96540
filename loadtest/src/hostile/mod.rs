//! Honest clients beside senders who do all they can to exhaust the service.

mod attacks;
mod greedy;
mod keys;
mod sender;

pub use attacks::Attack;
pub use greedy::{greedy_attacks, huge_equation};
pub use sender::carry_out;

use crate::{
    cases::{Recipe, Workload},
    client::Target,
    load::{Load, Report},
    request::{Protocol, prepare},
};
use anyhow::{Context, ensure};
use clap::ValueEnum;
use futures_util::future::join_all;
use sender::Reaction;
use std::{collections::BTreeMap, fmt, time::Duration};
use tokio::time::{Instant, sleep};

const HONEST_CLIENTS: usize = 8;
const HONEST_REQUESTS_PER_SECOND: f64 = 40.0;
const FLOODING_CLIENTS: usize = 12;
/// The generator shares the service's machine, and must leave it some processor time.
const PAUSE_BETWEEN_ATTACKS: Duration = Duration::from_secs(1);

pub struct Siege {
    pub honest: Report,
    /// Well-formed requests full of forgeries. Their verdicts are checked too.
    pub flood: Report,
    reactions: Vec<(&'static str, BTreeMap<Reaction, usize>)>,
}

/// Starts attacks for `duration` and follows each for at most `patience`. Honest clients send throughout.
pub async fn besiege(
    target: Target,
    duration: Duration,
    patience: Duration,
    show_progress: bool,
) -> anyhow::Result<Siege> {
    ensure!(
        target.http_addr.ip().is_loopback() && target.grpc_addr.ip().is_loopback(),
        "hostile traffic goes only to loopback addresses; run this on the service's own machine"
    );
    let protocols = Protocol::value_variants();
    let honest =
        prepare(&Recipe::new(&[Workload::BlobTx, Workload::CellTx, Workload::Column], 16, 25).cases(), protocols);
    let flood = prepare(&Recipe::new(&[Workload::Forgeries, Workload::Junk], 1, 100).cases(), protocols);
    let attacks = [attacks::attacks(), greedy_attacks()].concat();

    let end = Instant::now() + duration;
    let mut reactions = Vec::new();
    let attacking = async {
        reactions = join_all(attacks.iter().map(|attack| repeat(attack, target, end, patience))).await;
    };
    let honest = Load { show_progress, ..Load::open(target, honest, HONEST_CLIENTS, HONEST_REQUESTS_PER_SECOND) };
    let flood = Load::closed(target, flood, FLOODING_CLIENTS);
    let (honest, flood) = tokio::join!(honest.run_until(attacking), flood.run_for(duration));
    Ok(Siege { honest, flood, reactions })
}

async fn repeat(
    attack: &Attack,
    target: Target,
    end: Instant,
    patience: Duration,
) -> (&'static str, BTreeMap<Reaction, usize>) {
    let one_sender = async |sender| {
        let mut reactions = Vec::new();
        while Instant::now() < end {
            reactions.push(carry_out(attack, sender, target, patience).await);
            sleep(PAUSE_BETWEEN_ATTACKS).await;
        }
        reactions
    };
    let mut counts = BTreeMap::new();
    for reaction in join_all((0..attack.senders).map(one_sender)).await.concat() {
        *counts.entry(reaction).or_default() += 1;
    }
    (attack.name, counts)
}

impl Siege {
    /// Succeeds if every honest request got the right verdict, the flood got verdicts and no wrong one, and every
    /// attack was turned away.
    pub fn ensure_withstood(&self) -> anyhow::Result<()> {
        self.honest.ensure_correct().context("honest clients")?;
        let flood = self.flood.requests;
        ensure!(flood.correct > 0 && flood.wrong == 0, "flood of forgeries: {flood}");
        for (attack, reactions) in &self.reactions {
            reactions.keys().try_for_each(|reaction| {
                ensure!(reaction.is_acceptable(), "{attack}: {reaction}");
                Ok(())
            })?;
        }
        Ok(())
    }
}

impl fmt::Display for Siege {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Attacks, and how they ended")?;
        for (attack, reactions) in &self.reactions {
            let counts: Vec<String> =
                reactions.iter().map(|(reaction, count)| format!("{count} × {reaction}")).collect();
            writeln!(f, "{attack:<31}{}", counts.join(", "))?;
        }
        write!(f, "\nFlood of forgeries\n{}\nHonest clients\n{}", self.flood, self.honest)
    }
}
