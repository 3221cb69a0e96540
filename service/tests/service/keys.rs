//! What a key costs its sender and nobody else, and what a reload does to the keys of `--keys`.

use crate::support::{Client, JSON, Reply, VALIDATE_G1, make_fifo, start};
use futures_util::future::join_all;
use pointgate_core::typed::Bn254;
use pointgate_proofs::snark::{Protocol, example::Setup};
use pointgate_service::Server;
use serde_json::{Value, json};
use std::{fs, path::PathBuf};
use tempfile::TempDir;
use tokio::io::AsyncWriteExt;

const GROTH16: &str = "/v1/verify/groth16";

fn setup(seed: u64) -> Setup<Bn254> {
    Setup::new(Protocol::Groth16, 0, seed)
}

fn with_key(key: Value) -> Value {
    json!({"key": key, "items": []})
}

/// It takes long enough to prepare for requests to meet.
fn with_large_key() -> Value {
    with_key(const_hex::encode(Setup::<Bn254>::new(Protocol::Groth16, 3000, 1).gnark_key()).into())
}

async fn send_from(address: &str, client: Client, request: &Value) -> Reply {
    client.send("POST", GROTH16, &[("content-type", JSON), ("x-forwarded-for", address)], request.to_string()).await
}

#[tokio::test]
async fn equal_keys_in_flight_are_prepared_once_and_as_a_large_job() {
    let (_server, client) = start(&["--threads=4"]).await;
    let request = with_large_key();
    join_all([(); 8].map(|()| client.post(GROTH16, &request))).await.iter().for_each(|reply| drop(reply.ok()));
    assert_eq!(client.metric("prepared_keys_total", "").await, 1.0);
    assert_eq!(client.metric("queue_seconds_count", "bulk").await, 1.0);
}

#[tokio::test]
async fn a_request_that_leaves_takes_no_key_from_those_that_wait() {
    let (_server, client) = start(&["--backend=portable"]).await;
    let request = with_large_key();
    let first = tokio::spawn({
        let request = request.clone();
        async move { client.post(GROTH16, &request).await }
    });
    client.await_metric("prepared_keys_total", "", |count| count == 1.0).await;
    let (second, ()) = tokio::join!(client.post(GROTH16, &request), async { first.abort() });
    second.ok();
    client.await_metric("inflight_bytes", "", |bytes| bytes == 0.0).await;
    client.await_metric("backlog_seconds", "", |seconds| seconds == 0.0).await;
}

#[tokio::test]
async fn a_key_is_not_read_without_room_to_prepare_it() {
    let (_server, client) = start(&["--max-inflight-bytes=8MiB"]).await;
    let mut padded = setup(1).snarkjs_key();
    padded["padding"] = vec![json!([]); 300_000].into();
    let problem = client.post(GROTH16, &with_key(padded)).await.problem(413);
    assert!(problem["detail"].as_str().unwrap().contains("--max-inflight-bytes"), "{problem}");
    assert_eq!(client.metric("prepared_keys_total", "").await, 0.0);
}

#[tokio::test]
async fn one_clients_keys_do_not_evict_anothers_nor_outgrow_the_cache() {
    const CACHE_BYTES: usize = (8 << 20) / 16;
    let (_server, client) = start(&["--max-inflight-bytes=8MiB", "--trusted-proxies=127.0.0.1"]).await;
    let junk_count = (CACHE_BYTES / setup(0).key().memory()) as u64 + 1;
    let send = async |address, seed| send_from(address, client, &with_key(setup(seed).snarkjs_key())).await.ok();
    send("192.0.2.1", 0).await;
    for seed in 1..=junk_count {
        send("192.0.2.2", seed).await;
    }
    send("192.0.2.1", 0).await;
    assert_eq!(client.metric("prepared_keys_total", "").await, (1 + junk_count) as f64);
    send("192.0.2.2", 1).await;
    assert_eq!(client.metric("prepared_keys_total", "").await, (2 + junk_count) as f64);
    let cached = client.metric("key_bytes", "").await as usize;
    assert!((CACHE_BYTES / 2..=CACHE_BYTES).contains(&cached), "{cached}");
}

/// A server whose directory has the keys `a` and `b`, of the seeds 1 and 2.
struct Keyed {
    server: Server,
    client: Client,
    directory: TempDir,
}

impl Keyed {
    async fn start(flags: &[&str]) -> Self {
        let directory = tempfile::tempdir().unwrap();
        for (name, seed) in [("a.vk", 1), ("b.vk", 2)] {
            fs::write(directory.path().join(name), setup(seed).gnark_key()).unwrap();
        }
        let (server, client) = start(&[flags, &[&format!("--keys={}", directory.path().display())]].concat()).await;
        Self { server, client, directory }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    async fn reload_fault(&self) -> String {
        format!("{:#}", self.server.reload().await.unwrap_err())
    }

    /// The seed, from 1 to 3, whose proof passes under this name. `None` if there is no such key.
    async fn seed_of(&self, name: &str) -> Option<u64> {
        let items = [1, 2, 3].map(|seed| json!({"proof": const_hex::encode(setup(seed).proof(0).gnark)}));
        let reply = self.client.post(GROTH16, &json!({"key_name": name, "items": items})).await;
        if reply.status != 200 {
            assert_eq!(reply.problem(400)["field"], "key_name");
            return None;
        }
        (1..=3).find(|seed| reply.named().iter().all(|(index, _)| index + 1 != *seed))
    }
}

#[tokio::test]
async fn keys_are_deleted_and_replaced_whatever_else_is_wrong() {
    let tokens = tempfile::NamedTempFile::new().unwrap();
    let keyed = Keyed::start(&[]).await;
    fs::remove_file(keyed.path("a.vk")).unwrap();
    fs::write(keyed.path("b.vk"), setup(3).gnark_key()).unwrap();
    fs::write(keyed.path("0-notes.txt"), "no key").unwrap();
    make_fifo(&keyed.path("0-pipe"));
    let fault = keyed.reload_fault().await;
    assert!(fault.contains("0-notes.txt") && fault.contains("not a regular file"), "{fault}");
    assert_eq!([keyed.seed_of("a").await, keyed.seed_of("b").await], [None, Some(3)]);

    fs::write(keyed.path("b.vk"), "").unwrap();
    keyed.reload_fault().await;
    assert_eq!(keyed.seed_of("b").await, None);

    fs::write(&tokens, "old").unwrap();
    let keyed = Keyed::start(&[&format!("--auth-token-file={}", tokens.path().display())]).await;
    fs::write(&tokens, "new\nnot a token").unwrap();
    fs::remove_dir_all(keyed.path("")).unwrap();
    let fault = keyed.reload_fault().await;
    assert!(fault.contains("line 2") && fault.contains("cannot read --keys"), "{fault}");
    for (credentials, status) in [("Bearer old", 401), ("Bearer new", 400)] {
        let headers = [("content-type", JSON), ("authorization", credentials)];
        keyed.client.send("POST", GROTH16, &headers, r#"{"key_name": "a", "items": []}"#).await.problem(status);
    }
}

#[tokio::test]
async fn a_reload_needs_no_room_among_the_requests() {
    const MIB: usize = 1 << 20;
    let keyed = Keyed::start(&["--max-inflight-bytes=4MiB"]).await;
    // A body that lacks its last byte, and takes about all that one client may have.
    let size = 4 * MIB / 16 * 15 - 16_384 - keyed.client.metric("key_bytes", "").await as usize;
    let mut hog = keyed.client.announce(VALIDATE_G1, size).await;
    hog.write_all(&vec![0; size - 1]).await.unwrap();
    keyed.client.await_metric("inflight_bytes", "", |bytes| bytes >= size as f64).await;
    for name in 0..8 {
        fs::write(keyed.path(&format!("new-{name}")), setup(1).gnark_key()).unwrap();
    }
    fs::remove_file(keyed.path("a.vk")).unwrap();
    fs::write(keyed.path("b.vk"), setup(3).gnark_key()).unwrap();
    keyed.server.reload().await.unwrap();
    drop(hog);
    keyed.client.await_metric("inflight_bytes", "", |bytes| bytes == 0.0).await;
    assert_eq!([keyed.seed_of("a").await, keyed.seed_of("b").await], [None, Some(3)]);
}

#[tokio::test]
async fn a_key_whose_options_file_has_vanished_is_withdrawn_until_it_is_unpinned() {
    let keyed = Keyed::start(&[]).await;
    let options = keyed.path("a.options.json");
    let with_other_hash = json!({"key_name": "a", "commitment_hash": "hash-to-field", "items": []});
    fs::write(&options, r#"{"commitment_hash": "sha256"}"#).unwrap();
    keyed.server.reload().await.unwrap();
    assert_eq!(keyed.client.post(GROTH16, &with_other_hash).await.problem(400)["field"], "commitment_hash");

    fs::remove_file(&options).unwrap();
    for _ in 0..2 {
        assert!(keyed.reload_fault().await.contains("a.options.json has vanished"));
        assert_eq!([keyed.seed_of("a").await, keyed.seed_of("b").await], [None, Some(2)]);
    }
    fs::create_dir(&options).unwrap();
    assert!(keyed.reload_fault().await.contains("not a regular file"));
    assert_eq!(keyed.seed_of("a").await, None);

    fs::remove_dir(&options).unwrap();
    fs::write(&options, "{}").unwrap();
    keyed.server.reload().await.unwrap();
    keyed.client.post(GROTH16, &with_other_hash).await.ok();
}
