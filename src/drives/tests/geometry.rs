//! Stripe arithmetic against a map made by dealing bytes out in turn.

use super::*;

/// For each 512 bytes in order, its drive and file offset. Nothing is divided or multiplied.
fn deal(unit_bytes: u64, drives: usize, start: usize, size: u64) -> Vec<(usize, u64)> {
    let mut lengths = vec![0; drives];
    let turns = (0..drives).cycle().skip(start);
    let sectors = turns.flat_map(|drive| (0..unit_bytes).step_by(512).map(move |_| drive));
    let place = |(drive, _)| {
        let length: &mut u64 = &mut lengths[drive];
        (drive, std::mem::replace(length, *length + 512))
    };
    sectors.zip((0..size).step_by(512)).map(place).collect()
}

#[test]
fn every_form_agrees_with_the_dealt_map() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..100 {
        let (unit, drives, rotation) = (rng.u64(1..4) * 4096, rng.usize(1..6), rng.usize(..20));
        let stripe = Stripe::new(unit, drives, rotation as u64).unwrap();
        let mut boundary =
            || rng.u64(..12) * 4096 + [0, 0, 1, 4095, rng.u64(..4096)][rng.usize(..5)];
        let (offset, bytes) = (boundary(), boundary());
        let map = deal(unit, drives, rotation, offset + bytes);
        let place = |at: u64| (map[at as usize / 512].0, map[at as usize / 512].1 + at % 512);
        let spread =
            |it: Extent| (it.file_offset..it.file_offset + it.bytes).map(move |at| (it.drive, at));

        assert!(
            stripe.pieces(offset, bytes).flat_map(spread).eq((offset..offset + bytes).map(place))
        );
        let extents: Vec<Extent> = stripe.extents(offset, bytes).collect();
        assert!(extents.iter().all(|extent| extent.bytes > 0));
        assert_eq!(extents.iter().map(|extent| extent.bytes).sum::<u64>(), bytes);
        for extent in extents {
            let expected = (offset..offset + bytes).map(place).filter(|it| it.0 == extent.drive);
            assert!(spread(extent).eq(expected));
        }
        let files = stripe.extents(0, bytes).count() as u64;
        assert_eq!(files, bytes.div_ceil(unit).min(drives as u64));
    }
}

#[test]
fn the_largest_sizes_add_up_and_bad_units_are_refused() {
    for unit in [4096, 3 << 30, u64::MAX - 4095] {
        let stripe = Stripe::new(unit, 7, u64::MAX).unwrap();
        assert_eq!(stripe.extents(0, u64::MAX).map(|extent| extent.bytes).sum::<u64>(), u64::MAX);
    }
    assert_fails(Stripe::new(0, 1, 0), ErrorKind::Invalid, "multiple of 4096");
    assert_fails(Stripe::new(6144, 1, 0), ErrorKind::Invalid, "multiple of 4096");
    assert_fails(Stripe::new(4096, 0, 0), ErrorKind::Invalid, "no drive");
}
