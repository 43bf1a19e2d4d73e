//! What a search does in one position: run its errands, see whether it meets the quest, list its branches.

use encodings::Unknown;

use super::index::RuleId;
use super::journal::Hop;
use super::prices::{Price, WayId};
use super::walk::{LabelId, Walk, after};
use super::{Position, Search, Terms, Tier};
use crate::play::levels::Levels;
use crate::play::map::{EdgeId, EdgeKind, PlaceId};
use crate::play::quest::{Quest, Target};
use crate::play::referee::State;
use crate::world::{Content, ItemId, NodeId, SpotId};

/// The walks from a position's anchor in one tier. The one back is made only when there is an errand to judge.
pub(super) struct Sight {
    tier: Tier,
    pub out: Walk,
    back: Option<Walk>,
}

/// Going to a label, and taking one edge there or just being there.
pub(super) struct Branch {
    tier: Tier,
    label: LabelId,
    hop: Option<Hop>,
    /// What the check for a gamble had to wish away.
    blame: Vec<usize>,
}

/// How to get back from an errand: perhaps one hop that the errand itself opens, then a label of the walk back.
struct Return {
    levels: Levels,
    hop: Option<Hop>,
    label: LabelId,
}

enum Progress {
    None,
    /// Errands were run, and the anchor stands.
    Gained,
    Moved,
}

impl Search<'_> {
    /// Runs all errands. `None` if that met the quest.
    pub(super) fn settle(&mut self, position: &mut Position) -> Result<Option<[Option<Sight>; 2]>, Unknown> {
        let mut sights = [None, None];
        let mut tier = Tier::Real;
        loop {
            self.effort.budget.check()?;
            let sight: &mut Sight = sights[tier as usize].get_or_insert_with(|| Sight {
                tier,
                out: Walk::new(self, position, tier, false),
                back: None,
            });
            sight.out.extend(self, position)?;
            if let Some((label, rule)) = self.arrival(position, sight) {
                self.go(position, sight, label);
                rule.into_iter().for_each(|rule| self.blame_arrival(position, sight, label, rule));
                return Ok(None);
            }
            tier = match self.run_errands(position, &mut sights, tier)? {
                Progress::None if tier == self.terms.tier => break,
                Progress::None => Tier::Hopeful,
                Progress::Gained => Tier::Real,
                Progress::Moved => {
                    sights = [None, None];
                    Tier::Real
                }
            };
        }
        self.survey(position, &sights)?;
        Ok(Some(sights))
    }

    fn blame_arrival(&mut self, position: &mut Position, sight: &Sight, label: LabelId, rule: RuleId) {
        let (price, levels) = (self.price(position, sight.tier, rule), sight.out.labels[label].levels);
        if let Some(way) = self.tariff.ways_of(price).find(|&way| levels.covers(self.tariff.ways[way].need)) {
            self.blame_rule(position, sight.tier, rule, way);
        }
    }

    /// A label at the place whose levels meet the rule.
    fn meeting(
        &mut self,
        position: &mut Position,
        sight: &Sight,
        place: PlaceId,
        rule: RuleId,
    ) -> Option<LabelId> {
        if !sight.out.reaches(place) {
            return None;
        }
        let price = self.price(position, sight.tier, rule);
        let meets =
            |levels: Levels| self.tariff.ways_of(price).any(|way| levels.covers(self.tariff.ways[way].need));
        sight.out.at(place).find(|&label| meets(sight.out.labels[label].levels))
    }

    fn viewing(&mut self, position: &mut Position, sight: &Sight, view: usize) -> Option<(LabelId, RuleId)> {
        let (board, index) = (self.board, self.index);
        board.world.views[view].at.iter().flat_map(|&node| board.map.places_of(node)).find_map(|place| {
            let rule = index.of_view[view][board.map.mode(place)];
            Some((self.meeting(position, sight, place, rule)?, rule))
        })
    }

    /// Where the quest is met, and by which rule. No quest has more than one of a goal, a view and nodes.
    fn arrival(&mut self, position: &mut Position, sight: &Sight) -> Option<(LabelId, Option<RuleId>)> {
        let (board, index, quest) = (self.board, self.index, self.terms.quest);
        if !quest.wanted.iter().all(|spot| position.state.marks[spot.index()]) {
            return None;
        }
        let found = if let Some(nodes) = &quest.stand {
            let mut places = nodes.iter().flat_map(|&node| board.map.places_of(node));
            return places.find_map(|place| sight.out.at(place).next()).map(|label| (label, None));
        } else if let Some(spot) = quest.view {
            let mut views = (0..board.world.views.len()).filter(|&view| board.world.views[view].spot == spot);
            views.find_map(|view| self.viewing(position, sight, view))
        } else if quest.goal {
            if index.of_goal.iter().all(|&rule| self.price(position, sight.tier, rule) == Price::BLOCKED) {
                return None;
            }
            sight.out.labels.iter().find_map(|label| {
                let rule = index.of_goal[board.map.mode(label.place)];
                Some((self.meeting(position, sight, label.place, rule)?, rule))
            })
        } else {
            return Some((LabelId::ANCHOR, None));
        };
        found.map(|(label, rule)| (label, Some(rule)))
    }

    /// Each label and way by which the player can take the edge.
    fn approaches(
        &mut self,
        position: &mut Position,
        sight: &Sight,
        edge: EdgeId,
    ) -> smallvec::SmallVec<[(LabelId, WayId); 2]> {
        let from = self.board.map.edges[edge].from;
        if !sight.out.reaches(from) {
            return Default::default();
        }
        let price = self.price(position, sight.tier, self.index.of_edge[edge]);
        let pairs =
            sight.out.at(from).flat_map(|label| self.tariff.ways_of(price).map(move |way| (label, way)));
        let can_take = |&(label, way): &(LabelId, WayId)| {
            let way = &self.tariff.ways[way];
            sight.out.labels[label].levels.covers(way.need) && self.can_pay(&position.state, &way.other)
        };
        pairs.filter(can_take).collect()
    }

    fn run_errands(
        &mut self,
        position: &mut Position,
        sights: &mut [Option<Sight>; 2],
        tier: Tier,
    ) -> Result<Progress, Unknown> {
        let (world, map) = (&self.board.world, &self.board.map);
        let Some(sight) = &mut sights[tier as usize] else { return Ok(Progress::None) };
        let (mut progress, mut harmful, mut is_back_current) = (Progress::None, None, false);
        let visits = self
            .visits(&position.state)
            .into_iter()
            .map(|place| (None, place, world.visited(map.node(place))));
        let tasks = std::mem::take(&mut self.tasks);
        let edges = tasks.iter().map(|&id| (id, &map.edges[id]));
        let errands =
            edges.filter_map(|(id, edge)| Some((Some(id), edge.from, edge.kind.fact(world)?))).chain(visits);
        for (edge, from, fact) in errands {
            if !sight.out.reaches(from) || position.state.marks[fact] || self.risky[fact] {
                continue;
            }
            let hops: smallvec::SmallVec<[_; 2]> = match edge {
                Some(id)
                    if map.edges[id].intricate
                        || self.is_unseen_trigger(&position.state, map.edges[id].to) =>
                {
                    continue;
                }
                Some(id) => self
                    .approaches(position, sight, id)
                    .into_iter()
                    .map(|(label, way)| (label, Some((id, way))))
                    .collect(),
                None => sight.out.at(from).map(|label| (label, None)).collect(),
            };
            for (label, hop) in hops {
                if hop.is_some_and(|(_, way)| !self.tariff.ways[way].other.is_empty()) {
                    continue;
                }
                let back = sight.back.get_or_insert_with(|| Walk::new(self, position, tier, true));
                if !std::mem::replace(&mut is_back_current, true) {
                    back.extend(self, position)?;
                }
                let Some(way_back) = self.way_back(position, sight, label, hop) else { continue };
                let is_sheltered = tier == Tier::Real && way_back.hop.is_none() && !self.harmful[fact];
                let Some(blame) = self.permit(position, sight, label, hop, is_sheltered)? else { continue };
                let branch = Branch { tier, label, hop, blame };
                if self.harmful[fact] {
                    harmful.get_or_insert(branch);
                } else {
                    self.run_errand(position, sight, branch, fact, way_back);
                    progress = Progress::Gained;
                }
                break;
            }
        }
        self.tasks = tasks;
        // What may close a way is done last, and alone, and the player goes on from there.
        if let (Progress::None, Some(branch)) = (&progress, harmful)
            && let Some(state) = self.state_after(&position.state, sights, &branch)
        {
            self.survey(position, sights)?;
            self.move_on(position, sights, branch, state);
            return Ok(Progress::Moved);
        }
        Ok(progress)
    }

    /// The places of the nodes that are worth visiting for their own sake.
    fn visits(&self, state: &State) -> Vec<PlaceId> {
        let (board, index) = (self.board, self.index);
        let unvisited = index.read_nodes.iter().filter(|&&node| !state.marks[board.world.visited(node)]);
        unvisited.flat_map(|&node| board.map.places_of(node)).collect()
    }

    fn way_back(
        &mut self,
        position: &mut Position,
        sight: &Sight,
        label: LabelId,
        hop: Option<Hop>,
    ) -> Option<Return> {
        let (map, back) = (&self.board.map, sight.back.as_ref()?);
        let start = &sight.out.labels[label];
        let (place, levels) = match hop {
            Some((edge, way)) => {
                let edge = &map.edges[edge];
                (edge.to, after(start.levels, &self.tariff.ways[way], edge.refill, position.capacity)?)
            }
            None => (start.place, start.levels),
        };
        if let Some(label) = back.covering(place, levels) {
            return Some(Return { levels, hop: None, label });
        }
        // A lock, or a room that shuts until its item is taken, opens its own way out.
        let (edge, state) = (&map.edges[hop?.0], &mut position.state);
        let fact = edge.kind.fact(&self.board.world)?;
        self.establish(state, fact, 1);
        let found = map.exits.get(place.index()).iter().find_map(|&id| {
            let exit = &map.edges[id];
            if exit.intricate || !back.reaches(exit.to) || self.is_unseen_trigger(state, exit.to) {
                return None;
            }
            let price = self.assess(state, sight.tier, self.index.of_edge[id]);
            self.tariff.ways_of(price).filter(|&way| self.tariff.ways[way].other.is_empty()).find_map(|way| {
                let label = back.covering(
                    exit.to,
                    after(levels, &self.tariff.ways[way], exit.refill, position.capacity)?,
                )?;
                Some(Return { levels, hop: Some((id, way)), label })
            })
        });
        self.establish(state, fact, -1);
        found
    }

    fn content(&self, fact: usize) -> Option<ItemId> {
        self.terms.referee.placement.contents.get(fact).and_then(|content| content.item())
    }

    /// Marks the fact and gains what it holds, or with -1 takes both back.
    fn establish(&self, state: &mut State, fact: usize, copies: i64) {
        state.marks.set(fact, copies > 0);
        self.content(fact).into_iter().for_each(|item| state.gain(&self.board.world, item, copies));
    }

    fn run_errand(
        &mut self,
        position: &mut Position,
        sight: &Sight,
        branch: Branch,
        fact: usize,
        way_back: Return,
    ) {
        let (world, map) = (&self.board.world, &self.board.map);
        let mut place =
            branch.hop.map_or(sight.out.labels[branch.label].place, |(edge, _)| map.edges[edge].to);
        self.record(position, sight, &branch);
        self.establish(&mut position.state, fact, 1);
        self.notice(
            position,
            self.content(fact).into_iter().flat_map(|item| world.gains(item)).chain([fact]),
        );
        if self.journal.is_none() && sight.tier == Tier::Real {
            return;
        }
        let home = sight
            .back
            .iter()
            .flat_map(|back| back.chain(way_back.label))
            .map(|label| (label.edge, label.way));
        let mut levels = way_back.levels;
        for hop @ (edge, way) in way_back.hop.into_iter().chain(home) {
            self.blame_hop(position, sight.tier, hop);
            let refill = self.refill(edge);
            if let Some(journal) = &mut self.journal {
                journal.returning.push((place, levels, hop));
                levels = levels.minus(self.tariff.ways[way].cost).plus(refill).min(position.capacity);
                place = map.edges[edge].to;
            }
        }
    }

    /// Notes the way to a label in the journal, and what it took wishing away.
    fn go(&mut self, position: &mut Position, sight: &Sight, label: LabelId) {
        if let Some(journal) = &mut self.journal {
            journal.go(&self.board.map, &sight.out, label);
        }
        if sight.tier == Tier::Hopeful {
            sight
                .out
                .chain(label)
                .for_each(|label| self.blame_hop(position, sight.tier, (label.edge, label.way)));
        }
    }

    fn record(&mut self, position: &mut Position, sight: &Sight, branch: &Branch) {
        self.go(position, sight, branch.label);
        position.blame.extend(&branch.blame);
        if let Some((edge, way)) = branch.hop {
            self.blame_rule(position, sight.tier, self.index.of_edge[edge], way);
            self.journal.iter_mut().for_each(|journal| journal.hops.push((edge, way)));
        }
    }

    fn blame_hop(&mut self, position: &mut Position, tier: Tier, (edge, way): Hop) {
        match self.board.map.edges[edge].kind {
            EdgeKind::Collect(spot) if !position.blame.contains(&spot.index()) => {
                position.blame.push(spot.index())
            }
            _ => self.blame_rule(position, tier, self.index.of_edge[edge], way),
        }
    }

    fn blame_rule(&mut self, position: &mut Position, tier: Tier, rule: RuleId, way: WayId) {
        let negations = self.index.negations.get(rule.index());
        if tier == Tier::Real || negations.is_empty() {
            return;
        }
        let price = self.price(position, Tier::Real, rule);
        if !self
            .tariff
            .ways_of(price)
            .any(|real| self.tariff.ways[real].is_as_good_as(&self.tariff.ways[way]))
        {
            let (world, least, state) = (&self.board.world, self.terms.least, &position.state);
            let has_changed = |fact: usize| match fact.checked_sub(world.gained(ItemId::new(0))) {
                Some(item) => state.held[item] != least.held[item],
                None => state.marks[fact] != least.marks[fact],
            };
            for &fact in negations.iter().filter(|&&fact| !self.terms.tracked[fact] && has_changed(fact)) {
                if !position.blame.contains(&fact) {
                    position.blame.push(fact);
                }
            }
        }
    }

    /// The state after a branch, unless it would set a variable outside its range.
    pub(super) fn state_after(
        &self,
        state: &State,
        sights: &[Option<Sight>; 2],
        branch: &Branch,
    ) -> Option<State> {
        let label = &sights[branch.tier as usize].as_ref()?.out.labels[branch.label];
        let content = branch.hop.map(|(edge, _)| self.terms.referee.content(self.board.map.edges[edge].step));
        self.state_at(state, label.place, label.levels, branch.hop, content.unwrap_or(Content::Empty))
    }

    fn state_at(
        &self,
        state: &State,
        place: PlaceId,
        levels: Levels,
        hop: Option<Hop>,
        content: Content,
    ) -> Option<State> {
        let (board, mut state) = (self.board, state.clone());
        let paid = hop.map_or(Levels::ZERO, |(_, way)| self.tariff.ways[way].cost);
        self.set_anchor(&mut state, place, levels.minus(paid));
        if let Some((edge, way)) = hop {
            let step = board.map.edges[edge].step;
            self.terms.referee.apply(&mut state, step, &self.tariff.ways[way].other, content).then_some(())?;
            if self.terms.is_dry && matches!(board.map.edges[edge].kind, EdgeKind::Collect(_)) {
                self.set_anchor(&mut state, place, levels.minus(paid));
            }
        }
        // Having been to a node that nothing asks about must not set two states apart.
        state.marks.set(board.world.visited(state.node), board.hazards.is_read(&board.world, state.node));
        Some(state)
    }

    /// Takes a branch that leads to `state`.
    pub(super) fn move_on(
        &mut self,
        position: &mut Position,
        sights: &[Option<Sight>; 2],
        branch: Branch,
        state: State,
    ) {
        let world = &self.board.world;
        sights[branch.tier as usize].iter().for_each(|sight| self.record(position, sight, &branch));
        let before = std::mem::replace(&mut position.state, state);
        let marks = position.state.marks.difference(&before.marks);
        let items = (0..world.items.len()).filter(|&item| before.held[item] != position.state.held[item]);
        let facts: Vec<usize> = marks.chain(items.map(|item| world.gained(ItemId::new(item)))).collect();
        self.notice(position, facts.into_iter());
        position.prices.iter_mut().for_each(|prices| prices.forget(&self.index.volatile, true));
    }

    /// All that the player could do next but walk. The likeliest to lead on come last.
    pub(super) fn branches(
        &mut self,
        position: &mut Position,
        sights: &mut [Option<Sight>; 2],
    ) -> Result<Vec<Branch>, Unknown> {
        let (world, map) = (&self.board.world, &self.board.map);
        let edges: Vec<EdgeId> = self.tasks.iter().chain(&self.index.forks).copied().collect();
        let mut branches: Vec<(bool, Branch)> = Vec::new();
        for sight in sights.iter().flatten() {
            let (tier, real) = (sight.tier, branches.len());
            for &id in &edges {
                let edge = &map.edges[id];
                if edge.kind.fact(world).is_some_and(|fact| position.state.marks[fact]) {
                    continue;
                }
                let is_fork = edge.kind != EdgeKind::Repeat
                    || edge.intricate
                    || self.is_unseen_trigger(&position.state, edge.to);
                for (label, way) in self.approaches(position, sight, id) {
                    let levels = sight.out.labels[label].levels;
                    let is_known = |(_, known): &(bool, Branch)| {
                        let known_levels = sights[0].as_ref().map(|real| real.out.labels[known.label].levels);
                        known.hop == Some((id, way)) && known_levels.is_some_and(|known| known.covers(levels))
                    };
                    if (!is_fork && self.tariff.ways[way].other.is_empty())
                        || branches[..real].iter().any(is_known)
                    {
                        continue;
                    }
                    let hop = Some((id, way));
                    if let Some(blame) = self.permit(position, sight, label, hop, false)? {
                        let returns = self.way_back(position, sight, label, hop).is_some();
                        branches.push((returns, Branch { tier, label, hop, blame }));
                    }
                }
            }
            for place in self.visits(&position.state) {
                let visit = |label| (false, Branch { tier, label, hop: None, blame: Vec::new() });
                branches.extend(sight.out.at(place).map(visit));
            }
        }
        branches.sort_by_key(|(returns, branch)| {
            (branch.tier == Tier::Real, *returns, std::cmp::Reverse(branch.label))
        });
        Ok(branches.into_iter().map(|(_, branch)| branch).collect())
    }

    /// `None` if taking the hop is a gamble that the quest forbids, or else what it takes wishing away to say
    /// so. A hop `is_sheltered` if the player can walk back from it to all that the sight reaches.
    fn permit(
        &mut self,
        position: &Position,
        sight: &Sight,
        label: LabelId,
        hop: Option<Hop>,
        is_sheltered: bool,
    ) -> Result<Option<Vec<usize>>, Unknown> {
        let (world, map, mut blame) = (&self.board.world, &self.board.map, Vec::new());
        let spot = match hop.map(|(edge, _)| map.edges[edge].kind) {
            Some(EdgeKind::Collect(spot)) if world.spots[spot].fixed.is_none() => spot,
            _ => return Ok(Some(blame)),
        };
        for gamble in self.terms.quest.gambles.iter().filter(|gamble| !gamble.except[spot.index()]) {
            let havens = gamble.havens.ones().map(NodeId::new);
            if is_sheltered
                && havens.clone().flat_map(|node| map.places_of(node)).any(|place| sight.out.reaches(place))
            {
                continue;
            }
            let label = &sight.out.labels[label];
            let Some(state) = self.state_at(&position.state, label.place, label.levels, hop, Content::Empty)
            else {
                return Ok(None);
            };
            let mut skipped = self.terms.skipped.clone();
            skipped.extend(world.open_spots().map(SpotId::index));
            let quest = Quest { stand: Some(havens.collect()), ..Quest::default() };
            match Search::new(Terms { quest: &quest, skipped: &skipped, tier: sight.tier, ..self.terms })
                .run(state)?
            {
                Some(wished) => blame.extend(wished),
                None => return Ok(None),
            }
        }
        Ok(Some(blame))
    }

    fn can_collect(&mut self, position: &mut Position, sight: &Sight, spot: SpotId) -> Result<bool, Unknown> {
        let content = self.terms.referee.placement.contents[spot];
        for &edge in self.board.map.establishing.get(spot.index()) {
            for (label, way) in self.approaches(position, sight, edge) {
                let (at, hop) = (&sight.out.labels[label], Some((edge, way)));
                if (!self.risky[spot.index()]
                    || self.state_at(&position.state, at.place, at.levels, hop, content).is_some())
                    && self.permit(position, sight, label, hop, false)?.is_some()
                {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Adds what the position has or can get in one step to the surveys, if they are kept.
    fn survey(&mut self, position: &mut Position, sights: &[Option<Sight>; 2]) -> Result<(), Unknown> {
        let Some(mut surveys) = self.surveys.take() else { return Ok(()) };
        let world = &self.board.world;
        for sight in sights.iter().flatten() {
            let survey = &mut surveys[usize::from(sight.tier == Tier::Hopeful || !position.blame.is_empty())];
            for spot in SpotId::all(world.spots.len()).filter(|spot| !self.terms.skipped[spot.index()]) {
                if !survey.has(Target::Spot(spot)) {
                    survey.insert(
                        Target::Spot(spot),
                        position.state.marks[spot.index()] || self.can_collect(position, sight, spot)?,
                    );
                }
            }
            for (view, target) in world.views.iter().map(|view| Target::View(view.spot)).enumerate() {
                if !survey.has(target) {
                    survey.insert(target, self.viewing(position, sight, view).is_some());
                }
            }
        }
        self.surveys = Some(surveys);
        self.effort.budget.check()
    }
}
