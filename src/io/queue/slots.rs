//! The tasks that a queue holds, from submission until they are collected.

use std::collections::VecDeque;

use super::{Completion, Ticket};
use crate::error::error;
use crate::pool::Buffer;
use crate::{Error, Result};

struct Running<T> {
    serial: u64,
    unfinished_steps: usize,
    completion: Completion<T>,
}

pub(super) struct Slots<T> {
    running: Vec<Option<Running<T>>>,
    vacant: Vec<usize>,
    last_serial: u64,
    pub completed: VecDeque<Completion<T>>,
}

impl<T> Slots<T> {
    pub fn new() -> Self {
        Self { running: Vec::new(), vacant: Vec::new(), last_serial: 0, completed: VecDeque::new() }
    }

    pub fn len(&self) -> usize {
        self.running.len() - self.vacant.len() + self.completed.len()
    }

    /// Holds a task until [`finish_step`](Self::finish_step) has been called `steps` times.
    pub fn start(&mut self, tag: T, buffer: Option<Buffer>, steps: usize) -> Ticket {
        let slot = self.vacant.pop().unwrap_or_else(|| {
            self.running.push(None);
            self.running.len() - 1
        });
        self.last_serial += 1;
        let completion = Completion { tag, buffer, result: Ok(0), cancelled: false };
        let serial = self.last_serial;
        self.running[slot] = Some(Running { serial, unfinished_steps: steps, completion });
        Ticket { slot, serial }
    }

    pub fn is_running(&self, ticket: Ticket) -> bool {
        matches!(self.running.get(ticket.slot), Some(Some(task)) if task.serial == ticket.serial)
    }

    pub fn finish_step(&mut self, slot: usize, result: Result<usize>) {
        let Some(task) = &mut self.running[slot] else { return };
        if let Ok(total) = task.completion.result {
            task.completion.result = result.map(|bytes| total.saturating_add(bytes));
        }
        task.unfinished_steps -= 1;
        if task.unfinished_steps == 0 {
            self.completed.extend(self.running[slot].take().map(|task| task.completion));
            self.vacant.push(slot);
        }
    }

    pub fn cancel_step(&mut self, slot: usize) {
        if let Some(task) = &mut self.running[slot] {
            task.completion.cancelled = true;
        }
        self.finish_step(slot, Err(cancelled()));
    }
}

/// How a request ends that was stopped before it started.
pub fn cancelled() -> Error {
    error!(Cancelled, "the request was cancelled")
}
