//! The names tree against an ordered map.

use std::collections::BTreeMap;

use bedplate::io::SimulatedDisk;
use bedplate::store::{Durability, Lane, MAX_NAME_KEY_BYTES, Namespace};

use crate::fixture::{Simple, assert_sound, options};

#[test]
fn names_match_an_ordered_map_as_the_tree_grows_and_empties() {
    const NAMES: Namespace = Namespace(200);
    let db = Simple::open(&SimulatedDisk::new(1), &options(1));
    let (mut rng, mut model) = (fastrand::Rng::with_seed(1), BTreeMap::new());
    let empty_bytes = db.store.stats().live_bytes;
    for removals_in_ten in [1, 1, 1, 5, 5, 9, 10, 10, 10] {
        let mut txn = db.begin();
        for _ in 0..400 {
            let len =
                if rng.u8(..20) == 0 { rng.usize(..=MAX_NAME_KEY_BYTES) } else { rng.usize(..30) };
            let mut name = vec![0; len];
            name.iter_mut().rev().take(12).for_each(|byte| *byte = [0, 1, 255][rng.usize(..3)]);
            if rng.u8(..10) < removals_in_ten {
                let name = model
                    .range(name.clone()..)
                    .chain(&model)
                    .next()
                    .map_or(name, |(name, _)| Vec::clone(name));
                assert_eq!(txn.remove_name(NAMES, &name).unwrap(), model.remove(&name).is_some());
            } else {
                let value = vec![rng.u8(..); rng.usize(..60)];
                txn.set_name(NAMES, &name, &value).unwrap();
                model.insert(name, value);
            }
        }
        txn.commit(Durability::Lazy).unwrap();
        let (mut view, mut listed, from) = (db.view(), Vec::new(), vec![0; rng.usize(..3)]);
        let visit = |name: &[u8], value: &[u8]| {
            listed.push((name.to_vec(), value.to_vec()));
            Ok(true)
        };
        view.names(Lane::Writer, NAMES, &from, visit).unwrap();
        assert!(listed.iter().map(|(name, value)| (name, value)).eq(model.range(from..)));
        assert!(
            model.iter().all(|(name, value)| view
                .name(Lane::Writer, NAMES, name)
                .unwrap()
                .as_ref()
                == Some(value))
        );
    }
    assert_sound(&db.store);
    assert!(model.is_empty() && db.store.stats().live_bytes < empty_bytes + 20_000);
}
