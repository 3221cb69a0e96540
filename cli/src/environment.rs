//! Refuses a `POINTGATE_` variable that means nothing: a misspelt one could leave the server open.

use anyhow::{Result, ensure};
use clap::Command;
use std::env;

const PREFIX: &str = "POINTGATE_";
/// For the Compose file and the tests, so a shell may well export them.
const OF_OTHER_TOOLS: [&str; 3] = ["POINTGATE_IMAGE", "POINTGATE_PUBLIC_DATA", "POINTGATE_SAMPLES"];

pub(super) fn refuse_unknown_variables(command: &Command) -> Result<()> {
    let names = env::vars_os().map(|(name, _)| name.to_string_lossy().into_owned());
    let names: Vec<_> = names.filter(|name| name.starts_with(PREFIX)).collect();
    let services: Vec<_> = names.iter().filter_map(|name| name.strip_suffix("_SERVICE_HOST")).collect();
    let is_known = |name: &str| {
        command.get_arguments().any(|setting| setting.get_env().is_some_and(|variable| variable == name))
            || OF_OTHER_TOOLS.contains(&name)
            || services.iter().any(|service| is_service_link(name, service))
    };
    let unknown: Vec<_> = names.iter().filter(|name| !is_known(name)).map(|name| format!("{name:?}")).collect();
    ensure!(
        unknown.is_empty(),
        "no setting is called {}; unset it, or see `pointgate serve --help` for the variables",
        unknown.join(" or ")
    );
    Ok(())
}

/// Whether Kubernetes sets this variable for the service, which may be called `pointgate` or `pointgate-internal`.
fn is_service_link(name: &str, service: &str) -> bool {
    name.strip_prefix(service).is_some_and(|rest| {
        matches!(rest, "_SERVICE_HOST" | "_SERVICE_PORT" | "_PORT")
            || rest.starts_with("_SERVICE_PORT_")
            || rest.strip_prefix("_PORT_").is_some_and(|port| port.starts_with(|digit: char| digit.is_ascii_digit()))
    })
}
