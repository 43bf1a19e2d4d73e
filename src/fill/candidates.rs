//! Where a copy can go so that a valid placement still exists.
//!
//! A yes needs a valid placement, and one of those usually says yes for many slots. A no comes from narrowing,
//! or from the solver.

use encodings::Unknown;
use fixedbitset::FixedBitSet;

use super::repair::Filler;
use super::{Attempt, Means, QUICK_DEALS, attempt};
use crate::kit::Dice;
use crate::play::{Closure, Gate, Play, Undecided};
use crate::solve::Problem;
use crate::world::{Content, Placement, SpotId};

/// The slots of each class, and what is known of it.
struct Classes {
    slots: Vec<Vec<SpotId>>,
    is_legal: Vec<Option<bool>>,
}

impl Classes {
    fn settle(&mut self, is_legal: bool, mut test: impl FnMut(&[SpotId]) -> bool) {
        for (slots, known) in self.slots.iter().zip(&mut self.is_legal) {
            if known.is_none() && test(slots) {
                *known = Some(is_legal);
            }
        }
    }

    fn open(&self) -> Vec<usize> {
        (0..self.slots.len()).filter(|&class| self.is_legal[class].is_none()).collect()
    }
}

pub(crate) fn locations_for(
    problem: &Problem,
    content: Content,
    means: &mut Means,
) -> Result<Vec<SpotId>, Unknown> {
    let Some(lot) = problem.lots.iter().position(|lot| lot.content == content) else { return Ok(Vec::new()) };
    let slots = problem.classes();
    let mut classes = Classes { is_legal: vec![None; slots.len()], slots };
    classes.settle(false, |slots| !problem.fits(content, slots[0]));
    let narrowed =
        if means.forced.is_none() { by_shortcuts(problem, lot, &mut classes, means)? } else { None };

    if !classes.open().is_empty() {
        let mut placer = means.placer(narrowed.as_ref().unwrap_or(problem));
        let kind =
            placer.kinds.iter().position(|copies| copies.contains(&content)).expect("every lot has a kind");
        while let Some(&class) = classes.open().first() {
            let holds_one = placer.encoding.formula.at_least(placer.counts[kind][class], 1);
            let witness = placer.solve(&[holds_one])?;
            classes.is_legal[class] = Some(witness.is_some());
            let holds = |slots: &[SpotId], witness: &Placement| {
                slots.iter().any(|&slot| placer.kinds[kind].contains(&witness.contents[slot]))
            };
            classes.settle(true, |slots| {
                witness.as_ref().is_some_and(|witness| holds(slots, &witness.placement))
            });
        }
    }
    let legal = classes.slots.into_iter().zip(classes.is_legal).filter(|class| class.1 == Some(true));
    let mut legal: Vec<SpotId> = legal.flat_map(|class| class.0).collect();
    legal.sort_unstable();
    Ok(legal)
}

/// Settles what it can without a solver, and gives the narrowed problem if it came to need that.
fn by_shortcuts<'a>(
    problem: &Problem<'a>,
    lot: usize,
    classes: &mut Classes,
    means: &Means,
) -> Result<Option<Problem<'a>>, Unknown> {
    let content = problem.lots[lot].content;
    let (mut dice, mut narrowed) = (Dice::new(0), None::<Problem>);
    let depths = rule_out_own_shadow(problem, lot, classes);
    if problem.board.homeward.is_none()
        && problem.given.has_layout()
        && let Some(lost) = problem.shadow(lot, means.budget)?
    {
        classes.settle(false, |slots| lost[slots[0].index()]);
    }
    let mut order = classes.open();
    // A placement that needs the copy late leaves the most room for it.
    order.sort_by_key(|&class| {
        std::cmp::Reverse(depths[problem.board.circuit.established[classes.slots[class][0]]])
    });
    let mut last: Option<Placement> = None;
    for class in order {
        if classes.is_legal[class].is_some() {
            continue;
        }
        let slot = classes.slots[class][0];
        let pinned = narrowed.as_ref().unwrap_or(problem).with(lot, slot);
        let mut filler = Filler::new(&pinned, &mut dice, means.budget);
        // Where judging is dear, the last witness with one trade is the likeliest to need no repair.
        let is_traded = last.as_ref().is_some_and(|last| !problem.is_plain() && filler.adopt(last, slot));
        let play = match if is_traded { filler.prove()? } else { None } {
            None => filler.find()?,
            play => play,
        };
        let witness = play.map(|play| (filler.placement, play));
        if witness.is_none() && narrowed.is_none() {
            narrowed = problem.narrowed(means.budget)?;
            classes.settle(false, |slots| {
                narrowed.as_ref().is_none_or(|narrowed| !narrowed.fits(content, slots[0]))
            });
        }
        let (witness, play) = match witness {
            Some(witness) => witness,
            None if classes.is_legal[class].is_some() => continue,
            None => match attempt(
                &narrowed.as_ref().unwrap_or(problem).with(lot, slot),
                &mut dice,
                means,
                QUICK_DEALS,
            )? {
                Attempt::Found(seed) => seed,
                Attempt::Impossible => {
                    classes.is_legal[class] = Some(false);
                    continue;
                }
                Attempt::Open(_) => continue,
            },
        };
        classes.settle(true, |slots| slots.iter().any(|&slot| witness.contents[slot] == content));
        if let Some(earlier) = collected_without(problem, &witness, &play, slot) {
            sweep(problem, &witness, slot, &earlier, classes);
        }
        last = Some(witness);
    }
    Ok(narrowed)
}

/// Rules out the slots that cannot be reached without this copy, if it would have to be collected from there.
/// Returns, by gate, how late it comes on for a player with all other copies.
fn rule_out_own_shadow(problem: &Problem, lot: usize, classes: &mut Classes) -> Vec<usize> {
    let board = problem.board;
    let mut closure = Closure::new(board, &problem.given, Undecided::Helps);
    closure.switch_on(Gate::GENEROUS);
    for (index, other) in problem.lots.iter().enumerate() {
        other
            .content
            .item()
            .into_iter()
            .for_each(|item| closure.gain(item, (other.copies - usize::from(index == lot)) as i64));
    }
    closure.run(&problem.given.contents);
    let is_needed = !problem.rules.quest(&board.world, &problem.given).is_met(&closure);
    let lost = problem.lost(lot, closure.reached(), is_needed);
    classes.settle(false, |slots| lost[slots[0].index()]);
    let mut depths = vec![0; board.circuit.kinds.len()];
    closure.trail().iter().enumerate().for_each(|(depth, &gate)| depths[gate] = depth);
    depths
}

/// Spots that a winning player collects before they have the copy in `from`, which may be one of them.
/// `None` if having the copy sooner could break anything.
fn collected_without(
    problem: &Problem,
    witness: &Placement,
    play: &Play,
    from: SpotId,
) -> Option<FixedBitSet> {
    let (board, world) = (problem.board, &problem.board.world);
    if problem.is_plain() {
        let (mut closure, mut contents) =
            (Closure::new(board, witness, Undecided::Hinders), witness.contents.clone());
        contents[from] = Content::Empty;
        closure.run(&contents);
        return Some(closure.reached());
    }
    let item = witness.contents[from].item()?;
    let is_harmless = !board.hazards.can_harm(world, item)
        && world.items[item].effects.is_empty()
        && problem.rules.guarantees(world).is_empty()
        && problem.rules.gambles(world).is_empty();
    let spots: Vec<SpotId> = world.collected_in(play).collect();
    let end = spots.iter().position(|&spot| spot == from).map_or(spots.len(), |position| position + 1);
    is_harmless.then(|| world.spot_set(spots[..end].iter().copied()))
}

/// The copy in `from` can trade with any junk that is collected `earlier`: nothing gets later.
fn sweep(problem: &Problem, witness: &Placement, from: SpotId, earlier: &FixedBitSet, classes: &mut Classes) {
    let (world, rules, content) = (&problem.board.world, problem.rules, witness.contents[from]);
    let mut traded = witness.clone();
    let mut can_trade = |&slot: &SpotId| {
        let junk = witness.contents[slot];
        let is_free =
            earlier[slot.index()] && problem.useful_item(junk).is_none() && problem.fits(junk, from);
        is_free && (earlier[from.index()] || !rules.wants(from, junk)) && {
            (traded.contents[from], traded.contents[slot]) = (junk, content);
            let obeys = rules.unmet(world, &traded).next().is_none();
            traded.contents[slot] = junk;
            obeys
        }
    };
    classes.settle(true, |slots| slots.iter().any(&mut can_trade));
}
