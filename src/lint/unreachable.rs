//! Locations and events that no settings bring within reach, whatever lies where.
//!
//! One game in which a player who holds everything collects a spot clears it. To convict the rest, each
//! combination of the settings that shape the world is compiled with all other settings left open, as randoms.

use std::sync::Arc;

use encodings::Unknown;
use rustc_hash::{FxHashMap, FxHashSet};

use super::combinations::{Combinations, with_tricks};
use super::report::listed;
use super::{Context, Findings, Lint, holding_everything};
use crate::explain::regions_around;
use crate::logic::program::{DeclId, SPOTS, StatementKind};
use crate::play::{Effort, FRESH, Trial};
use crate::solve::Layouts;
use crate::syntax::{Problem, Span};
use crate::world::{Effect, ItemId, NodeId, SpotId, World};
use crate::{Game, Options, Target};

/// A spot that no game has cleared yet.
#[derive(Default)]
struct Suspect {
    /// Where it is declared, once some world has it.
    span: Option<Span>,
    /// Why some world's verdict is missing.
    doubt: Option<Unknown>,
    /// Whether a player may get to where it is, in some world.
    is_at_hand: bool,
    /// Its node, if it is at hand in just one.
    node: Option<(Arc<str>, Span)>,
}

struct Inquiry<'a> {
    context: &'a Context<'a>,
    suspects: FxHashMap<Arc<str>, Suspect>,
    worlds_left: usize,
}

pub(super) fn check(context: &Context, findings: &mut Findings) {
    let program = context.program;
    let spots = DeclId::all(program.decls.len()).filter(|&id| SPOTS.contains(&program.decls[id].kind));
    let removed = always_removed(context);
    let suspects = spots.map(|id| &program.decls[id].head).filter(|head| {
        let is_removed = regions_around(&head.path).chain([&*head.path]).any(|path| removed.contains(path));
        !is_removed && !findings.allowed.at(Lint::Unreachable, head.span)
    });
    let suspects = suspects.map(|head| (head.path.clone(), Suspect::default())).collect();
    let mut inquiry = Inquiry { context, suspects, worlds_left: context.combinations };
    let gap = inquiry.run().err();

    let mut suspects: Vec<_> = inquiry.suspects.into_iter().collect();
    suspects.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    let (mut open, mut why) = (Vec::new(), gap.clone());
    for (path, Suspect { span, doubt, is_at_hand, node }) in suspects {
        if gap.is_some() || doubt.is_some() {
            why = why.or(doubt);
            open.push(path);
        } else if let Some(span) = span {
            let problem = Problem::new(span, format!("no settings bring `{path}` within reach"));
            let problem = match node {
                _ if is_at_hand => problem.hint("what it needs cannot be had there, even with every item"),
                Some((node, at)) => problem.label(at, format!("no player gets to `{node}`")),
                None => problem.hint("no player gets to the region that it is in"),
            };
            findings.warn(Lint::Unreachable, path, problem);
        }
    }
    if let Some(why) = why.filter(|_| !open.is_empty()) {
        findings.leave_open(
            Lint::Unreachable,
            format!("whether any settings bring {} within reach", listed(&open)),
            why,
        );
    }
}

/// The paths that `remove` takes away under all settings.
fn always_removed<'a>(context: &Context<'a>) -> FxHashSet<&'a str> {
    let program = context.program;
    let statements = program.statements.iter().filter(|statement| program.is_unconditional(statement.site));
    let targets = statements.filter_map(|statement| match statement.kind {
        StatementKind::Remove(target) => Some(program.symbol_path(target.symbol)),
        _ => None,
    });
    targets.collect()
}

impl Inquiry<'_> {
    /// Fails if some settings are not covered.
    fn run(&mut self) -> Result<(), Unknown> {
        let Context { logic, program, settings, game, .. } = *self.context;
        let tricky = with_tricks(logic.settings(), settings.values(), true);
        self.clear(game)?;
        if !self.suspects.is_empty()
            && tricky != settings.values()
            && let Ok(world) = logic.configure_open(&tricky, &[])
        {
            self.clear(&Game::new(world))?;
        }
        let shaping = program.shaping_settings();
        let open: Vec<usize> = shaping.zeroes().collect();
        self.cover(&tricky, &shaping.ones().collect::<Vec<_>>(), &open)
    }

    /// Judges the suspects under every combination of the `varied` and `open` settings.
    fn cover(&mut self, base: &[i64], varied: &[usize], open: &[usize]) -> Result<(), Unknown> {
        let logic = self.context.logic;
        let too_many = || {
            Unknown::GaveUp(format!(
                "none of the first {} combinations of settings does",
                self.context.combinations
            ))
        };
        let combinations = Combinations::new(logic.settings(), base, varied, self.worlds_left);
        let mut outcome = if combinations.is_complete { Ok(()) } else { Err(too_many()) };
        for values in &combinations.list {
            if self.suspects.is_empty() {
                break;
            }
            self.context.budget.check()?;
            self.worlds_left = self.worlds_left.checked_sub(1).ok_or_else(too_many)?;
            match logic.configure_open(values, open) {
                Ok(world) => self.judge(&Game::new(world))?,
                // No game has these settings.
                Err(_) if open.is_empty() => {}
                // Arithmetic may be refused for a range of values, and be fine for each. Half of what is left
                // is kept for the other combinations.
                Err(_) => {
                    let kept = self.worlds_left - self.worlds_left / 2;
                    self.worlds_left -= kept;
                    outcome = outcome.and(self.cover(values, open, &[]));
                    self.worlds_left += kept;
                }
            }
        }
        outcome
    }

    fn suspects_in(&self, world: &World) -> Vec<SpotId> {
        SpotId::all(world.spots.len())
            .filter(|&spot| self.suspects.contains_key(&world.spots[spot].head.path))
            .collect()
    }

    /// Clears what a player who holds everything collects in one layout of the game.
    fn clear(&mut self, game: &Game) -> Result<(), Unknown> {
        let (world, budget) = (game.world(), self.context.budget.share(2));
        let (blank, everything) = (world.blank_placement(), holding_everything(world));
        let survey = Layouts::new(&game.board, &game.rules, &blank, None, &budget).and_then(|layouts| {
            let effort = Effort::unlimited(&budget);
            layouts
                .map(|layouts| Trial::new(&game.board, &layouts.known[0], &everything, &effort).survey())
                .transpose()
        });
        for spot in survey.iter().flatten().flat_map(|survey| survey.collected.ones()) {
            self.suspects.remove(&world.spots[spot].head.path);
        }
        self.context.budget.check()
    }

    /// Clears the suspects that the game brings within reach, and casts doubt on those that it might.
    fn judge(&mut self, game: &Game) -> Result<(), Unknown> {
        let (world, budget) = (game.world(), self.context.budget.share(2));
        let (blank, everything) = (world.blank_placement(), holding_everything(world));
        let effort = Effort::unlimited(&budget);
        let bound = Trial::new(&game.board, &blank, &everything, &effort).upper_bound();
        let mut spots = self.suspects_in(world);
        for spot in spots.iter().map(|&spot| &world.spots[spot]) {
            let suspect = self.suspects.get_mut(&spot.head.path).expect("it is a suspect");
            let nodes: &[NodeId] = &world.steps[spot.step].at;
            suspect.span = Some(spot.head.span);
            suspect.is_at_hand |= nodes.iter().any(|&node| bound.reaches_node(node));
            if let &[node] = nodes {
                suspect.node = Some((world.nodes[node].head.path.clone(), world.nodes[node].head.span));
            }
        }
        spots.retain(|&spot| bound.reaches(spot));
        if spots.is_empty() {
            return Ok(());
        }
        let found = Layouts::new(&game.board, &game.rules, &blank, None, &budget).and_then(|layouts| {
            layouts.expect("a world with no constraints has a layout").collectable(&spots, &everything, false)
        });
        let found = found.map(FxHashSet::from_iter);
        let options = Options { budget: budget.clone(), engine: None };
        let is_best_to_hold = is_best_to_hold(game, &everything.have);
        for spot in spots {
            let verdict = match &found {
                Ok(found) if found.contains(&spot) => Ok(true),
                Ok(_) if is_best_to_hold => Ok(false),
                Ok(_) => match game.needs(Target::Spot(spot), &FRESH, &blank, 1, &options) {
                    Ok(needs) if !needs.answer.sets.is_empty() => Ok(true),
                    _ => Err(Unknown::GaveUp(
                        "holding every item does not, but finding one at the right moment may".into(),
                    )),
                },
                Err(why) => Err(why.clone()),
            };
            let path = &world.spots[spot].head.path;
            match verdict {
                Ok(true) => _ = self.suspects.remove(path),
                Ok(false) => {}
                Err(why) => self.suspects.get_mut(path).expect("it is a suspect").doubt = Some(why),
            }
        }
        Ok(())
    }
}

/// Whether a player who starts with these items can do all that one who finds them on the way can.
fn is_best_to_hold(game: &Game, have: &[(ItemId, u32)]) -> bool {
    let world = game.world();
    have.iter().all(|&(item, _)| {
        let refills = world.items[item].effects.iter().any(|effect| matches!(effect, Effect::Refill(..)));
        !refills && !game.board.hazards.can_harm(world, item)
    })
}
