//! A server process of our own on loopback, and what Linux records about a process.

use crate::client::Target;
use anyhow::{Context, bail};
use std::{
    fs,
    net::{Ipv4Addr, TcpListener, TcpStream},
    path::Path,
    process::{Child, Command, Stdio},
    thread,
    time::Duration,
};

/// The unit of the times in `/proc`, fixed by the kernel's ABI.
const CLOCK_TICK: Duration = Duration::from_millis(10);

/// Killed when dropped.
pub struct Server {
    process: Child,
    pub target: Target,
}

impl Server {
    pub fn start(binary: &Path, settings: &[String]) -> anyhow::Result<Self> {
        let target = {
            let free_port = || TcpListener::bind((Ipv4Addr::LOCALHOST, 0));
            let http = free_port()?;
            let grpc = free_port()?;
            Target { http_addr: http.local_addr()?, grpc_addr: grpc.local_addr()? }
        };
        let process = Command::new(binary)
            .args(["serve", &format!("--http-addr={}", target.http_addr), &format!("--grpc-addr={}", target.grpc_addr)])
            .args(settings)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .with_context(|| format!("cannot run {binary:?}"))?;
        let mut server = Self { process, target };
        for _ in 0..200 {
            if let Some(status) = server.process.try_wait()? {
                bail!("{binary:?} serve {settings:?} ended with {status}");
            }
            if [target.http_addr, target.grpc_addr].iter().all(|address| TcpStream::connect(address).is_ok()) {
                return Ok(server);
            }
            thread::sleep(Duration::from_millis(50));
        }
        bail!("{binary:?} did not listen within 10 s")
    }

    pub fn cpu_time(&self) -> anyhow::Result<Duration> {
        cpu_time(self.process.id())
    }

    /// The most memory that has been resident at once.
    pub fn peak_mebibytes(&self) -> anyhow::Result<u64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process.id()))?;
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).context("the server has died")?;
        Ok(line.trim_end_matches("kB").trim().parse::<u64>()?.div_ceil(1024))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

/// User and system time, over all threads.
pub fn cpu_time(process: u32) -> anyhow::Result<Duration> {
    let stat = fs::read_to_string(format!("/proc/{process}/stat")).context("measuring needs Linux's /proc")?;
    // The command's name, in brackets, may hold spaces. `utime` and `stime` are the 12th and 13th fields after it.
    let (_, fields) = stat.rsplit_once(')').context("unexpected /proc format")?;
    let ticks: Result<u32, _> = fields.split_whitespace().skip(11).take(2).map(str::parse::<u32>).sum();
    Ok(CLOCK_TICK * ticks?)
}
