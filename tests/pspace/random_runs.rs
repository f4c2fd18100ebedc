//! Seeded runs. After a crash, or in a view, everything must be exactly as some commit left it,
//! frontiers included. So nothing refers to what was lost, and no Seid in use is handed out again.

use std::rc::Rc;
use std::sync::{Arc, Mutex};

use bedplate::ErrorKind::{Invalid, NoSpace, NotFound};
use bedplate::Result;
use bedplate::io::SimulatedDisk;
use bedplate::pspace::{Oid, PSpace, PSpaceOptions, PTxn, SpaceInfo};
use bedplate::store::{Durability, StoreOptions};
use fastrand::Rng;
use uuid::Uuid;

use crate::fixture::{Db, SEGMENT_BYTES, options, record_crash_points, refusal};
use crate::model::{Bytes, NAMES, Replica, World};

#[derive(Debug, Default)]
struct Totals {
    crash_points: usize,
    lost_commits: usize,
    refusals: usize,
    spaces: usize,
}

struct Run {
    rng: Rng,
    options: StoreOptions,
    disk: SimulatedDisk,
    crash_points: Arc<Mutex<Vec<SimulatedDisk>>>,
    crash_point_stride: usize,
    pspaces: Vec<PSpace>,
    db: Db,
    /// As each commit left it, from the last that is known to be durable.
    worlds: Vec<World>,
    /// The first of those that must survive once this step has returned.
    durable: usize,
    totals: Totals,
}

fn some_bytes(rng: &mut Rng) -> Bytes {
    let most = [0, 40, 300, 300, 2000, 2000, 9000, 30_000][rng.usize(..8)];
    let (mut period, len) = ([0; 61], rng.usize(..=most));
    rng.fill(&mut period);
    Rc::new(period.repeat(len.div_ceil(period.len()))[..len].to_vec())
}

/// Mostly one that has an object, and sometimes one that was never handed out.
fn some_oid(rng: &mut Rng, replica: &Replica) -> Oid {
    let index = rng.usize(..replica.spaces.len());
    let frontier = replica.spaces[index].frontier;
    match rng.u8(..12) {
        0 => Oid::new(index as u32 + rng.u32(..2), [0, frontier][rng.usize(..2)]),
        1..=7 if !replica.objects.is_empty() => *rng.choice(replica.objects.keys()).unwrap(),
        8 => Oid::new(index as u32, rng.u32(1..frontier)),
        _ => Oid::new(index as u32, frontier - rng.u32(1..frontier.min(8))),
    }
}

fn change_objects(rng: &mut Rng, txn: &mut PTxn<'_>, replica: &mut Replica) {
    let oid = some_oid(rng, replica);
    let (is_allocated, known) = (replica.has_allocated(oid), replica.objects.get(&oid).cloned());
    match rng.u8(..12) {
        0..=3 if !is_allocated => assert_eq!(refusal(txn.put(oid, b"")), Invalid),
        0..=3 => {
            let bytes = some_bytes(rng);
            txn.put(oid, &bytes).unwrap();
            replica.objects.insert(oid, bytes);
        }
        4 if is_allocated => {
            txn.delete(oid).unwrap();
            replica.objects.remove(&oid);
        }
        5..=8 => {
            let size = known.as_ref().map_or(0, |bytes| bytes.len());
            let (offset, patch) = (rng.usize(..=size), vec![rng.u8(..); rng.usize(..40)]);
            let (result, range) = (txn.update(oid, offset, &patch), offset..offset + patch.len());
            match replica.objects.get_mut(&oid) {
                None => assert_eq!(refusal(result), if is_allocated { NotFound } else { Invalid }),
                Some(_) if range.end > size => assert_eq!(refusal(result), Invalid),
                Some(bytes) => {
                    result.map(|()| Rc::make_mut(bytes)[range].copy_from_slice(&patch)).unwrap()
                }
            }
        }
        9 => {
            let (offset, mut part) = (rng.usize(..3000), [0; 100]);
            let read = txn.read(oid, offset, &mut part).unwrap();
            let expected = known.as_ref().map(|bytes| {
                (bytes.len(), &bytes[offset.min(bytes.len())..(offset + 100).min(bytes.len())])
            });
            assert_eq!(read.map(|read| (read.size, &part[..read.copied])), expected);
        }
        _ => assert!(txn.get(oid).unwrap() == known.as_ref().map(|bytes| &bytes[..]), "{oid}"),
    }
}

fn change_spaces(rng: &mut Rng, txn: &mut PTxn<'_>, replica: &mut Replica) {
    let index = rng.usize(..replica.spaces.len());
    let SpaceInfo { frontier, is_local, .. } = replica.spaces[index];
    match rng.u8(..40) {
        0 => {
            let uuid = Uuid::from_u128(rng.u128(1..4));
            let known = replica.spaces.iter().position(|space| space.uuid == uuid);
            assert_eq!(
                txn.map_space(uuid).unwrap() as usize,
                known.unwrap_or(replica.spaces.len())
            );
            replica.spaces.extend(known.is_none().then_some(SpaceInfo {
                uuid,
                frontier: 2,
                is_local: false,
            }));
        }
        1..=15 if !is_local => {
            let (first, count) = (rng.u32(1..frontier + 9), rng.u32(1..9));
            txn.apply_creation(Oid::new(index as u32, first), count).unwrap();
            replica.spaces[index].frontier = frontier.max(first + count);
        }
        choice => {
            let count = if choice == 16 { rng.u32(1..u32::MAX - 2) } else { rng.u32(1..300) };
            let (first, expected) = (txn.allocate(count).unwrap(), replica.next_oid(count));
            assert_eq!(first, expected.unwrap_or(Oid::new(replica.spaces.len() as u32, 2)));
            if expected.is_none() {
                let uuid = txn.space(first.index()).unwrap().uuid;
                replica.spaces.push(SpaceInfo { uuid, frontier: 2, is_local: true });
            }
            replica.spaces[first.index() as usize].frontier += count;
        }
    }
}

fn open_pspaces(db: &Db, rng: &mut Rng) -> Vec<PSpace> {
    let dirty_bytes = [None, Some(1), Some(40_000)][rng.usize(..3)];
    let options = PSpaceOptions { dirty_bytes, ..PSpaceOptions::default() };
    NAMES.map(|name| db.pspace_with(name, options)).into()
}

impl Run {
    fn new(seed: u64, options: StoreOptions, crash_point_stride: usize) -> Self {
        let (disk, mut rng) = (SimulatedDisk::new(seed), Rng::with_seed(seed));
        let db = Db::open(&disk, &options);
        let pspaces = open_pspaces(&db, &mut rng);
        db.space();
        let (worlds, crash_points) = (vec![World::flushed(&db)], record_crash_points(&disk));
        let (durable, totals) = Default::default();
        Self {
            rng,
            options,
            disk,
            crash_points,
            crash_point_stride,
            pspaces,
            db,
            worlds,
            durable,
            totals,
        }
    }

    fn world(&self) -> &World {
        self.worlds.last().unwrap()
    }

    fn durability(&mut self) -> Durability {
        if self.rng.u8(..12) == 0 { Durability::Durable } else { Durability::Lazy }
    }

    fn note_commit(&mut self, result: Result<()>, world: World, durability: Durability) {
        match result {
            Ok(()) => self.worlds.push(world),
            Err(error) => {
                assert!(
                    error.kind() == NoSpace && self.options.capacity_bytes.is_some(),
                    "{error}"
                );
                return self.totals.refusals += 1;
            }
        }
        if durability == Durability::Durable {
            self.durable = self.worlds.len() - 1;
        }
    }

    fn pspace_transaction(&mut self) {
        let which = self.rng.usize(..2);
        let (pspace, mut replica) =
            (self.pspaces[which].clone(), self.world().replicas[which].clone());
        let mut txn = pspace.begin(None).unwrap();
        let most = if self.rng.u8(..10) == 0 { 40 } else { 4 };
        for _ in 0..self.rng.usize(1..=most) {
            match self.rng.u8(..40) {
                0 => pspace.flush().unwrap(),
                1 => self.store_transaction(),
                2..=6 => change_spaces(&mut self.rng, &mut txn, &mut replica),
                _ => change_objects(&mut self.rng, &mut txn, &mut replica),
            }
        }
        if self.rng.u8(..6) > 0 {
            let (durability, mut world) = (self.durability(), self.world().clone());
            // One that changed nothing need not make the store's own commits durable.
            let promised =
                if world.replicas[which] == replica { Durability::Lazy } else { durability };
            world.replicas[which] = replica;
            self.note_commit(txn.commit(durability), world, promised);
        }
    }

    fn store_transaction(&mut self) {
        let (seid, bytes) = (self.rng.u32(1..10), some_bytes(&mut self.rng));
        let (durability, space, mut world) =
            (self.durability(), self.db.space(), self.world().clone());
        let mut txn = self.db.partition.begin(None).unwrap();
        let result = txn.put(space, seid, &bytes).and_then(|()| txn.commit(durability));
        world.objects.insert(seid, bytes);
        self.note_commit(result.map(drop), world, durability);
    }

    fn export(&mut self) {
        let (which, world) = (self.rng.usize(..2), self.world().clone());
        let oid = some_oid(&mut self.rng, &world.replicas[which]);
        let result = self.pspaces[which].export(oid);
        match self.worlds.iter().position(|world| world.replicas[which].has_allocated(oid)) {
            None => assert_eq!(refusal(result), Invalid),
            Some(first) => {
                assert_eq!(
                    result.unwrap(),
                    world.replicas[which].spaces[oid.index() as usize].uuid
                );
                self.durable = first;
            }
        }
    }

    /// Which commit left the partition as a new view of `db` sees it.
    fn commit_seen_in(&self, db: &Db) -> usize {
        let seen = World::flushed(db);
        self.worlds.iter().rposition(|world| *world == seen).expect("no commit left it like this")
    }

    fn lose_power(&mut self) {
        self.disk.stop_observing();
        self.disk = self.disk.after_power_loss(self.rng.u64(..));
        let db = Db::open(&self.disk, &self.options);
        let survivor = self.commit_seen_in(&db);
        self.totals.lost_commits += self.worlds.len() - 1 - survivor;
        self.worlds = vec![self.worlds.swap_remove(survivor)];
        (self.pspaces, self.db) = (open_pspaces(&db, &mut self.rng), db);
        self.crash_points = record_crash_points(&self.disk);
    }

    fn step(&mut self) {
        match self.rng.u8(..100) {
            0..=1 => self.lose_power(),
            2..=3 => {
                self.pspaces.clear();
                self.pspaces = open_pspaces(&self.db, &mut self.rng);
                assert_eq!(self.commit_seen_in(&self.db), self.worlds.len() - 1);
            }
            4..=5 => {
                self.db.store.sync().unwrap();
                self.durable = self.worlds.len() - 1;
            }
            6..=7 => _ = self.commit_seen_in(&self.db),
            8..=11 => _ = self.db.store.maintain(Default::default()).unwrap(),
            12..=14 => self.export(),
            15..=20 => self.store_transaction(),
            _ => self.pspace_transaction(),
        }
        let points = std::mem::take(&mut *self.crash_points.lock().unwrap());
        for point in points {
            if self.rng.usize(..self.crash_point_stride) == 0 {
                let disk = point.after_power_loss(self.rng.u64(..));
                self.commit_seen_in(&Db::open(&disk, &self.options));
                self.totals.crash_points += 1;
            }
        }
        self.worlds.drain(..std::mem::take(&mut self.durable));
    }
}

/// `BEDPLATE_SEEDS=100..200` tries others.
fn runs(steps: usize, crash_point_stride: usize, options: StoreOptions) -> Vec<Totals> {
    let seeds = std::env::var("BEDPLATE_SEEDS").map_or(0..2, |range| {
        let (first, end) = range.split_once("..").unwrap();
        first.parse().unwrap()..end.parse().unwrap()
    });
    let run = |seed| {
        println!("seed {seed}");
        let mut run = Run::new(seed, options.clone(), crash_point_stride);
        (0..steps).for_each(|_| run.step());
        run.db.assert_sound();
        let spaces = run.world().replicas.iter().map(|replica| replica.spaces.len()).sum();
        println!("{:?}", run.totals);
        Totals { spaces, ..run.totals }
    };
    seeds.map(run).collect()
}

#[test]
fn power_lost_at_every_change_of_the_disk_leaves_a_prefix_of_the_commits() {
    let totals = runs(200, 1, options());
    assert!(totals.iter().any(|it| it.crash_points > 100 && it.lost_commits > 0), "{totals:?}");
}

#[test]
fn long_runs_match_plain_maps() {
    let totals = runs(1500, 100, options());
    assert!(totals.iter().any(|totals| totals.spaces > 6), "{totals:?}");
}

#[test]
fn a_store_that_is_often_full_refuses_commits_and_never_flushes() {
    let totals =
        runs(1500, 100, StoreOptions { capacity_bytes: Some(32 * SEGMENT_BYTES), ..options() });
    assert!(totals.iter().any(|totals| totals.refusals > 4), "{totals:?}");
}
