//! The lazy encoding: what a model in which the player gets stuck shows about all others.

use encodings::{Bool, Int};

use super::Encoding;
use crate::play::{Choice, Closure, Gate, GateKind, Join, Quest, Trial, Undecided};
use crate::world::RandomId;

impl Encoding<'_> {
    /// Conditions of which one must hold for the player to get any further than in the trial, whose layout is a
    /// model's, with the first `held` copies of each kind in hand: those behind the gates that they reach. Also
    /// whether the quest may be met even if none holds.
    ///
    /// An upper bound is grown by all that opens none of `frontier` and does not meet the quest, so that the
    /// conditions name only what would.
    pub fn cut(
        &mut self,
        trial: &Trial,
        held: &[usize],
        quest: &Quest,
        frontier: &[bool],
    ) -> (Vec<Bool>, bool) {
        let (board, layout, progress) = (self.board, &*trial.placement, trial.progress);
        let term = |join: Join| self.joins[join.shuffle][join.left as usize][join.right as usize];
        let (mut unjoined, mut chosen) = (layout.clone(), Vec::new());
        unjoined.joins.iter_mut().for_each(|joins| joins.fill(None));
        for choice in layout.choices(&board.world) {
            match choice {
                Choice::Join(join) if term(join) != Bool::TRUE => chosen.push(join),
                given => unjoined.choose(&board.world, given),
            }
        }
        let mut closure = Trial::new(board, &unjoined, progress, trial.effort).generous(Undecided::Waits);
        let in_hand = self.stock.iter().zip(held).flat_map(|(kind, &held)| &kind.copies[..held]);
        in_hand.for_each(|&item| closure.gain(item, 1));
        let run =
            |closure: &mut Closure| board.ends().run_through(closure, &layout.contents, progress, &chosen);
        run(&mut closure);

        let was_met = quest.is_met(&closure);
        let is_idle = |closure: &mut Closure, add: &dyn Fn(&mut Closure)| {
            let mark = closure.mark();
            add(closure);
            closure.run(&layout.contents);
            if closure.since(mark).iter().any(|&gate| matches!(board.circuit.kinds[gate], GateKind::Place(_)))
            {
                run(closure);
            }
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
                .take_while(|&&item| is_idle(&mut closure, &|closure| closure.gain(item, 1)))
                .count();
            if held + idle < kind.copies.len() {
                let reached = kind.sources.iter().filter(|&&(_, gate): &&(Int, Gate)| closure.is_on(gate));
                let found = self.formula.sum(reached.map(|&(count, _)| (1, count)));
                options.push(self.formula.at_least(found, (held + idle + 1) as i64));
            }
        }
        for (random, value) in RandomId::all(self.randoms.len()).zip(&layout.randoms) {
            let (low, high) = self.formula.bounds(self.randoms[random]);
            if low < high && !is_idle(&mut closure, &|closure| closure.suppose(random, None)) {
                options.extend(value.map(|value| !self.formula.is(self.randoms[random], value)));
            }
        }
        let mut waiting = unjoined.free_joins(&board.world);
        loop {
            let at_hand = waiting.extract_if(.., |join| board.ends().is_at_hand(&closure, progress, *join));
            let at_hand: Vec<Join> = at_hand.collect();
            if at_hand.is_empty() {
                return (options, was_met);
            }
            let leading =
                at_hand.into_iter().filter(|&join| !is_idle(&mut closure, &|closure| closure.join(join)));
            options.extend(leading.map(term));
        }
    }
}
