//! `pointgate releases`.

use clap::Args;
use pointgate_formats::hex;
use pointgate_proofs::snark::{Release, Zkvm};
use serde_json::{Value, json};

#[derive(Args)]
pub(super) struct Releases {
    /// Show only this zkVM: sp1 or risc0
    zkvm: Option<Zkvm>,

    /// Print a JSON list, with each release's constants and its key in hex
    #[arg(long)]
    json: bool,
}

impl Releases {
    pub(super) fn listing(self) -> String {
        let releases = Release::all().iter().filter(|release| self.zkvm.is_none_or(|zkvm| zkvm == release.zkvm));
        if self.json {
            return format!("{:#}\n", Value::from_iter(releases.map(in_json)));
        }
        let line = |[zkvm, name, versions, protocol, selector, status]: [&str; 6]| {
            format!("{zkvm:7}{name:9}{versions:13}{protocol:10}{selector:12}{status}\n")
        };
        let mut text = line(["zkVM", "Release", "Versions", "Protocol", "Selector", "Status"]);
        for Release { zkvm, name, versions, protocol, selector, withdrawn, .. } in releases {
            let status = withdrawn.map_or("accepted".into(), |cause| format!("withdrawn: {cause}"));
            text += &line([zkvm.name(), name, versions, protocol.name(), &hex::encode(selector), &status]);
        }
        text
    }
}

fn in_json(release: &Release) -> Value {
    let mut record = json!({
        "zkvm": release.zkvm.name(),
        "release": release.name,
        "versions": release.versions,
        "protocol": release.protocol.name(),
        "selector": hex::encode(release.selector),
        "withdrawn": release.withdrawn,
        "key": hex::encode(release.key_file),
    });
    let root_name = if release.zkvm == Zkvm::Sp1 { "vk_root" } else { "control_root" };
    for (name, constant) in [(root_name, release.root), ("bn254_control_id", release.control_id)] {
        constant.inspect(|constant| record[name] = hex::encode(constant).into());
    }
    record
}
