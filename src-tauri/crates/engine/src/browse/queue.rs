//! Long work, done one job at a time in the order that it was asked for.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

use anyhow::Result;
use indexmap::IndexMap;
use serde::Serialize;
use tokio::runtime::Handle;
use ts_rs::TS;

use super::background;
use super::session::lock;
use crate::outside::UserSettings;
use crate::{Cancelled, Job, Progress, Status};

#[derive(Debug, Clone, Serialize, TS)]
pub struct QueuedJob {
    pub id: u32,
    pub title: String,
    /// Absent while the job waits for its turn.
    pub status: Option<Status>,
}

struct Place {
    job: QueuedJob,
    progress: Progress,
    /// Dropped to call off the wait for a turn.
    waiting: Option<tokio::sync::oneshot::Sender<()>>,
}

#[derive(Default)]
pub struct Queue {
    places: Mutex<IndexMap<u32, Place>>,
    next_id: AtomicU32,
    /// Granted in the order that it is asked for.
    turn: tokio::sync::Mutex<()>,
}

impl Queue {
    /// Blocks until the work has had its turn and is done. Needs a tokio runtime.
    pub fn run<T: Send + 'static>(
        &self,
        title: impl Into<String>,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let id = self.next_id.fetch_add(1, Relaxed);
        let progress = Progress::default();
        let (waiting, called_off) = tokio::sync::oneshot::channel();
        let job = QueuedJob { id, title: title.into(), status: None };
        self.places().insert(id, Place { job, progress: progress.clone(), waiting: Some(waiting) });
        let work = move |progress: &Progress| {
            background::threads(UserSettings::load()?.window_threads)?.install(|| work(progress))
        };
        let report = |status| self.places()[&id].job.status = Some(status);
        let ended = Handle::current().block_on(async {
            let _turn = tokio::select! {
                turn = self.turn.lock() => turn,
                _ = called_off => return Err(Cancelled.into()),
            };
            report(Status::default());
            Job::start(progress.clone(), work).watch(report).await
        });
        self.places().shift_remove(&id);
        // Whatever the work made of being stopped, the user is only told that it was.
        ended.map_err(|error| progress.check().err().map_or(error, Into::into))
    }

    pub fn jobs(&self) -> Vec<QueuedJob> {
        self.places().values().map(|place| place.job.clone()).collect()
    }

    /// A job that has already ended is left alone.
    pub fn cancel(&self, id: u32) {
        if let Some(place) = self.places().get_mut(&id) {
            place.progress.cancel();
            place.waiting.take();
        }
    }

    fn places(&self) -> MutexGuard<'_, IndexMap<u32, Place>> {
        lock(&self.places)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, mpsc};

    use tokio::task::{spawn_blocking, yield_now};

    use super::*;

    #[tokio::test(flavor = "multi_thread")]
    async fn a_waiting_job_is_cancelled_without_a_turn() {
        let queue = Arc::new(Queue::default());
        let (started, has_started) = mpsc::channel();
        let (release, released) = mpsc::channel();
        let shared = Arc::clone(&queue);
        let first = spawn_blocking(move || {
            shared.run("first", move |_| {
                started.send(())?;
                Ok(released.recv()?)
            })
        });
        has_started.recv().unwrap();
        let shared = Arc::clone(&queue);
        let second = spawn_blocking(move || shared.run("second", |_| Ok(2)));
        while queue.jobs().len() < 2 {
            yield_now().await;
        }
        assert!(queue.jobs()[1].status.is_none());

        queue.cancel(queue.jobs()[1].id);
        assert!(second.await.unwrap().unwrap_err().is::<Cancelled>());
        release.send(1).unwrap();
        assert_eq!(first.await.unwrap().unwrap(), 1);
        assert!(queue.jobs().is_empty());
    }
}
