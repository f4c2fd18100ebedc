use super::super::ladder::{Class, MAX_POOLED_BYTES};
use super::*;
use crate::ErrorKind;

#[test]
fn each_class_is_the_smallest_that_holds_its_sizes() {
    let mut below = 0;
    for class in Class::all() {
        assert_eq!(Class::holding(below + 1), class);
        assert_eq!(Class::holding(class.bytes()), class);
        for last in [below, class.bytes() - 1] {
            assert_eq!(Class::small_reaching(last), class.is_small().then_some(class));
        }
        assert_eq!(Class::within(class.bytes()), class);
        assert_eq!(Class::within(class.bytes() + 15), class);
        assert!(class.bytes() - below <= (below / 4).max(16));
        below = class.bytes();
    }
    assert_eq!(below, MAX_POOLED_BYTES);
}

#[test]
fn every_size_at_every_alignment_is_aligned_and_wastes_at_most_a_quarter() {
    for alignment in (4..=16).map(|shift| 1 << shift) {
        let pool = Audited::new(alignment, 64 * MIB);
        let edges = Class::all().flat_map(|class| [class.bytes(), class.bytes() + 1]);
        let buffers: Vec<_> = edges.chain([0, 1]).map(|bytes| pool.get(bytes).unwrap()).collect();
        for buffer in buffers {
            let aligned_bytes = buffer.len().max(1).next_multiple_of(alignment);
            assert_eq!((buffer.as_ptr().addr() | buffer.capacity()) % alignment, 0);
            assert!(
                (aligned_bytes..=aligned_bytes + aligned_bytes / 4).contains(&buffer.capacity())
            );
        }
    }
}

#[test]
fn sizes_past_the_ladder_work_and_are_never_kept() {
    let pool = Audited::new(4096, 1 << 40);
    for bytes in [MAX_POOLED_BYTES + 1, (1 << 31) + 1, (1 << 32) + 1] {
        let mut buffer = pool.get_zeroed(bytes).unwrap();
        assert_eq!((buffer[0], std::mem::replace(&mut buffer[bytes - 1], 1)), (0, 0));
        assert_eq!(pool.stats().held_bytes, buffer.capacity() as u64);
        drop(buffer);
        assert_eq!(pool.footprint_bytes(), 0);
    }
    assert_eq!(pool.get(usize::MAX).unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(pool.get((1 << 48) - 1).unwrap_err().kind(), ErrorKind::NoMemory);
}

#[test]
fn a_used_buffer_comes_back_zeroed() {
    let pool = Audited::new(16, 64 * MIB);
    for bytes in [24, 4096, MIB] {
        pool.get(bytes).unwrap().fill(7);
        assert!(*pool.get_zeroed(bytes).unwrap() == *vec![0; bytes]);
    }
}
