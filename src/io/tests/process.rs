//! Hostile processes: forks, signals, seccomp filters and low limits. Each test gets its own.

#![allow(unsafe_code)]

use std::io::{Read, Write};
use std::process::Command;

use rustix::process::{Resource, Rlimit, Uid, setrlimit};
use rustix::thread::set_thread_res_uid;

use super::*;

/// Runs `test` in a new process, where the calling test is the only one.
pub(crate) fn in_own_process(test: impl FnOnce()) {
    const MARKER: &str = "BEDPLATE_TEST_IS_ALONE";
    if std::env::var_os(MARKER).is_some() {
        return test();
    }
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", std::thread::current().name().unwrap(), "--test-threads=2"]);
    let output = command.env(MARKER, "1").env_remove("BEDPLATE_IO").output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && report.contains("1 passed"), "{report}");
}

pub(crate) fn set_limit(resource: Resource, limit: u64) {
    setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) }).unwrap();
}

/// Reads `file`, which holds `noise(1, 8)`, by a batch.
fn read_in_batch(io: &Io, file: &File) {
    let mut found = zeros(8);
    let mut batch = io.batch();
    for (index, block) in found.chunks_mut(BLOCK_BYTES).enumerate() {
        batch.read_vectored(file, index as u64 * BLOCK, [block], BLOCK_BYTES);
    }
    batch.run().unwrap();
    assert!(*found == *noise(1, 8));
}

fn read_in_queue(io: &Io, file: &File) {
    let (mut queue, bytes) = (io.queue(1).unwrap(), 8 * BLOCK_BYTES);
    let task = Task::with_buffer(zeros(8)).read(file, 0, std::iter::once(0..bytes), bytes);
    queue.submit(task, ()).unwrap();
    assert!(*queue.next_completion().unwrap().unwrap().buffer.unwrap() == *noise(1, 8));
}

/// Makes one system call fail with `EPERM` on this thread, as a container's filter would.
fn forbid(call: libc::c_long) {
    let step = |code: u32, jf, k| libc::sock_filter { code: code as u16, jt: 0, jf, k };
    let mut steps = [
        step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0),
        step(libc::BPF_JMP | libc::BPF_JEQ, 1, call as u32),
        step(libc::BPF_RET, 0, libc::SECCOMP_RET_ERRNO | libc::EPERM as u32),
        step(libc::BPF_RET, 0, libc::SECCOMP_RET_ALLOW),
    ];
    let program = libc::sock_fprog { len: 4, filter: steps.as_mut_ptr() };
    rustix::thread::set_no_new_privs(true).unwrap();
    let mode = libc::SECCOMP_MODE_FILTER as libc::c_ulong;
    // SAFETY: `program` and its steps outlive the call, which copies them.
    assert_eq!(unsafe { libc::prctl(libc::PR_SET_SECCOMP, mode, &raw const program) }, 0);
}

#[test]
fn everything_works_where_io_uring_is_forbidden() {
    in_own_process(|| {
        let early = Rig::system(BackendChoice::Auto);
        for (call, name) in [(libc::SYS_io_uring_enter, "f"), (libc::SYS_io_uring_setup, "g")] {
            forbid(call);
            read_in_batch(&early.io, &early.file(name, 1, 8));
            assert_eq!(failure(Io::system(BackendChoice::Uring)), ErrorKind::Io);
            let rig = Rig::system(BackendChoice::Auto);
            assert!(rig.io.blocking_reason().unwrap().contains("io_uring was refused"));
            let file = rig.file("f", 1, 8);
            read_in_batch(&rig.io, &file);
            read_in_queue(&rig.io, &file);
        }
    });
}

#[test]
fn many_threads_work_under_low_limits() {
    in_own_process(|| {
        set_limit(Resource::Memlock, 64 << 10);
        set_limit(Resource::Nofile, 64);
        let rig = Rig::system(BackendChoice::Auto);
        let (file, together) = (rig.file("f", 1, 8), std::sync::Barrier::new(200));
        std::thread::scope(|scope| {
            for _ in 0..200 {
                scope.spawn(|| {
                    together.wait();
                    (0..3).for_each(|_| read_in_batch(&rig.io, &file));
                });
            }
        });
        let still_free: Vec<File> = (0..32).map(|name| rig.file(&name.to_string(), 0, 0)).collect();
        drop(still_free);
    });
}

#[test]
fn batches_and_queues_work_where_no_thread_can_be_started() {
    in_own_process(|| {
        let rigs = [BackendChoice::Auto, BackendChoice::Blocking].map(Rig::system);
        let files = rigs.each_ref().map(|rig| rig.file("f", 1, 8));
        // The limit does not bind root, so root stands down until it is time to clean up.
        let (root, nobody) = (Uid::ROOT, Uid::from_raw(65_534));
        let _ = set_thread_res_uid(nobody, nobody, root);
        set_limit(Resource::Nproc, 0);
        assert!(std::thread::Builder::new().spawn(|| ()).is_err());
        for (rig, file) in rigs.iter().zip(&files) {
            let mut batch = rig.io.batch();
            rig.drives.iter().for_each(|drive| batch.sync_directory(drive));
            batch.sync(file);
            batch.run().unwrap();
            let mut queue = rig.io.queue(1).unwrap();
            queue.submit(Task::new().sync(file).call(|| Ok(7)), ()).unwrap();
            assert_eq!(queue.next_completion().unwrap().unwrap().result.unwrap(), 7);
        }
        let _ = set_thread_res_uid(root, root, root);
    });
}

#[test]
fn a_storm_of_signals_changes_nothing() {
    extern "C" fn ignore(_: libc::c_int) {}
    in_own_process(|| {
        // SAFETY: all zeros is a valid `sigaction`, without `SA_RESTART`; the handler does nothing.
        let target = unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            action.sa_sigaction = ignore as *const () as usize;
            libc::sigaction(libc::SIGUSR1, &action, std::ptr::null_mut());
            libc::pthread_self()
        };
        let (running, stopped) = std::sync::mpsc::channel::<()>();
        let storm = std::thread::spawn(move || {
            let pause = std::time::Duration::from_micros(20);
            while stopped.recv_timeout(pause) == Err(std::sync::mpsc::RecvTimeoutError::Timeout) {
                // SAFETY: the target thread joins this one before it ends.
                unsafe { libc::pthread_kill(target, libc::SIGUSR1) };
            }
        });
        for rig in Rig::all() {
            let file = rig.file("f", 1, 8);
            for _ in 0..100 {
                read_in_batch(&rig.io, &file);
                read_in_queue(&rig.io, &file);
            }
        }
        drop(running);
        storm.join().unwrap();
    });
}

#[test]
fn a_forked_child_is_refused_and_neither_holds_nor_releases_the_lock() {
    in_own_process(|| {
        let rig = Rig::system(BackendChoice::Auto);
        let (file, mut queue) = (rig.file("f", 1, 8), rig.io.queue(1).unwrap());
        queue.submit(Task::new().call(|| Ok(0)), ()).unwrap();
        queue.next_completion().unwrap();
        let [dropped, kept] = rig.drives.each_ref().map(|it| it.lock(LockMode::Exclusive).unwrap());
        let (mut parent_end, mut child_end) = std::os::unix::net::UnixStream::pair().unwrap();
        // SAFETY: the other threads are asleep holding no lock, and the child ends with `_exit`.
        let child = unsafe { libc::fork() };
        if child == 0 {
            let refused = file.sync().is_err() && queue.flush().is_err();
            drop((dropped, queue, parent_end));
            let _ = child_end.write(&[u8::from(refused)]).and_then(|_| child_end.read(&mut [0]));
            // SAFETY: it ends the child without running the parent's destructors.
            unsafe { libc::_exit(0) };
        }
        drop(child_end);
        let mut refused = [0];
        parent_end.read_exact(&mut refused).unwrap();
        assert_eq!(refused, [1]);
        assert_eq!(failure(rig.drives[0].lock(LockMode::Shared)), ErrorKind::Busy);
        let descriptors = std::fs::read_dir(format!("/proc/{child}/fdinfo")).unwrap();
        let mut details =
            descriptors.map(|it| std::fs::read_to_string(it.unwrap().path()).unwrap());
        assert!(!details.any(|detail| detail.contains("FLOCK")));
        drop(kept);
        rig.drives[1].lock(LockMode::Exclusive).unwrap();
        read_in_batch(&rig.io, &file);
    });
}
