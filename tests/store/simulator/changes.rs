//! Single random changes, each made to a transaction and to its model.

use std::rc::Rc;

use bedplate::Result;
use bedplate::files::Files;
use bedplate::pspace::{Oid, PTxn};
use bedplate::store::Txn;
use fastrand::Rng;

use super::model::{Bytes, Name, SpaceModel, Written, compare_one};

fn some_object(rng: &mut Rng) -> Bytes {
    let len = match rng.u8(..40) {
        0 => rng.usize(8000..40_000),
        1 => [0, 8128, 8192, 8193, 16_256][rng.usize(..5)],
        2..12 => rng.usize(..4000),
        _ => rng.usize(..200),
    };
    Bytes::random(len, rng)
}

pub fn some_key(rng: &mut Rng) -> Name {
    vec![b'f', rng.u8(b'0'..b'4')]
}

pub fn change_object(txn: &mut Txn, model: &mut Written, rng: &mut Rng) -> Result<()> {
    let name = vec![b's', rng.u8(b'0'..b'2')];
    let id = txn.open_space(&name, true)?;
    let space = model.spaces.entry(name.clone()).or_insert(SpaceModel::new(id));
    assert_eq!(space.id, id);
    let seid = space.some_seid(rng);
    match rng.u32(..1000) {
        0..720 => {
            // A stale copy of the same length gets past every test but its checksum.
            let bytes = match space.objects.get(&seid).filter(|_| rng.bool()) {
                Some(old) => Bytes::random(old.get().len(), rng),
                None => some_object(rng),
            };
            if rng.u8(..6) == 0 {
                txn.put_to_fill(id, seid, bytes.get().len())?.copy_from_slice(bytes.get());
            } else {
                txn.put(id, seid, bytes.get())?;
            }
            space.objects.insert(seid, bytes);
        }
        720..850 => {
            txn.delete(id, seid)?;
            space.objects.remove(&seid);
        }
        850..920 => {
            let count = if rng.u8(..20) == 0 { rng.u32(1..1 << 20) } else { rng.u32(1..100) };
            assert_eq!(txn.allocate(id, count)?, space.frontier);
            space.frontier += count;
        }
        920..928 => {
            let range = seid..seid.saturating_add(rng.u32(..300));
            let deleted = space.objects.range(range.clone()).count();
            space.objects.retain(|seid, _| !range.contains(seid));
            assert_eq!(txn.delete_range(id, range.start, range.end)?, deleted as u64);
        }
        928..930 => {
            txn.drop_space(id)?;
            model.spaces.remove(&name);
        }
        _ => compare_one(txn.view(), space, rng)?,
    }
    Ok(())
}

/// Adds objects and overwrites none, so that the store fills up.
pub fn hoard(txn: &mut Txn, model: &mut Written, rng: &mut Rng) -> Result<()> {
    let id = txn.open_space(b"s0", true)?;
    let space = model.spaces.entry(b"s0".to_vec()).or_insert(SpaceModel::new(id));
    for _ in 0..8 {
        let (seid, bytes) = (txn.allocate(id, 1)?, Bytes::random(rng.usize(..12_000), rng));
        txn.put(id, seid, bytes.get())?;
        space.objects.insert(seid, bytes);
        space.frontier += 1;
    }
    Ok(())
}

pub fn change_key(files: &Files, txn: &mut Txn, model: &mut Written, rng: &mut Rng) -> Result<()> {
    let (key, other) = (some_key(rng), some_key(rng));
    match (rng.u8(..4), model.files.get(&key).cloned()) {
        (0, Some(bytes)) => {
            files.rename(txn, &key, &other)?;
            model.files.remove(&key);
            model.files.insert(other, bytes);
        }
        (1, Some(bytes)) => {
            files.link(txn, &key, &other)?;
            model.files.insert(other, bytes);
        }
        _ => assert_eq!(files.delete(txn, &key)?, model.files.remove(&key).is_some()),
    }
    Ok(())
}

pub fn change_pspace(txn: &mut PTxn<'_>, model: &mut SpaceModel, rng: &mut Rng) -> Result<()> {
    let seid = model.some_seid(rng);
    let oid = Oid::new(0, seid);
    match (rng.u8(..12), model.objects.get(&seid)) {
        (0..5, _) => {
            let bytes = some_object(rng);
            txn.put(oid, bytes.get())?;
            model.objects.insert(seid, bytes);
        }
        (5, _) => {
            txn.delete(oid)?;
            model.objects.remove(&seid);
        }
        (6, _) => {
            let count = rng.u32(1..20);
            assert_eq!(txn.allocate(count)?, Oid::new(0, model.frontier));
            model.frontier += count;
        }
        (7..10, Some(old)) => {
            let mut bytes = old.get().to_vec();
            let offset = rng.usize(..=bytes.len());
            let end = bytes.len().min(offset + rng.usize(..40));
            rng.fill(&mut bytes[offset..end]);
            txn.update(oid, offset, &bytes[offset..end])?;
            model.objects.insert(seid, Bytes::Known(Rc::from(bytes)));
        }
        (_, known) => assert!(txn.get(oid)? == known.map(Bytes::get), "{oid}"),
    }
    Ok(())
}
