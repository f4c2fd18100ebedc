//! Opens an edited segment table that is too large for its root, and uses every part of it.
//! Any error will do. A panic, a hang or a huge allocation will not.
#![no_main]

use std::sync::LazyLock;

use bedplate::Result;
use bedplate::drives::{Access, DriveOptions, Drives, Tier};
use bedplate::io::{Io, SimulatedDisk};
use bedplate::pool::Pool;
use bedplate::sut::{Policy, Request, SegmentId, Sut, SutOptions};
use bedplate_fuzz::Image;

fn open(disk: &SimulatedDisk, access: Access) -> Result<Sut> {
    let hot_capacity_bytes = Some(16 << 20);
    let drives =
        DriveOptions { hot: vec!["/a".into()], access, hot_capacity_bytes, ..Default::default() };
    let options = SutOptions { segment_bytes: 16 << 10, ..Default::default() };
    let drives = Drives::open(Io::simulated(disk), &drives)?;
    Ok(Sut::open(drives, Pool::for_io(1 << 20)?, options)?.0)
}

/// Leaves every third of them free.
fn allocate(sut: &Sut, count: i64) -> Result<()> {
    let request = Request { tier: Tier::Hot, stream: 0, keep_free: 0, prefer_written: false };
    for number in 0..count {
        let segment = sut.allocate(request)?.segment;
        sut.adjust(&[(segment, number % 3 * 100)])?;
        sut.release(segment);
    }
    sut.checkpoint(b"record")
}

static IMAGE: LazyLock<Image> = LazyLock::new(|| {
    let disk = SimulatedDisk::new(1);
    allocate(&open(&disk, Access::Create).unwrap(), 200).unwrap();
    Image::new(disk, &["/a".into()])
});

libfuzzer_sys::fuzz_target!(|edits: &[u8]| {
    let Ok(sut) = open(&IMAGE.edited(edits), Access::ReadWrite) else { return };
    let _ =
        (sut.for_each_used(Tier::Hot, |_, _| ()), sut.stats(Tier::Hot), sut.available(Tier::Hot));
    let _ = sut.damaged_copies();
    let _ = sut.victims(Tier::Hot, 4, Policy::CostBenefit);
    let _ = [1, 190].map(|index| sut.adjust(&[(SegmentId(index), -100)]));
    let _ = (allocate(&sut, 4), sut.zero_ahead(2), sut.trim(Tier::Hot, 1), allocate(&sut, 80));
});
