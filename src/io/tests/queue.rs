//! The queue, on every back end.

use std::iter::once;
use std::sync::mpsc;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::*;

fn read_block(file: &File, index: usize) -> Task {
    Task::with_buffer(zeros(1)).read(file, index as u64 * BLOCK, once(0..BLOCK_BYTES), BLOCK_BYTES)
}

#[track_caller]
fn assert_read(completion: Completion<usize>, data: &[u8]) {
    assert_eq!(completion.result.unwrap(), BLOCK_BYTES);
    assert!(*completion.buffer.unwrap() == *block_of(data, completion.tag));
}

fn becomes_readable<T>(queue: &mut Queue<T>, within_seconds: i64) -> bool {
    let mut polled = [PollFd::from_borrowed_fd(queue.event_descriptor().unwrap(), PollFlags::IN)];
    let timeout = Timespec { tv_sec: within_seconds, tv_nsec: 0 };
    rustix::io::retry_on_intr(|| poll(&mut polled, Some(&timeout))).unwrap() == 1
}

#[test]
fn each_task_completes_once_with_its_own_result_within_the_depth() {
    for rig in Rig::all() {
        let (file, data) = (rig.file("f", 1, 200), noise(1, 200));
        let mut queue = rig.io.queue(16).unwrap();
        let (mut indices, mut completions) = (0..201, Vec::new());
        while completions.len() < 201 {
            for index in indices.by_ref().take(16 - queue.len()) {
                queue.submit(read_block(&file, index), index).unwrap();
            }
            if !indices.is_empty() {
                assert_eq!(failure(queue.submit(Task::new(), 0)), ErrorKind::Busy);
            }
            queue.collect(&mut completions, 1, 5, None).unwrap();
        }
        assert!(queue.next_completion().unwrap().is_none());
        completions.sort_by_key(|completion| completion.tag);
        assert!(completions.iter().map(|completion| completion.tag).eq(0..201));
        assert_eq!(failure(completions.pop().unwrap().result), ErrorKind::Corrupt);
        completions.into_iter().for_each(|completion| assert_read(completion, &data));
    }
}

#[test]
fn a_task_with_more_steps_than_the_ring_holds_completes_as_one() {
    for rig in Rig::all() {
        let file = rig.file("f", 0, 0);
        let mut queue = rig.io.queue(1).unwrap();
        let task = (0..300).fold(Task::with_buffer(noise(2, 300)), |task, index| {
            let start = index * BLOCK_BYTES;
            task.write(&file, start as u64, once(start..start + BLOCK_BYTES))
        });
        queue.submit(task.call(|| Ok(1)), ()).unwrap();
        assert_eq!(
            queue.next_completion().unwrap().unwrap().result.unwrap(),
            300 * BLOCK_BYTES + 1
        );
        assert!(file.needs_sync());
        queue.submit(Task::new().sync(&file), ()).unwrap();
        queue.next_completion().unwrap().unwrap().result.unwrap();
        assert!(!file.needs_sync() && contents(&file) == *noise(2, 300));
    }
}

#[test]
fn parts_must_be_disjoint_and_inside_the_buffer() {
    for rig in Rig::all() {
        let (file, mut queue) = (rig.file("f", 3, 4), rig.io.queue(1).unwrap());
        for parts in [[0..8192, 4096..8192], [0..4096, 8192..12288], [0..usize::MAX, 0..usize::MAX]]
        {
            queue.submit(Task::with_buffer(zeros(2)).read(&file, 0, parts, 1), ()).unwrap();
            let completion = queue.next_completion().unwrap().unwrap();
            assert_eq!(failure(completion.result), ErrorKind::Invalid);
            assert!(*completion.buffer.unwrap() == *zeros(2));
        }
    }
}

#[test]
fn the_submitter_may_exit_before_another_thread_collects() {
    for rig in Rig::all() {
        let (file, data) = (rig.file("f", 4, 64), noise(4, 64));
        let mut queue = rig.io.queue(64).unwrap();
        for _ in 0..10 {
            let submit = || {
                for index in 0..64 {
                    let task = read_block(&file, index);
                    // Syncs go to the kernel's workers, which end with their thread.
                    queue
                        .submit(if index % 8 == 0 { task.sync(&file) } else { task }, index)
                        .unwrap();
                }
                queue.flush().unwrap();
            };
            std::thread::scope(|scope| scope.spawn(submit).join().unwrap());
            let mut completions = Vec::new();
            queue.collect(&mut completions, 64, 64, None).unwrap();
            assert_eq!(completions.len(), 64);
            completions.into_iter().for_each(|completion| assert_read(completion, &data));
        }
    }
}

#[test]
fn the_eventfd_alone_drives_a_loop_that_never_waits_in_the_queue() {
    for rig in Rig::all() {
        let (file, data) = (rig.file("f", 5, 40), noise(5, 40));
        let mut queue = rig.io.queue(64).unwrap();
        assert!(!becomes_readable(&mut queue, 0));
        (0..40).for_each(|index| _ = queue.submit(read_block(&file, index), index).unwrap());
        queue.flush().unwrap();
        let mut completions = Vec::new();
        while completions.len() < 40 {
            assert!(becomes_readable(&mut queue, 30), "{:?}", rig.io);
            queue.collect(&mut completions, 0, 3, None).unwrap();
        }
        completions.into_iter().for_each(|completion| assert_read(completion, &data));
    }
}

#[test]
fn a_blocked_call_holds_up_neither_reads_nor_a_timeout() {
    for rig in [BackendChoice::Auto, BackendChoice::Blocking].map(Rig::system) {
        let (file, mut queue) = (rig.file("f", 6, 1), rig.io.queue(2).unwrap());
        let (release, blocked) = mpsc::channel();
        queue.submit(Task::new().call(move || Ok(blocked.recv().unwrap())), 9).unwrap();
        queue.submit(read_block(&file, 0), 0).unwrap();
        assert_read(queue.next_completion().unwrap().unwrap(), &noise(6, 1));
        let mut completions = Vec::new();
        queue.collect(&mut completions, 1, 1, Some(Duration::from_millis(5))).unwrap();
        assert!(completions.is_empty());
        release.send(42).unwrap();
        assert_eq!(queue.next_completion().unwrap().unwrap().result.unwrap(), 42);
    }
}

#[test]
fn a_cancelled_write_either_happens_or_says_that_it_did_not() {
    for rig in Rig::all() {
        let (file, mut queue) = (rig.file("f", 7, 1), rig.io.queue(1).unwrap());
        let write = Task::with_buffer(noise(8, 1)).write(&file, 0, once(0..BLOCK_BYTES));
        let ticket = queue.submit(write, 0).unwrap();
        let stopped = queue.cancel(ticket);
        assert!(stopped || rig.io.kind() == BackendKind::Blocking);
        let completion = queue.next_completion().unwrap().unwrap();
        assert_eq!((completion.cancelled, completion.result.is_err()), (stopped, stopped));
        assert!(contents(&file) == *noise(if stopped { 7 } else { 8 }, 1));

        queue.submit(read_block(&file, 0), 0).unwrap();
        assert!(!queue.cancel(ticket), "an old ticket reached the task that took its place");
    }
}

#[test]
#[allow(unsafe_code)]
fn nothing_touches_memory_after_the_queue_is_dropped() {
    for rig in Rig::all() {
        let (file, mut memory) = (rig.file("f", 9, 1024), zeros(1024));
        let mut queue = rig.io.queue(64).unwrap();
        for (index, part) in memory.chunks_mut(256 * BLOCK_BYTES).enumerate() {
            let (offset, bytes) = ((index * part.len()) as u64, part.len());
            // SAFETY: `memory` is not used again until the queue has been dropped.
            let task = unsafe {
                Task::new().read_into(&file, offset, [(part.as_mut_ptr(), bytes)], bytes)
            };
            queue.submit(task, ()).unwrap();
        }
        queue.flush().unwrap();
        drop(queue);
        // A ring has started everything, so it must have finished everything.
        let has_arrived = |part: &[u8]| !part.ends_with(&[0; 8]);
        let all_arrived = memory.rchunks(memory.len() / 4).all(has_arrived);
        assert!(all_arrived || rig.io.kind() != BackendKind::Uring);
        memory.fill(0);
        assert!(contents(&file) == *noise(9, 1024) && *memory == *zeros(1024));
    }
}
