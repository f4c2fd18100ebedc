//! Threads move money between accounts, and the total never changes in a view or after a crash.
//!
//! Two PSpaces and the store's own Space are three branches. Money passes from one to the next by
//! two commits, one that sends and one that receives, so more can never have come than has gone.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use bedplate::io::SimulatedDisk;
use bedplate::pspace::{self, Oid, PSpace, PSpaceOptions};
use bedplate::store::{Durability, Seid, Space, StoreOptions};
use fastrand::Rng;

use crate::fixture::{Db, options};

const NAMES: [&str; 2] = ["north", "south"];
const SENT: Seid = 2;
const RECEIVED: Seid = 3;
const ACCOUNTS: std::ops::Range<Seid> = 4..44;
const ACCOUNT_BYTES: usize = 600;

fn balance(account: Option<&[u8]>) -> i64 {
    i64::from_le_bytes(account.unwrap()[..8].try_into().unwrap())
}

fn account(balance: i64) -> Vec<u8> {
    balance.to_le_bytes().repeat(ACCOUNT_BYTES / 8)
}

struct Bank {
    pspaces: [PSpace; 2],
    space: Space,
    db: Db,
}

impl Bank {
    fn found(db: Db) -> Self {
        let options = PSpaceOptions { dirty_bytes: Some(16 << 10), ..PSpaceOptions::default() };
        let (pspaces, space) = (NAMES.map(|name| db.pspace_with(name, options)), db.space());
        for pspace in &pspaces {
            let mut txn = pspace.begin(None).unwrap();
            txn.allocate(ACCOUNTS.end).unwrap();
            (SENT..ACCOUNTS.end).for_each(|seid| txn.put(Oid::new(0, seid), &account(0)).unwrap());
            txn.commit(Durability::Lazy).unwrap();
        }
        let mut txn = db.partition.begin(None).unwrap();
        (SENT..ACCOUNTS.end).for_each(|seid| txn.put(space, seid, &account(0)).unwrap());
        txn.commit(Durability::Durable).unwrap();
        Self { pspaces, space, db }
    }

    /// Adds to two accounts of one branch, and commits unless `durability` is `None`.
    fn post(&self, branch: usize, entries: [(Seid, i64); 2], durability: Option<Durability>) {
        if let Some(pspace) = self.pspaces.get(branch) {
            let mut txn = pspace.begin(None).unwrap();
            for (seid, amount) in entries {
                let after = balance(txn.get(Oid::new(0, seid)).unwrap()) + amount;
                match amount % 2 {
                    0 => txn.put(Oid::new(0, seid), &account(after)).unwrap(),
                    _ => txn.update(Oid::new(0, seid), 0, &after.to_le_bytes()).unwrap(),
                }
            }
            return durability.map_or((), |durability| txn.commit(durability).unwrap());
        }
        let mut txn = self.db.partition.begin(None).unwrap();
        for (seid, amount) in entries {
            let after = balance(txn.view().get(self.space, seid).unwrap()) + amount;
            txn.put(self.space, seid, &account(after)).unwrap();
        }
        durability.map(|durability| txn.commit(durability).unwrap());
    }

    fn serve(&self, mut rng: Rng) {
        for _ in 0..1500 {
            let branch = [0, 0, 0, 1, 1, 1, 2][rng.usize(..7)];
            let (from, to, amount) = (rng.u32(ACCOUNTS), rng.u32(ACCOUNTS), rng.i64(1..100));
            let (within, lazy) = ([(from, -amount), (to, amount)], Some(Durability::Lazy));
            match rng.u8(..100) {
                0 => self.post(branch, within, Some(Durability::Durable)),
                1..=9 => self.post(branch, within, None),
                10..=39 => {
                    self.post(branch, [(from, -amount), (SENT, amount)], lazy);
                    self.post((branch + 1) % 3, [(RECEIVED, -amount), (to, amount)], lazy);
                }
                _ => self.post(branch, within, lazy),
            }
        }
    }

    fn audit_transactions(&self) {
        for pspace in &self.pspaces {
            let mut txn = pspace.begin(None).unwrap();
            let all = (SENT..ACCOUNTS.end).map(|seid| balance(txn.get(Oid::new(0, seid)).unwrap()));
            assert_eq!(all.sum::<i64>(), 0);
        }
    }
}

/// Checks one view, and returns what has been sent and what is on its way.
fn audit(db: &Db) -> (i64, i64) {
    let mut view = db.partition.view().unwrap();
    let [north, south] =
        NAMES.map(|name| pspace::find_space(&mut view, name.as_bytes(), 0).unwrap().unwrap());
    let books = [north, south, db.space()].map(|space| {
        let mut at = |seid| balance(view.get(space, seid).unwrap());
        assert_eq!((SENT..ACCOUNTS.end).map(&mut at).sum::<i64>(), 0);
        (at(SENT), -at(RECEIVED))
    });
    let on_the_way = [0, 1, 2].map(|branch| books[branch].0 - books[(branch + 1) % 3].1);
    assert!(on_the_way.iter().all(|&amount| amount >= 0), "more came than went: {books:?}");
    (books.iter().map(|book| book.0).sum(), on_the_way.iter().sum())
}

#[test]
fn the_total_never_changes_in_a_view_or_after_a_crash() {
    let (disk, flush_interval) = (SimulatedDisk::new(5), Duration::from_millis(5));
    let threaded = StoreOptions { background_threads: true, flush_interval, ..options() };
    let (bank, is_closing) = (&Bank::found(Db::open(&disk, &threaded)), &AtomicBool::new(false));
    let audit_while_open = |check: &(dyn Fn(u64) + Sync)| {
        (0..).take_while(|&round| round == 0 || !is_closing.load(Relaxed)).for_each(check)
    };
    std::thread::scope(|scope| {
        scope.spawn(|| audit_while_open(&|_| (audit(&bank.db), bank.audit_transactions()).1));
        scope.spawn(|| {
            audit_while_open(&|seed| _ = audit(&Db::open(&disk.after_power_loss(seed), &options())))
        });
        let tellers =
            [1, 2, 3, 4, 5, 6].map(|seed| scope.spawn(move || bank.serve(Rng::with_seed(seed))));
        let results = tellers.map(|teller| teller.join());
        is_closing.store(true, Relaxed);
        assert!(results.iter().all(Result::is_ok));
    });
    bank.db.store.sync().unwrap();
    let (sent, on_the_way) = audit(&Db::after_crash(&disk));
    assert!(sent > 50_000 && on_the_way == 0, "{sent} sent, {on_the_way} on the way");
    bank.db.assert_sound();
}
