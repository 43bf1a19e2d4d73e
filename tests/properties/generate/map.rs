//! Draws places and steps, and then what each of them needs and does.

use super::Generator;
use crate::model::{
    Binary, Domain, Effect, End, Ends, Expr, Item, ItemKind, Op, Pairing, Place, Shuffle, Step, StepKind,
    TOP, number,
};

impl Generator {
    pub(super) fn lay_out_map(&mut self) {
        self.logic.places.push(Place::default());
        for _ in 0..self.how_many(self.may.regions, 3) {
            let parent = self.some_region();
            self.logic.places.push(Place { parent: Some(parent), ..Place::default() });
        }
        let needs_nodes = self.may.locks || self.may.shuffles || self.may.one_way;
        if needs_nodes || self.dice.percent(88) {
            self.logic.start = self.add_node();
            for _ in 0..self.dice.between(needs_nodes.into(), if self.may.shuffles { 2 } else { 3 }) {
                let (from, to) = (self.some_node(), self.add_node());
                self.connect(from, to);
            }
            for _ in 0..self.how_many(self.may.shuffles, 2) {
                self.add_shuffle();
            }
            self.add_shortcuts();
        }
        self.add_spots();
        let actions = self.may.variables || self.may.resources;
        for _ in 0..i64::from(self.may.age) + self.how_many(actions, 2) {
            self.add_somewhere(StepKind::Action);
        }
        for _ in 0..self.how_many(self.may.views, 3) {
            let location = self.dice.pick(&self.logic.steps.ids_where(Step::is_location));
            self.add_somewhere(StepKind::View { location });
        }
    }

    fn some_region(&mut self) -> usize {
        self.dice.pick(&self.logic.places.ids_where(|place| !place.is_node))
    }

    fn some_node(&mut self) -> usize {
        self.dice.pick(&self.logic.nodes())
    }

    fn add_node(&mut self) -> usize {
        let parent = Some(self.some_region());
        self.logic.places.push(Place { parent, is_node: true, ..Place::default() })
    }

    fn add_step(&mut self, scope: usize, kind: StepKind) -> usize {
        self.logic.steps.push(Step { scope, kind, needs: Expr::default(), effects: Vec::new() })
    }

    fn add_somewhere(&mut self, kind: StepKind) -> usize {
        let scope = match self.dice.between(0, 19) {
            _ if self.logic.start == TOP => self.some_region(),
            0 | 1 => self.some_region(),
            2..7 => self.logic.start,
            _ => self.some_node(),
        };
        self.add_step(scope, kind)
    }

    fn connect(&mut self, from: usize, to: usize) {
        let one_way_chance = if self.may.one_way { 45 } else { 25 * u32::from(self.may.warp_home) };
        let ends = Ends { from, to, two_way: !self.dice.percent(one_way_chance) };
        let kind = match self.may.locks && self.dice.percent(55) {
            true => StepKind::Lock { ends, named: self.dice.percent(40), always: Expr::default() },
            false => StepKind::Link(ends),
        };
        let region = self.some_region();
        let scope = self.dice.weighted(&[(6, TOP), (3, from), (1, region)]);
        self.add_step(scope, kind);
    }

    fn add_shortcuts(&mut self) {
        for _ in 0..self.dice.between(0, 2) + i64::from(self.may.one_way) {
            let (a, b) = (self.some_node(), self.some_node());
            if a != b {
                // Mostly back towards the start, since all else leads away from it.
                let (from, to) = if self.dice.percent(70) { (a.max(b), a.min(b)) } else { (a, b) };
                self.connect(from, to);
            }
        }
        if (self.may.warp_home || self.may.one_way) && self.dice.percent(30) {
            let (scope, to) = (self.dice.pick(&self.logic.places.ids()), self.some_node());
            self.add_step(scope, StepKind::Warp { to });
        }
        if self.may.warp_home {
            self.add_step(TOP, StepKind::Warp { to: self.logic.start });
        }
    }

    /// No node is in two ends. Left ends are joined to the rest of the map, and right ends may not be.
    fn add_shuffle(&mut self) {
        let is_first = self.logic.shuffles.ids().is_empty();
        if self.logic.nodes().len() > 6 {
            return;
        }
        let one_way = u32::from(self.may.one_way || self.may.warp_home) * 2;
        let pairing =
            self.dice.weighted(&[(one_way, Pairing::OneWay), (3, Pairing::TwoWay), (3, Pairing::Freely)]);
        let (rows, width) =
            if is_first { self.dice.weighted(&[(6, (2, 1)), (2, (3, 1)), (2, (2, 2))]) } else { (2, 1) };
        let mut unused = if is_first { self.dice.shuffled(self.logic.nodes()) } else { Vec::new() };
        let mut ends = vec![End { nodes: Vec::new(), needs: Expr::default() }; 2 * rows];
        for end in (0..2 * rows).step_by(2).chain((1..2 * rows).step_by(2)) {
            for _ in 0..width {
                let node = unused.pop().unwrap_or_else(|| {
                    let neighbour = ends[end].nodes.first().copied().unwrap_or_else(|| self.some_node());
                    let node = self.add_node();
                    if end % 2 == 0 || !ends[end].nodes.is_empty() || self.dice.percent(20) {
                        self.connect(neighbour, node);
                    }
                    node
                });
                ends[end].nodes.push(node);
            }
        }
        self.logic.shuffles.push(Shuffle { pairing, ends });
    }

    fn add_spots(&mut self) {
        let mut pool = self.dice.shuffled(self.logic.pool());
        while pool.len() > 1 && self.dice.percent(if pool.len() > 4 { 60 } else { 20 }) {
            self.add_somewhere(StepKind::Location { fixed: pool.pop() });
        }
        for _ in 0..self.how_many(self.may.events, 2) {
            let gives = self.draw_gifts(50);
            let item = self.logic.items.push(Item { copies: 1, gives, ..Item::default() });
            self.logic.items[item].kind = ItemKind::Event(self.add_somewhere(StepKind::Event { item }));
        }
        let spare = if pool.len() > 4 { 0 } else { self.dice.between(0, 2) };
        let open = pool.len() as i64 + spare;
        let has_cells = self.may.keys && self.logic.start != TOP && open > 2 && self.dice.percent(30);
        let cells = if has_cells { self.dice.between(2, 3.min(open - 1)) } else { 0 };
        for _ in cells..open {
            self.add_somewhere(StepKind::Location { fixed: None });
        }
        if has_cells {
            self.add_cells(cells);
        }
    }

    /// Dead ends that are all alike, each behind a door of its own.
    fn add_cells(&mut self, cells: i64) {
        let (hall, key) = (self.some_node(), self.dice.pick(&self.keys()));
        for _ in 0..cells {
            let parent = self.logic.places[hall].parent;
            let cell = self.logic.places.push(Place { parent, is_node: true, ..Place::default() });
            let ends = Ends { from: hall, to: cell, two_way: true };
            let door = self.add_step(TOP, StepKind::Lock { ends, named: false, always: Expr::default() });
            self.logic.steps[door].needs = Op::SpendItem(key).of([number(1)]);
            let chest = self.add_step(cell, StepKind::Location { fixed: None });
            self.settled.extend([door, chest]);
        }
    }

    pub(super) fn write_requirements(&mut self) {
        let strictness = self.dice.pick(&[25, 40, 60]);
        for id in self.logic.steps.ids() {
            if !self.settled.contains(&id) {
                self.write_step(id, strictness);
            }
        }
        for id in self.logic.places.ids().into_iter().skip(1) {
            let holds_start = self.logic.is_within(self.logic.start, id);
            let chance = if holds_start {
                6
            } else if self.logic.places[id].is_node {
                12
            } else {
                60
            };
            if self.may.regions && self.dice.percent(chance) {
                self.logic.places[id].needs = self.condition(1);
            }
            self.logic.places[id].on_enter = self.draw_effects(if holds_start { 10 } else { 22 });
            self.logic.places[id].detached =
                self.logic.places[id].parent != Some(TOP) && self.dice.percent(15);
        }
        for id in [self.plain_items(), self.keys()].concat() {
            self.logic.items[id].effects = self.draw_effects(25);
        }
        for id in self.logic.shuffles.ids() {
            for end in (0..self.logic.shuffles[id].ends.len()).step_by(2) {
                self.logic.shuffles[id].ends[end].needs = self.passage(strictness / 2);
            }
        }
        self.logic.goal = self.goal();
    }

    /// With this chance in percent, a condition.
    fn perhaps(&mut self, chance: u32) -> Expr {
        let depth = self.dice.pick(&[0, 1, 1, 2]);
        if self.dice.percent(chance) { self.condition(depth) } else { Expr::default() }
    }

    /// What a step that can be repeated asks for.
    fn passage(&mut self, strictness: u32) -> Expr {
        if self.may.resources && self.dice.percent(40) {
            self.price(Self::spend_level)
        } else if self.may.keys && self.may.tolls && self.dice.percent(25) {
            self.price(Self::spend_key)
        } else {
            self.perhaps(strictness)
        }
    }

    fn write_step(&mut self, id: usize, strictness: u32) {
        let Step { scope, kind, .. } = self.logic.steps[id].clone();
        let is_first_action =
            self.logic.steps.ids_where(|step| matches!(step.kind, StepKind::Action)).first() == Some(&id);
        let key_chance = if self.logic.start == TOP { 40 } else { 12 };
        let (needs, effects) = match kind {
            StepKind::View { .. } => (self.perhaps(35), Vec::new()),
            StepKind::Warp { to } if scope == TOP && to == self.logic.start => return,
            StepKind::Action if self.may.age && is_first_action => {
                (self.perhaps(strictness), vec![self.change_of_age()])
            }
            StepKind::Action => (self.passage(strictness / 2), self.draw_effects(100)),
            StepKind::Link(_) | StepKind::Warp { .. } => (self.passage(strictness), self.draw_effects(12)),
            StepKind::Lock { ends, named, .. } => {
                let always = if self.dice.percent(25) { self.passage(60) } else { Expr::default() };
                self.logic.steps[id].kind = StepKind::Lock { ends, named, always };
                let takes_key = self.may.keys && self.dice.percent(88);
                (
                    if takes_key { self.price(Self::spend_key) } else { self.passage(80) },
                    self.draw_effects(20),
                )
            }
            _ if self.may.keys && self.dice.percent(key_chance) => (self.price(Self::spend_key), Vec::new()),
            _ if self.may.resources && self.dice.percent(25) => {
                (self.price(Self::spend_level), self.draw_effects(15))
            }
            _ => (self.perhaps(strictness), self.draw_effects(15)),
        };
        (self.logic.steps[id].needs, self.logic.steps[id].effects) = (needs, effects);
    }

    fn change_of_age(&self) -> Effect {
        let (age, [child, adult]) = (Op::Variable(0).leaf(), [0, 1].map(|value| Op::Mode(value).leaf()));
        Effect::Set(
            0,
            match self.logic.variables[0].domain {
                Domain::Bool => Op::Not.of([age]),
                _ => Op::If.of([Binary::Equal.of(age, child.clone()), adult, child]),
            },
        )
    }

    fn goal(&mut self) -> Expr {
        let part = |this: &mut Self| match this.dice.between(0, 9) {
            0..3 => this.history(),
            3..6 => Op::All(this.dice.some(this.plain_items(), 3)).leaf(),
            _ => this.condition(1),
        };
        let first = if self.dice.percent(75) { self.plain_item() } else { part(self) };
        if self.dice.percent(85) { Op::And.of([first, part(self)]) } else { first }
    }
}
