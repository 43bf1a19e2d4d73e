//! Runs a grammar's stages, and refuses each rewrite that would work against the budget.

use rado::kit::{DataError, Dice};

use super::formula::{Scene, Sum};
use super::grammar::Grammar;
use super::map::{Map, Survey};
use super::matching::Search;
use super::rule::Site;
use super::{Budget, Failure};

/// A stage that takes more steps than this for each room of the budget is going round in circles.
const STEPS_PER_ROOM: usize = 50;
/// How many rooms one look for a site may visit: so many for each pair of rooms, and so many besides.
const FUEL_PER_PAIR: usize = 20;
const SPARE_FUEL: usize = 1_000_000;

struct Growth<'a> {
    grammar: &'a Grammar,
    budget: Budget,
    dice: &'a mut Dice,
    map: Map,
    survey: Survey,
}

pub fn grow(grammar: &Grammar, budget: Budget, dice: &mut Dice, time: &rado::Budget) -> Result<Map, Failure> {
    let map = Map::new();
    let survey = map.survey().expect("the start is within reach");
    let mut growth = Growth { grammar, budget, dice, map, survey };
    (0..grammar.stages.len()).try_for_each(|stage| growth.run(stage, time))?;
    Ok(growth.map)
}

impl Growth<'_> {
    /// Draws rules by weight from those that can be used, until none can or the limit is met.
    fn run(&mut self, index: usize, time: &rado::Budget) -> Result<(), Failure> {
        let stage = &self.grammar.stages[index];
        let scene = Scene { map: &self.map, survey: &self.survey, budget: self.budget };
        let allowed = |limit: Option<&Sum>| limit.map_or(i64::MAX, |limit| limit.value(&scene, &[]));
        let mut own: Vec<_> = stage.rules.iter().map(|rule| allowed(rule.limit.as_ref())).collect();
        let mut shared: Vec<_> = stage.shared_limits.values().map(|limit| allowed(Some(limit))).collect();
        let share_of = |rule: usize| stage.shared_limits.get_index_of(stage.rules[rule].shares.as_ref()?);
        for step in 0..allowed(stage.limit.as_ref()) {
            let is_open = |rule: usize| own[rule] > 0 && share_of(rule).is_none_or(|share| shared[share] > 0);
            let weights =
                stage.rules.iter().enumerate().map(|(at, rule)| if is_open(at) { rule.weight } else { 0 });
            let mut weights: Vec<_> = weights.collect();
            let rule = loop {
                time.check()?;
                let Some(rule) = draw(self.dice, &weights) else { return Ok(()) };
                if self.try_rule(index, rule)? {
                    break rule;
                }
                weights[rule] = 0;
            };
            own[rule] -= 1;
            share_of(rule).into_iter().for_each(|share| shared[share] -= 1);
            if step as usize >= STEPS_PER_ROOM * self.budget.rooms {
                let problem = format!(
                    "it still applies after {step} steps of the stage {:?}, the most for {} rooms; give the stage \
                     a lower `limit`",
                    stage.name, self.budget.rooms
                );
                return Err(self.grammar.fault(index, rule, problem).into());
            }
        }
        Ok(())
    }

    /// Uses the rule at a random site, if it has one.
    fn try_rule(&mut self, stage: usize, index: usize) -> Result<bool, DataError> {
        let (grammar, rule) = (self.grammar, &self.grammar.stages[stage].rules[index]);
        let scene = Scene { map: &self.map, survey: &self.survey, budget: self.budget };
        if !rule.is_affordable(&scene) {
            return Ok(false);
        }
        let rewrite = |site: &Site| {
            let map = rule.apply(grammar, scene.map, site)?;
            let survey = map.survey().filter(|survey| is_progress(&scene, &map, survey))?;
            Some((map, survey))
        };
        let fuel = SPARE_FUEL + FUEL_PER_PAIR * self.budget.rooms.pow(2);
        let mut search = Search { grammar, rule, scene, dice: self.dice, fuel };
        match search.find(&mut Vec::new(), &rewrite) {
            Some(rewritten) => (self.map, self.survey) = rewritten,
            None if search.fuel == 0 => {
                let problem =
                    "it has too many sites to try; join the rooms of `from` by ways, or narrow them";
                return Err(grammar.fault(stage, index, problem.into()));
            }
            None => return Ok(false),
        }
        Ok(true)
    }
}

/// Whether the depth and the critical path have only come nearer to the budget, no door can be walked round, and
/// there are not too many goals or potions.
fn is_progress(Scene { survey: before, budget, .. }: &Scene, map: &Map, after: &Survey) -> bool {
    let needed = after.needs.iter().fold(0, |all, keys| all | keys);
    (before.spent.depth..=budget.depth).contains(&after.spent.depth)
        && (before.spent.critical_path..=budget.critical_path).contains(&after.spent.critical_path)
        && needed.count_ones() as usize == map.keys
        && map.goals().count() <= 1
        && map.graph.node_weights().map(|room| room.potions).sum::<usize>() <= budget.rooms
}

/// A position, with a chance in proportion to its weight.
fn draw(dice: &mut Dice, weights: &[usize]) -> Option<usize> {
    let total = Some(weights.iter().sum()).filter(|&total| total > 0)?;
    let (roll, mut passed) = (dice.below(total), 0);
    weights.iter().position(|weight| {
        passed += weight;
        roll < passed
    })
}
