use super::*;
use futures_util::FutureExt;
use pointgate_core::{Backend, Curve, Group, Validator};
use std::sync::mpsc;

fn one_thread() -> Arc<Workers> {
    let settings = WorkersSettings { name: "test", threads: 1, horizon: Duration::MAX / 2, priority: Priority::Normal };
    Workers::new(settings, &Metrics::new(Backend::Portable, 1, 1).unwrap()).unwrap()
}

/// Calls the library until it is interrupted.
fn endless(started: mpsc::Sender<()>) -> Result<()> {
    started.send(()).unwrap();
    loop {
        let _ = Validator::new(Curve::Bls12_381, Group::G1).validate(&[[0; 48]; 100])?;
    }
}

#[tokio::test]
async fn a_panic_fails_its_own_call_only() {
    let workers = one_thread();
    let caller = Caller::of("a", 0);
    let error = workers.call::<()>(&caller, || panic!("planted")).await.unwrap_err();
    assert_eq!(error.kind, ErrorKind::Internal);
    assert_eq!(workers.call(&caller, || Ok(7)).await.unwrap(), 7);
    assert_eq!(workers.panics.get(), 1);
}

#[tokio::test]
async fn work_whose_caller_has_gone_never_starts() {
    let workers = one_thread();
    let caller = Caller::of("a", 0);
    let (ran, record) = mpsc::channel();
    let (unblock, blocked) = mpsc::channel::<()>();
    let mut blocker = Box::pin(workers.call(&caller, move || Ok(blocked.recv())));
    assert!((&mut blocker).now_or_never().is_none());
    assert!(workers.call(&caller, move || Ok(ran.send(()))).now_or_never().is_none());
    drop(unblock);
    assert!(blocker.await.is_ok());
    assert!(record.recv().is_err(), "the abandoned call ran");
}

#[tokio::test]
async fn endless_work_gives_way_and_ends_with_its_caller() {
    let workers = one_thread();
    let hog = Caller::of("hog", 0);
    let (started, running) = mpsc::channel();
    let mut endless_call = Box::pin(workers.call(&hog, move || endless(started)));
    assert!((&mut endless_call).now_or_never().is_none());
    running.recv().unwrap();
    for other in [Caller::of("other", 1), Caller::of("hog", 1)] {
        assert_eq!(workers.call(&other, || Ok(7)).await.unwrap(), 7);
    }
    assert_eq!(running.try_recv(), Err(mpsc::TryRecvError::Empty), "the work did not survive its pauses");
    drop(endless_call);
    assert!(running.recv().is_err());
    assert_eq!(workers.panics.get(), 0);
}
