//! A queue's threads, for steps that block. They start as they are needed.

use std::sync::Arc;
use std::thread::JoinHandle;

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::Backlog;
use super::event::Event;
use super::task::Step;
use crate::Result;

const MAX_THREADS: usize = 32;

pub(super) struct Workers {
    shared: Arc<Shared>,
    threads: Vec<JoinHandle<()>>,
    /// Steps given and not yet reaped.
    outstanding: usize,
}

struct Shared {
    state: Mutex<State>,
    wake: Condvar,
    event: Arc<Event>,
}

#[derive(Default)]
struct State {
    waiting: Backlog<Step>,
    finished: Vec<(usize, Result<usize>)>,
    closing: bool,
}

impl Workers {
    pub fn new(event: Arc<Event>) -> Self {
        let shared = Arc::new(Shared { state: Mutex::default(), wake: Condvar::new(), event });
        Self { shared, threads: Vec::new(), outstanding: 0 }
    }

    pub fn is_idle(&self) -> bool {
        self.outstanding == 0
    }

    /// With no thread, the step waits for [`run_here`](Self::run_here).
    pub fn add(&mut self, slot: usize, step: Step, may_start_thread: bool) {
        self.outstanding += 1;
        let mut state = self.shared.state.lock();
        state.waiting.push_back(slot, step);
        let unfinished = self.outstanding - state.finished.len();
        drop(state);
        self.shared.wake.notify_one();
        if may_start_thread && self.threads.len() < unfinished.min(MAX_THREADS) {
            let shared = Arc::clone(&self.shared);
            let builder = std::thread::Builder::new().name("bpl-queue".into());
            self.threads.extend(builder.spawn(move || shared.work()));
        }
        if self.threads.is_empty() {
            self.shared.event.signal();
        }
    }

    /// Stands in for the threads if there are none. It takes the newest step first, so that a
    /// caller who counts on order finds out on the simulated disk.
    pub fn run_here(&mut self) {
        if self.threads.is_empty() {
            let mut state = self.shared.state.lock();
            while let Some((slot, step)) = state.waiting.pop_back() {
                state.finished.push((slot, step.finish_here()));
            }
        }
    }

    pub fn reap(&mut self, mut finish: impl FnMut(usize, Result<usize>)) {
        let finished = std::mem::take(&mut self.shared.state.lock().finished);
        self.outstanding -= finished.len();
        finished.into_iter().for_each(|(slot, result)| finish(slot, result));
    }

    /// Drops a task's steps that have not started, and returns how many.
    pub fn withdraw(&mut self, slot: usize) -> usize {
        let withdrawn = self.shared.state.lock().waiting.withdraw(slot);
        self.outstanding -= withdrawn.len();
        withdrawn.len()
    }
}

impl Shared {
    fn work(&self) {
        let mut state = self.state.lock();
        while !state.closing {
            let Some((slot, step)) = state.waiting.pop_front() else {
                self.wake.wait(&mut state);
                continue;
            };
            let result = MutexGuard::unlocked(&mut state, || step.finish_here());
            state.finished.push((slot, result));
            if state.finished.len() == 1 {
                MutexGuard::unlocked(&mut state, || self.event.signal());
            }
        }
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.shared.state.lock().closing = true;
        self.shared.wake.notify_all();
        self.threads.drain(..).for_each(|thread| _ = thread.join());
    }
}
