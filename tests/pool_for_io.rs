//! What a pool for I/O asks of the kernel. It forks, so it has a process to itself.
#![allow(unsafe_code, clippy::unwrap_used)]

use bedplate::ErrorKind;
use bedplate::pool::{Buffer, Pool};

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;

/// How many of the buffers start in a mapping that has this flag: see proc_pid_smaps(5).
fn count_flagged(buffers: &[Buffer], flag: &str) -> usize {
    let (mut range, mut count) = (0..0, 0);
    for line in std::fs::read_to_string("/proc/self/smaps").unwrap().lines() {
        let mut words = line.split(' ');
        let first = words.next().unwrap();
        if let Some((start, end)) = first.split_once('-') {
            let address = |digits| usize::from_str_radix(digits, 16).unwrap();
            range = address(start)..address(end);
        } else if first == "VmFlags:" && words.any(|word| word == flag) {
            count +=
                buffers.iter().filter(|buffer| range.contains(&buffer.as_ptr().addr())).count();
        }
    }
    count
}

#[test]
fn a_cache_stays_on_huge_pages_through_churn_and_a_small_pool_has_none() {
    let pool = Pool::for_io(64 << 20).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let mut held = vec![pool.get(MIB).unwrap(), pool.get(4096).unwrap()];
    assert_eq!(count_flagged(&held, "hg"), 0);
    held.extend((0..1000).map(|_| pool.get(random.usize(256 * KIB..=2 * MIB)).unwrap()));
    for _ in 0..20_000 {
        let evicted_bytes = held.swap_remove(random.usize(..held.len())).len();
        drop(pool.get(4096 << random.usize(..=11)));
        held.push(pool.get(evicted_bytes).unwrap());
    }
    assert_eq!(count_flagged(&held, "dc"), held.len());
    if std::path::Path::new("/sys/kernel/mm/transparent_hugepage").exists() {
        let huge_count = count_flagged(&held, "hg");
        assert!(huge_count >= held.len() * 9 / 10, "only {huge_count} are on huge pages");
    }
}

#[test]
fn a_forked_child_is_refused_and_can_open_its_own() {
    let pool = Pool::for_io(64 << 20).unwrap();
    let sizes = [4 * KIB, MIB, 17 * MIB];
    let held = sizes.map(|bytes| pool.get_zeroed(bytes).unwrap());
    drop(sizes.map(|bytes| pool.get(bytes)));
    // SAFETY: the child uses only pools and `malloc`, which both survive a fork, and then exits.
    let child = unsafe { libc::fork() };
    if child == 0 {
        let refused =
            |&bytes| pool.get(bytes).is_err_and(|error| error.kind() == ErrorKind::Failed);
        let all_refused = sizes.iter().all(refused);
        pool.trim();
        drop(pool);
        let own_works = Pool::for_io(1 << 20).and_then(|own| own.get_zeroed(MIB)).is_ok();
        // SAFETY: it skips the destructors of what was not inherited.
        unsafe { libc::_exit(i32::from(!(all_refused && own_works))) };
    }
    let mut status = -1;
    // SAFETY: `status` is writable.
    assert_eq!((unsafe { libc::waitpid(child, &mut status, 0) }, status), (child, 0));
    assert!(held.iter().all(|buffer| buffer[0] == 0));
}
