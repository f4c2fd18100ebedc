//! Growth, the capacity, and giving space back.

use super::*;

const SEGMENT: u64 = SEGMENT_BYTES as u64;

fn assert_ledger_is_exact(setup: &Setup, disk: &SimulatedDisk, sut: &Sut) {
    assert_eq!(sut.drives().ledger().used(Tier::Hot), setup.occupied_bytes(disk, Tier::Hot));
}

#[test]
fn available_is_what_fits_and_a_full_tier_still_checkpoints() {
    for (drives, segments) in [(1, 9), (3, 171), (2, 178), (2, 700)] {
        let (mut setup, disk) = (Setup::new(drives, 0), SimulatedDisk::new(1));
        let capacity_bytes = segments * SEGMENT + drives as u64 * crate::drives::DRIVE_BYTES;
        setup.drives.hot_capacity_bytes = Some(capacity_bytes);
        let (sut, _) = setup.open(&disk).unwrap();
        let promised = sut.available(Tier::Hot);
        let careful = Request { keep_free: 2, ..request(Tier::Hot) };
        let mut taken: Vec<_> = std::iter::from_fn(|| sut.allocate(careful).ok()).collect();
        assert_eq!(sut.available(Tier::Hot), 2);
        taken.extend(std::iter::from_fn(|| sut.allocate(request(Tier::Hot)).ok()));
        assert!(taken.len() as u64 >= promised && promised * 10 >= segments * 7);
        assert_eq!(sut.allocate(careful).unwrap_err().kind(), ErrorKind::NoSpace);
        assert!(setup.occupied_bytes(&disk, Tier::Hot) <= capacity_bytes);
        assert_ledger_is_exact(&setup, &disk, &sut);

        disk.set_size_limit(Some(disk.total_allocated_bytes()));
        sut.adjust(&taken.iter().map(|new| (new.segment, 1)).collect::<Vec<_>>()).unwrap();
        sut.checkpoint(&[1; MAX_ROOT_RECORD_BYTES]).unwrap();
        drop(sut);
        let (sut, _) = setup.open(&disk).unwrap();
        sut.adjust(&[(taken[0].segment, -1)]).unwrap();
        assert_eq!(sut.allocate(request(Tier::Hot)).unwrap_err().kind(), ErrorKind::NoSpace);
        sut.checkpoint(b"").unwrap();
        assert_eq!(sut.allocate(request(Tier::Hot)).unwrap().segment, taken[0].segment);
    }
}

#[test]
fn a_full_file_system_is_used_to_its_last_segment() {
    let (setup, disk) = (Setup::new(1, 0), SimulatedDisk::new(1));
    let (sut, _) = setup.open(&disk).unwrap();
    disk.set_size_limit(Some(disk.total_allocated_bytes() + 101 * SEGMENT));
    assert_eq!(std::iter::from_fn(|| sut.allocate(request(Tier::Hot)).ok()).count(), 101);
    assert_ledger_is_exact(&setup, &disk, &sut);
    disk.set_size_limit(None);
    sut.allocate(request(Tier::Hot)).unwrap();
}

#[test]
fn trimming_gives_space_back_with_or_without_holes() {
    for (has_holes, left) in [(true, 4), (false, 51)] {
        let (setup, disk) = (Setup::new(2, 0), SimulatedDisk::new(1));
        if !has_holes {
            disk.refuse_hole_punching();
        }
        let (sut, _) = setup.open(&disk).unwrap();
        (0..100).for_each(|_| sut.release(sut.allocate(request(Tier::Hot)).unwrap().segment));
        sut.adjust(&[(SegmentId(50), 1)]).unwrap();
        sut.checkpoint(b"").unwrap();
        sut.trim(Tier::Hot, 3).unwrap();
        assert_eq!(sut.stats(Tier::Hot).backed_bytes, left * SEGMENT);
        assert_ledger_is_exact(&setup, &disk, &sut);
    }
}

#[test]
fn a_crash_after_trimming_and_growing_neither_leaks_nor_overcommits() {
    let (setup, disk) = (Setup::new(2, 0), SimulatedDisk::new(1));
    let (sut, _) = setup.open(&disk).unwrap();
    let first: Vec<_> =
        (0..400).map(|_| sut.allocate(request(Tier::Hot)).unwrap().segment).collect();
    sut.adjust(&[(first[399], 1)]).unwrap();
    first[..100].iter().for_each(|&segment| sut.release(segment));
    sut.checkpoint(b"").unwrap();
    sut.trim(Tier::Hot, 0).unwrap();
    first[100..].iter().for_each(|&segment| sut.release(segment));
    sut.checkpoint(b"").unwrap();
    sut.trim(Tier::Hot, 250).unwrap();
    sut.ensure_free(Tier::Hot, 260).unwrap();

    let disk = disk.snapshot();
    let before = disk.total_allocated_bytes();
    let (sut, _) = setup.open(&disk).unwrap();
    assert_eq!(disk.total_allocated_bytes(), before);
    sut.ensure_free(Tier::Hot, 1).unwrap();
    assert_ledger_is_exact(&setup, &disk, &sut);
    sut.trim(Tier::Hot, 0).unwrap();
    assert_eq!(sut.stats(Tier::Hot).backed_bytes, SEGMENT);
    assert_ledger_is_exact(&setup, &disk, &sut);
}

#[test]
fn allocations_rotate_over_drives_and_take_zeroed_segments_on_request() {
    let (setup, disk) = (Setup::new(3, 0), SimulatedDisk::new(1));
    let (sut, _) = setup.open(&disk).unwrap();
    sut.zero_ahead(6).unwrap();
    for i in 0..90 {
        let prefer_written = i >= 3;
        let new = sut.allocate(Request { prefer_written, ..request(Tier::Hot) }).unwrap();
        assert_eq!(new.written, (3..9).contains(&i));
        let place = sut.describe(Address::new(new.segment, 5));
        assert!(place.ends_with(&format!(" of /hot{}/segments.0", i % 3)), "{i}: {place}");
    }
}
