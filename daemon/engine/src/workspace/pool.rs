//! Shares work among a workspace's workers.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;

use anyhow::Result;
use aprd_host::guard::Attempt;
use aprd_host::{join, lock};

use super::effects::Effects;
use super::worker::{SandboxContents, Worker};
use crate::deadline::Deadline;
use crate::jvm::Launch;

/// The first worker runs under the debugger. That makes every exception slow, so it does nothing else.
#[derive(Default)]
pub(crate) struct WorkerPool {
    workers: Vec<Mutex<Worker>>,
    effects: Arc<Effects>,
    needs_large_heap: Arc<AtomicBool>,
}

impl WorkerPool {
    /// Keeps each warm JVM whose launch is the same as before.
    pub(super) fn assign(&mut self, wanted: Vec<(Launch, SandboxContents)>) {
        self.effects = Arc::default();
        let mut warm = std::mem::take(&mut self.workers).into_iter();
        for (launch, contents) in wanted {
            let kept = warm.next().filter(|worker| lock(worker).launch == launch);
            let worker =
                kept.unwrap_or_else(|| Mutex::new(Worker::new(launch, Arc::clone(&self.needs_large_heap))));
            lock(&worker).assign(contents, Arc::clone(&self.effects));
            self.workers.push(worker);
        }
    }

    /// Starts the JVMs, and does not wait for them.
    pub(super) fn start(&self, debugged_too: bool) -> Result<()> {
        self.workers[usize::from(!debugged_too)..].iter().try_for_each(|worker| lock(worker).restore(None))
    }

    pub(super) fn update_all(&self, update: impl Fn(&mut Worker)) {
        for worker in &self.workers {
            update(&mut lock(worker));
        }
    }

    /// How many work side by side.
    pub fn size(&self) -> usize {
        self.workers.len() - 1
    }

    pub fn plain(&self) -> MutexGuard<'_, Worker> {
        lock(&self.workers[1])
    }

    /// The one for idle work. Cancelling that costs its JVM, so it is the one that is needed least.
    pub fn last(&self) -> MutexGuard<'_, Worker> {
        lock(&self.workers[self.size()])
    }

    pub fn debugged(&self) -> MutexGuard<'_, Worker> {
        lock(&self.workers[0])
    }

    /// The new effects for which patches were rejected although their tests passed.
    pub fn escapes(&self) -> Vec<Attempt> {
        self.effects.escapes()
    }

    /// Shares `items` among the plain workers, in order. Those left at the deadline give `None`.
    pub fn each<I: Sync, T: Send>(
        &self,
        items: &[I],
        deadline: Deadline,
        work: impl Fn(&mut Worker, &I) -> Result<T> + Sync,
    ) -> Result<Vec<Option<T>>> {
        let next = AtomicUsize::new(0);
        let serve = |worker: &Mutex<Worker>| -> Result<Vec<(usize, T)>> {
            let (mut worker, mut done) = (lock(worker), Vec::new());
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                if index >= items.len() || deadline.has_passed() {
                    return Ok(done);
                }
                done.push((index, work(&mut worker, &items[index])?));
            }
        };
        let mut results: Vec<Option<T>> = items.iter().map(|_| None).collect();
        thread::scope(|scope| {
            let needed = self.workers[1..].iter().take(items.len());
            let threads: Vec<_> = needed.map(|worker| scope.spawn(|| serve(worker))).collect();
            for thread in threads {
                for (index, result) in join(thread)? {
                    results[index] = Some(result);
                }
            }
            Ok(results)
        })
    }
}
