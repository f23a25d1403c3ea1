//! Beliefs whose changes can be taken back, down to each belief's position, so that a query can go on after that.

use mind_lang::Term;
use mind_lang::ir::Key;
use serde::{Deserialize, Serialize};
use triomphe::Arc;

use super::{Belief, Beliefs, Position, Table};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Imagined {
    beliefs: Beliefs,
    log: Vec<Undo>,
    /// Each clause that has come or gone, oldest first.
    changes: Vec<(bool, Term)>,
    /// The same for the same beliefs, however they came about.
    fingerprint: u64,
}

#[derive(Clone, Serialize, Deserialize)]
enum Undo {
    Added(Key, Position),
    Removed(Key, Position, Belief),
    /// The predicate had this table, or none.
    Table(Key, Option<Table>),
}

/// A point to go back to.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Moment {
    log: u32,
    changes: u32,
    fingerprint: u64,
}

impl Imagined {
    pub fn new(beliefs: Beliefs) -> Imagined {
        Imagined { beliefs, log: Vec::new(), changes: Vec::new(), fingerprint: 0 }
    }

    /// What the coming or going of a clause adds to a fingerprint.
    #[inline]
    pub fn share(clause: &Term, holds: bool) -> u64 {
        let share = clause.fingerprint().mix(0).0;
        if holds { share } else { share.wrapping_neg() }
    }

    #[inline]
    pub fn beliefs(&self) -> &Beliefs {
        &self.beliefs
    }

    #[inline]
    pub fn changes(&self) -> &[(bool, Term)] {
        &self.changes
    }

    #[inline]
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    #[inline]
    pub fn moment(&self) -> Moment {
        Moment { log: self.log.len() as u32, changes: self.changes.len() as u32, fingerprint: self.fingerprint }
    }

    fn note(&mut self, clause: Term, holds: bool) {
        self.fingerprint = self.fingerprint.wrapping_add(Imagined::share(&clause, holds));
        self.changes.push((holds, clause));
    }

    /// One that is there already stays as it is.
    pub fn add(&mut self, key: Key, belief: Belief, last: bool) {
        let (tables, clause) = (&mut self.beliefs.tables, belief.clause.clone());
        let (spot, table) = tables.search(key);
        if table.is_some_and(|table| table.find(&clause).is_some()) {
            return;
        }
        self.beliefs.may_have_rules |= belief.body().is_some();
        self.log.push(match table.is_some().then(|| tables.table_mut(spot)) {
            Some(Table::Many(rows)) => Undo::Added(key, Arc::make_mut(rows).insert(belief, last)),
            Some(table) => (Undo::Table(key, Some(table.clone())), table.insert(belief, last)).0,
            None => (Undo::Table(key, None), tables.insert(spot, key, Table::One(belief))).0,
        });
        self.note(clause, true);
    }

    pub fn remove(&mut self, key: Key, position: Position) {
        let tables = &mut self.beliefs.tables;
        let (spot, Some(table)) = tables.search(key) else { return };
        let (Some(clause), is_last) = (table.get(position).map(|it| it.clause.clone()), table.len() == 1) else {
            return;
        };
        match tables.table_mut(spot) {
            Table::Many(rows) if !is_last => {
                self.log.extend(Arc::make_mut(rows).take(position).map(|belief| Undo::Removed(key, position, belief)));
                if rows.is_sparse() {
                    self.log.push(Undo::Table(key, Some(Table::Many(rows.clone()))));
                    Arc::make_mut(rows).close_gaps();
                }
            }
            _ => self.log.push(Undo::Table(key, tables.remove(spot))),
        }
        self.note(clause, false);
    }

    #[inline]
    pub fn go_back(&mut self, moment: Moment) {
        while let Some(undo) = (self.log.len() > moment.log as usize).then(|| self.log.pop()).flatten() {
            self.undo(undo);
        }
        self.changes.truncate(moment.changes as usize);
        self.fingerprint = moment.fingerprint;
    }

    fn undo(&mut self, undo: Undo) {
        let (Undo::Added(key, _) | Undo::Removed(key, ..) | Undo::Table(key, _)) = undo;
        let tables = &mut self.beliefs.tables;
        let (spot, table) = tables.search(key);
        match (undo, table.is_some().then(|| tables.table_mut(spot))) {
            (Undo::Added(_, position), Some(Table::Many(rows))) => _ = Arc::make_mut(rows).take(position),
            (Undo::Removed(_, position, belief), Some(Table::Many(rows))) => Arc::make_mut(rows).put(position, belief),
            (Undo::Table(_, Some(old)), Some(table)) => *table = old,
            (Undo::Table(_, Some(old)), None) => tables.insert(spot, key, old),
            (Undo::Table(_, None), Some(_)) => _ = tables.remove(spot),
            _ => debug_assert!(false, "changes are taken back in order"),
        }
    }
}
