//! What the window has open, and what is kept in memory to answer it quickly.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU32;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use anyhow::{Context, Result};
use serde::Serialize;
use ts_rs::TS;

use super::cache::Cache;
use super::open_project::OpenProject;
use super::open_run::OpenRun;
use super::queue::{Queue, QueuedJob};
use crate::Progress;

/// What the window was started on.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Opening {
    Example,
    /// A project to open, or else data to import.
    Files(Vec<PathBuf>),
}

#[derive(Default)]
pub struct Session {
    opening: Mutex<Option<Opening>>,
    path: Mutex<Option<PathBuf>>,
    /// By the time of the file's last change, which the command line may have made.
    open: Cache<(PathBuf, SystemTime), OpenProject>,
    pub(super) queue: Queue,
    /// How often the window has asked to read ahead.
    pub(super) readings: AtomicU32,
}

impl Session {
    pub fn new(opening: Opening) -> Self {
        Self { opening: Mutex::new(Some(opening)), ..Self::default() }
    }

    /// Answers a request of the contract, in JSON. Requests do not wait for one another.
    pub async fn ask(self: Arc<Self>, name: String, request: serde_json::Value) -> Result<String> {
        let answer = tokio::task::spawn_blocking(move || self.answer(&name, request));
        answer.await.context("an internal error stopped the request")?
    }

    pub(super) fn take_opening(&self) -> Result<Option<Opening>> {
        Ok(lock(&self.opening).take())
    }

    pub(super) fn jobs(&self) -> Result<Vec<QueuedJob>> {
        Ok(self.queue.jobs())
    }

    pub(super) fn cancel(&self, job: u32) -> Result<()> {
        self.queue.cancel(job);
        Ok(())
    }

    pub(super) fn set_path(&self, path: Option<PathBuf>) {
        *lock(&self.path) = path;
    }

    pub(super) fn path(&self) -> Result<PathBuf> {
        lock(&self.path).clone().context("no project is open")
    }

    /// Queues work on the project that is open now, whichever is open when its turn comes.
    pub(super) fn on_project<T: Send + 'static>(
        &self,
        title: impl Into<String>,
        work: impl FnOnce(&Path, &Progress) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let path = self.path()?;
        self.queue.run(title, move |progress| work(&path, progress))
    }

    pub(super) fn open(&self) -> Result<Arc<OpenProject>> {
        let path = self.path()?;
        let changed = path.metadata().and_then(|file| file.modified());
        let changed = changed.with_context(|| format!("cannot read {}", path.display()))?;
        self.open.get((path.clone(), changed), || Ok(OpenProject::new(path)))
    }

    pub(super) fn open_run(&self, name: &str) -> Result<Arc<OpenRun>> {
        self.open()?.run(name)
    }
}

/// Nothing here is left half changed by a panic, so a poisoned lock is as good as any.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
