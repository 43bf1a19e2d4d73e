//! Whether a whole placement is valid, and if not, what it breaks.

use encodings::Unknown;
use fixedbitset::FixedBitSet;

use super::rules::Rules;
use crate::play::{Board, Effort, FRESH, Outcome, Play, Quest, Target, Trap, Trial};
use crate::syntax::Span;
use crate::world::{ConstraintKind, Content, ItemId, Placement, SpotId, World};

/// Which kind of promise a placement breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ViolationKind {
    /// It does not hold exactly the pool.
    Pool,
    /// A `restrict` or a `forbid`.
    Restriction,
    /// A `require` of a condition.
    Requirement,
    /// No play reaches the goal.
    NotCompletable,
    /// A `require reachable`.
    Unreachable,
    /// A `require no gamble`.
    Gamble,
    /// The safety of a consumable, or a `require no softlock`.
    Softlock,
}

/// One thing that is wrong with a placement.
#[derive(Clone, Debug)]
pub struct Violation {
    /// Which kind of promise it breaks.
    pub kind: ViolationKind,
    /// What is wrong, in the author's names.
    pub message: String,
    /// The statement that it breaks.
    pub span: Span,
    /// For a softlock, a play after which the goal is out of reach.
    pub play: Option<Play>,
}

/// The judgement of a placement.
#[derive(Clone, Debug)]
pub struct Verdict {
    /// What is wrong with it.
    pub violations: Vec<Violation>,
    /// A winning play, if there is one.
    pub play: Option<Play>,
}

impl Verdict {
    /// Whether the placement obeys everything.
    pub fn valid(&self) -> bool {
        self.violations.is_empty()
    }

    /// Whether some play reaches the goal.
    pub fn completable(&self) -> bool {
        self.play.is_some()
    }
}

/// What playing shows of a placement that holds the pool and obeys restrictions and `require`s.
pub(crate) enum Judgement {
    Valid(Play),
    /// With the spots that a player who got far had collected.
    Lost(FixedBitSet),
    Trapped(Play, Trap),
}

pub(crate) fn judge(
    board: &Board,
    rules: &Rules,
    placement: &Placement,
    effort: &Effort,
) -> Result<Judgement, Unknown> {
    let trial = Trial::new(board, placement, &FRESH, effort);
    Ok(match trial.play(&rules.quest(&board.world, placement))? {
        Outcome::Lost(reached) => Judgement::Lost(reached),
        Outcome::Won(play) => match trial.trap(&rules.guarantees(&board.world))? {
            Some(trap) => Judgement::Trapped(play, trap),
            None => Judgement::Valid(play),
        },
    })
}

pub(crate) fn verify(
    board: &Board,
    rules: &Rules,
    placement: &Placement,
    effort: &Effort,
) -> Result<Verdict, Unknown> {
    let world = &board.world;
    let mut violations = misplaced(world, rules, placement);
    let (play, trap) = match judge(board, rules, placement, effort)? {
        Judgement::Valid(play) => (Some(play), None),
        Judgement::Trapped(play, trap) => (Some(play), Some(trap)),
        Judgement::Lost(_) => {
            let trial = Trial::new(board, placement, &FRESH, effort);
            let quest = rules.quest(world, placement);
            let asks_more = !quest.wanted.is_empty() || !quest.gambles.is_empty();
            match asks_more.then(|| trial.play(&Quest::of(world, Target::Goal))).transpose()? {
                Some(Outcome::Won(play)) => {
                    violations.extend(unmet_quest(&trial, rules, quest)?);
                    (Some(play), trial.trap(&rules.guarantees(world))?)
                }
                _ => {
                    violations.push(violation(
                        ViolationKind::NotCompletable,
                        world.goal_span,
                        "no play reaches the goal",
                    ));
                    (None, None)
                }
            }
        }
    };
    violations.extend(trap.map(|Trap { constraint, play, .. }| {
        let constraint = &world.constraints[constraint];
        let message = match constraint.kind {
            ConstraintKind::SafeSpending(key) => {
                format!(
                    "spending {} in the wrong place makes the seed unwinnable",
                    world.items[key].head.path
                )
            }
            ConstraintKind::NoSoftlockBy { .. } => {
                "picking up one of these items can make the seed unwinnable".into()
            }
            _ => "the player can end up in one of these nodes with no way to win".into(),
        };
        Violation { play: Some(play), ..violation(ViolationKind::Softlock, constraint.span, message) }
    }));
    Ok(Verdict { violations, play })
}

fn violation(kind: ViolationKind, span: Span, message: impl Into<String>) -> Violation {
    Violation { kind, message: message.into(), span, play: None }
}

/// What is wrong before anyone plays.
fn misplaced(world: &World, rules: &Rules, placement: &Placement) -> Vec<Violation> {
    let mut violations = Vec::new();
    let mut placed = vec![0; world.items.len()];
    for spot in world.open_spots() {
        let content = placement.contents[spot];
        content.item().into_iter().for_each(|item| placed[item] += 1);
        if rules.allows(spot, content) {
            continue;
        }
        let held = content.item().map_or("nothing", |item| &world.items[item].head.path);
        for constraint in &world.constraints {
            let mut allowed = world.no_spots();
            allowed.insert(spot.index());
            constraint.kind.restrict(content, &mut allowed);
            if allowed.is_clear() {
                let message = format!("{} may not hold {held}", world.spots[spot].head.path);
                violations.push(violation(ViolationKind::Restriction, constraint.span, message));
            }
        }
    }
    for (id, item) in ItemId::all(world.items.len()).zip(&world.items) {
        if placed[id] != item.pool && Content::Item(id) != world.leftover() {
            let message = format!(
                "the pool has {} of {}, and the placement has {}",
                item.pool, item.head.path, placed[id]
            );
            violations.push(violation(ViolationKind::Pool, item.head.span, message));
        }
    }
    let unmet = rules.unmet(world, placement).map(|(index, _)| world.constraints[index].span);
    violations.extend(
        unmet.map(|span| violation(ViolationKind::Requirement, span, "this requirement does not hold")),
    );
    violations
}

/// Why no one play does all that the quest asks, when some play does win.
fn unmet_quest(trial: &Trial, rules: &Rules, mut quest: Quest) -> Result<Vec<Violation>, Unknown> {
    let (world, contents) = (&trial.board.world, &trial.placement.contents);
    let gambles = std::mem::take(&mut quest.gambles);
    let constraints = || rules.active.iter().map(|&index| &world.constraints[index]);
    if !gambles.is_empty() && trial.can(&quest)? {
        let safe = trial.hunt().bound(&Quest { gambles, ..Quest::endless() }, &[], false)?;
        let (collected, is_open) =
            (trial.survey()?.collected, |spot: &SpotId| world.spots[*spot].fixed.is_none());
        let risky = safe
            .iter()
            .flat_map(|safe| collected.difference(&safe.collected))
            .map(SpotId::new)
            .filter(is_open);
        let message = match names(world, &risky.collect::<Vec<_>>()) {
            Some(names) => format!("it takes a gamble to collect {names}"),
            None => "every play that does all that is required takes a gamble".into(),
        };
        let statements = constraints().filter(|constraint| constraint.kind.gamble().is_some());
        return Ok(statements
            .map(|constraint| violation(ViolationKind::Gamble, constraint.span, &message))
            .collect());
    }
    let collected = trial.survey()?.collected;
    let missed: Vec<SpotId> = quest.wanted.iter().copied().filter(|spot| !collected[spot.index()]).collect();
    let violations = constraints().filter_map(|constraint| {
        let is_own = |spot: &&SpotId| {
            constraint.kind.wanted(contents[**spot]).is_some_and(|wanted| wanted[spot.index()])
        };
        let message = if missed.is_empty() {
            quest
                .wanted
                .iter()
                .find(is_own)
                .map(|_| "no one play collects all that must be reachable and wins".into())
        } else {
            names(world, &missed.iter().filter(is_own).copied().collect::<Vec<_>>())
                .map(|names| format!("no play collects {names}"))
        };
        Some(violation(ViolationKind::Unreachable, constraint.span, message?))
    });
    Ok(violations.collect())
}

/// The first few of the spots, if there are any.
fn names(world: &World, spots: &[SpotId]) -> Option<String> {
    let (shown, more) = spots.split_at(spots.len().min(5));
    let shown: Vec<&str> = shown.iter().map(|&spot| &*world.spots[spot].head.path).collect();
    let more = if more.is_empty() { String::new() } else { format!(" and {} more", more.len()) };
    (!shown.is_empty()).then(|| shown.join(", ") + &more)
}
