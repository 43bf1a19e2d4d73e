//! Draws questions about a logic.

use std::cmp::Reverse;

use super::Dice;
use crate::brute::{Brute, Flaw, layouts, unplaced};
use crate::model::{ItemKind, Logic, Placement, Progress, Step, StepKind};
use crate::question::{Query, Question, Target};

struct Asker<'a> {
    dice: &'a mut Dice,
    logic: &'a Logic,
    brute: Brute<'a>,
    layouts: Vec<Placement>,
}

pub(super) fn draw(dice: &mut Dice, logic: &Logic) -> Vec<Question> {
    let mut asker =
        Asker { dice, logic, brute: Brute::new(logic), layouts: layouts(logic, &Placement::default()) };
    let fresh =
        |query, given: &Placement| Question { query, given: given.clone(), progress: Progress::default() };
    let (drawn, careless) = (asker.judged_placements(), asker.careless_placement());
    let promising = drawn[0].1.clone();
    let mut questions = vec![
        fresh(Query::Verify, &promising),
        fresh(Query::Verify, &careless),
        fresh(Query::Required, if asker.dice.percent(85) { &promising } else { &careless }),
    ];
    let near_miss =
        drawn[1..].iter().find(|(flaw, _)| matches!(flaw, Some(Flaw::NoObedientPlay | Flaw::Softlock)));
    questions.extend(near_miss.map(|(_, placement)| fresh(Query::Verify, placement)));

    let share = asker.dice.pick(&[0, 0, 20, 50]);
    let mut given = asker.part_of(&promising, share);
    // Beyond this, there are too many ways to finish the placement.
    while logic.open_locations().len() - given.items.len() > 5 {
        let location = asker.dice.pick(&logic.open_locations());
        given.items.insert(location, promising.items[&location]);
    }
    questions.push(fresh(Query::Generate { seed: asker.dice.between(0, 999) as u64 }, &given));
    let mut items = unplaced(logic, &given).expect("it is part of a placement of the pool");
    items.extend(logic.filler());
    if !items.is_empty() {
        questions.push(fresh(Query::Where { item: asker.dice.pick(&items) }, &given));
        questions.push(fresh(Query::WhereAssuming { item: asker.dice.pick(&items) }, &given));
    }

    for _ in 0..2 {
        let share = asker.dice.pick(&[0, 30, 70]);
        let given = asker.part_of(&promising, share);
        questions.push(Question { query: Query::Reach, given, progress: asker.progress(35) });
    }
    let needs = [(); 3].map(|()| asker.needs(&promising));
    questions.extend(needs.into_iter().max_by_key(|question| asker.richness(question)));
    questions
}

impl Asker<'_> {
    fn whole_placement(&mut self) -> Placement {
        let open = self.logic.open_locations();
        let mut contents: Vec<_> = self.logic.pool().into_iter().map(Some).collect();
        contents.resize(open.len(), self.logic.filler());
        let items = open.into_iter().zip(self.dice.shuffled(contents)).collect();
        Placement { items, ..self.dice.pick(&self.layouts) }
    }

    /// A few whole placements and their flaws, the nearest to valid first.
    fn judged_placements(&mut self) -> Vec<(Option<Flaw>, Placement)> {
        let mut drawn = Vec::new();
        for _ in 0..5 {
            let placement = self.whole_placement();
            drawn.push((self.brute.flaw(&placement).unwrap_or(Some(Flaw::Pool)), placement));
        }
        drawn.sort_by_key(|(flaw, _)| flaw.map(Reverse));
        drawn
    }

    /// It may leave locations out, and hold too few or too many copies.
    fn careless_placement(&mut self) -> Placement {
        let mut placement = self.whole_placement();
        if self.dice.percent(50) {
            placement.items.retain(|_, content| *content != self.logic.filler());
        }
        if self.dice.percent(15) {
            let location = self.dice.pick(&self.logic.open_locations());
            let item = self.dice.pick(&self.logic.pool());
            placement
                .items
                .insert(location, if self.dice.percent(50) { Some(item) } else { self.logic.filler() });
        }
        placement
    }

    /// Keeps about this share, in percent, of the choices.
    fn part_of(&mut self, whole: &Placement, share: u32) -> Placement {
        let mut part = Placement { joins: Default::default(), ..whole.clone() };
        part.items.retain(|_, _| self.dice.percent(share));
        part.randoms.retain(|_, _| self.dice.percent(share));
        for (&(shuffle, end), &other) in &whole.joins {
            if self.dice.percent(share) {
                part.join(self.logic, shuffle, end, other);
            }
        }
        part
    }

    /// `have` holds about this share, in percent, of the copies, and now and then more than there are.
    fn progress(&mut self, share: u32) -> Progress {
        let (logic, dice) = (self.logic, &mut *self.dice);
        let mut progress = Progress::default();
        let mut have = dice.each_with(share, logic.pool());
        have.extend(dice.each_with(3, logic.items.ids_where(|item| item.kind != ItemKind::Filler)));
        if dice.percent(35) {
            progress.done =
                dice.each_with(25, logic.steps.ids_where(|step| step.is_spot() || step.is_named_lock()));
            have.extend(dice.each_with(
                60,
                progress.done.iter().filter_map(|&id| logic.steps[id].fixed_item()).collect(),
            ));
        }
        if dice.percent(20) {
            progress.skip = dice.some(logic.steps.ids_where(Step::is_spot), 2);
            progress.skip.retain(|spot| !progress.done.contains(spot));
        }
        if dice.percent(20) {
            progress.at = dice.some(logic.nodes(), 1).pop();
        }
        have.into_iter().for_each(|item| *progress.have.entry(item).or_default() += 1);
        progress
    }

    /// How many items the answer to a `needs` names.
    fn richness(&self, needs: &Question) -> usize {
        let answer = self.brute.answer(needs).unwrap_or_default();
        answer["sets"].as_array().into_iter().flatten().filter_map(|set| Some(set.as_object()?.len())).sum()
    }

    fn needs(&mut self, whole: &Placement) -> Question {
        let logic = self.logic;
        let (have, placed) = (self.dice.pick(&[0, 0, 20]), self.dice.pick(&[0, 0, 25]));
        let (given, progress) = (self.part_of(whole, placed), self.progress(have));
        let spots = logic
            .steps
            .ids_where(|step| step.is_spot() && (!step.needs.is_true() || step.scope != logic.start));
        let nodes = logic.nodes().into_iter().filter(|&node| node != logic.start);
        let views = logic.steps.iter().filter_map(|(_, step)| match step.kind {
            StepKind::View { location } => Some(Target::View(location)),
            _ => None,
        });
        let mut targets = vec![Target::Goal; 4];
        targets.extend(spots.into_iter().map(Target::Spot).chain(nodes.map(Target::Node)).chain(views));
        let target = self.dice.pick(&targets);
        let query = match self.dice.between(0, 9) {
            0..3 => Query::Minimum { target },
            3..5 => Query::Needs { target, limit: Some(self.dice.between(1, 2) as usize) },
            _ => Query::Needs { target, limit: None },
        };
        Question { query, given, progress }
    }
}
