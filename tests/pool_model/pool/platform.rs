//! Shuttle's threads and locks, and a process that lasts for one schedule.
#![allow(unsafe_code)]

use std::any::Any;
use std::cell::{Cell, RefCell};

pub use shuttle::sync::MutexGuard as Guard;
pub use shuttle::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
pub use shuttle::thread::yield_now;

use super::registry::Registry;

// A schedule's threads all run on one real thread, so these are the modelled process's globals.
thread_local! {
    static LEAKED: RefCell<Vec<*mut dyn Any>> = RefCell::default();
    static REGISTRY: Cell<Option<&'static Registry>> = Cell::default();
}

shuttle::thread_local! {
    static WORD: Cell<usize> = Cell::default();
}

#[derive(Default)]
pub struct Lock<T>(shuttle::sync::Mutex<T>);

impl<T> Lock<T> {
    pub fn lock(&self) -> Guard<'_, T> {
        self.0.lock().unwrap()
    }
}

pub fn leak<T: 'static>(value: T) -> &'static T {
    let pointer = Box::into_raw(Box::new(value));
    LEAKED.with_borrow_mut(|leaked| leaked.push(pointer));
    // SAFETY: only `end_process` frees it, after every thread has ended.
    unsafe { &*pointer }
}

pub fn registry() -> &'static Registry {
    static KEY_DRAWN: std::sync::Once = std::sync::Once::new();
    KEY_DRAWN.call_once(super::stack::draw_idle_key);
    let registry = REGISTRY.get().unwrap_or_else(|| leak(Registry::default()));
    REGISTRY.set(Some(registry));
    registry
}

/// Frees what a real process keeps for ever. The caller is the last thread, and holds nothing.
pub fn end_process() {
    super::owner::exit();
    REGISTRY.set(None);
    // SAFETY: each came from `leak`, and nothing is left that could use it.
    LEAKED.take().into_iter().for_each(|pointer| drop(unsafe { Box::from_raw(pointer) }));
}

pub fn thread_word() -> usize {
    WORD.with(Cell::get)
}

pub fn set_thread_word(word: usize) {
    WORD.with(|cell| cell.set(word));
}

/// The scenarios' `spawn` reports each exit.
pub fn watch_for_thread_exit() -> bool {
    true
}

pub fn has_barrier() -> bool {
    true
}

/// Every step of the model is a full fence already.
pub fn barrier() -> bool {
    true
}
