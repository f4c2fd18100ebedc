//! A scheduler that runs each thread for a burst of random length.
//!
//! The pool's races need one thread to stall inside a few steps while another takes hundreds, which
//! a fresh choice at every step all but never gives.

use fastrand::Rng;
use shuttle::scheduler::{Schedule, Scheduler, Task, TaskId};

pub struct Bursts {
    /// Counts down, and seeds each schedule.
    schedules_left: u64,
    steps_left: usize,
    random: Rng,
}

impl Bursts {
    pub fn new(schedule_count: u64) -> Self {
        Self { schedules_left: schedule_count, steps_left: 0, random: Rng::with_seed(0) }
    }
}

impl Scheduler for Bursts {
    fn new_execution(&mut self) -> Option<Schedule> {
        self.schedules_left = self.schedules_left.checked_sub(1)?;
        (self.random, self.steps_left) = (Rng::with_seed(self.schedules_left), 0);
        Some(Schedule::new(self.schedules_left))
    }

    fn next_task(
        &mut self,
        runnable: &[&Task],
        current: Option<TaskId>,
        _: bool,
    ) -> Option<TaskId> {
        if self.steps_left > 0 && runnable.iter().any(|task| Some(task.id()) == current) {
            self.steps_left -= 1;
            return current;
        }
        let longest = 1 << self.random.u32(..10);
        self.steps_left = self.random.usize(..longest);
        self.random.choice(runnable).map(|task| task.id())
    }

    fn next_u64(&mut self) -> u64 {
        self.random.u64(..)
    }
}
