//! The lazy encoding: what a model in which the player gets stuck shows about all others.

use encodings::{Bool, Int};

use super::Encoding;
use crate::play::{Closure, Gate, Quest};
use crate::world::{Content, Placement, RandomId, ShuffleId};

impl Encoding<'_> {
    /// Conditions of which one must hold for the player to get any further than in `closure`.
    ///
    /// The closure is an upper bound that has run on `contents`, with the first `held` copies of each kind in
    /// hand: those behind its gates. It is grown by all that opens none of `frontier` and does not meet the quest,
    /// so that the conditions name only what would. With a `layout`, that may change too.
    pub fn cut(
        &mut self,
        closure: &mut Closure,
        contents: &[Content],
        held: &[usize],
        quest: &Quest,
        frontier: &[bool],
        layout: Option<&Placement>,
    ) -> Vec<Bool> {
        let was_met = quest.is_met(closure);
        let is_idle = |closure: &mut Closure, add: &dyn Fn(&mut Closure)| {
            let mark = closure.mark();
            add(closure);
            closure.run(contents);
            let opens = closure.since(mark).iter().any(|gate| frontier.get(gate.index()) == Some(&true));
            let leads_on = opens || (!was_met && !closure.since(mark).is_empty() && quest.is_met(closure));
            if leads_on {
                closure.undo(mark);
            }
            !leads_on
        };
        let mut options = Vec::new();
        for (kind, &held) in self.stock.iter().zip(held) {
            let idle = kind.copies[held..]
                .iter()
                .take_while(|&&item| is_idle(closure, &|closure| closure.gain(item, 1)))
                .count();
            if held + idle < kind.copies.len() {
                let reached = kind.sources.iter().filter(|&&(_, gate): &&(Int, Gate)| closure.is_on(gate));
                let found = self.formula.sum(reached.map(|&(count, _)| (1, count)));
                options.push(self.formula.at_least(found, (held + idle + 1) as i64));
            }
        }
        let Some(layout) = layout else { return options };
        for (random, value) in RandomId::all(self.randoms.len()).zip(&layout.randoms) {
            let (low, high) = self.formula.bounds(self.randoms[random]);
            if low < high && !is_idle(closure, &|closure| closure.free(random)) {
                options.extend(value.map(|value| !self.formula.is(self.randoms[random], value)));
            }
        }
        for (shuffle, rows) in ShuffleId::all(self.joins.len()).zip(&self.joins) {
            for (left, row) in (0..).zip(rows) {
                let possible = (0..).zip(row).filter(|&(_, &joined)| joined != Bool::FALSE);
                let leading = possible
                    .filter(|&(right, _)| !is_idle(closure, &|closure| closure.join(shuffle, left, right)));
                options.extend(leading.map(|(_, &joined)| joined));
            }
        }
        options
    }
}
