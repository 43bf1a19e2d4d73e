//! The world as a graph. A *place* is a node with one value for each mapped variable, and an *edge* is a step
//! taken from one place, with those values folded into what it needs.

use rustc_hash::FxHashMap;

use super::levels::Levels;
use super::lists::Lists;
use super::polarity::Reads;
use super::referee::State;
use super::roles::Roles;
use crate::ids::ids;
use crate::world::{
    Effect, Expr, ExprId, Exprs, Leaf, LockId, NodeId, Operator, Purse, Range, SpotId, Step, StepId,
    StepKind, World,
};

ids! {
    pub(crate) PlaceId;
    pub(crate) EdgeId;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EdgeKind {
    /// An action or a move. Through a lock, it needs the lock to be open.
    Repeat,
    Collect(SpotId),
    /// The first passage through a lock.
    Open(LockId),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub from: PlaceId,
    pub to: PlaceId,
    pub step: StepId,
    pub kind: EdgeKind,
    pub needs: ExprId,
    /// What it adds to the walked resources. The refills of a spot are not counted.
    pub refill: Levels,
    /// Whether it changes an intricate variable or resource.
    pub intricate: bool,
}

#[derive(Debug)]
pub(crate) struct Map {
    /// The world's expressions under their own ids, and those of the edges.
    pub exprs: Exprs,
    pub roles: Roles,
    pub places: usize,
    pub edges: Vec<Edge>,
    /// By place: the repeatable edges that leave it, and those that end in it.
    pub exits: Lists<EdgeId>,
    pub entrances: Lists<EdgeId>,
    /// By the fact that they establish: the edges that collect a spot or open a lock.
    pub establishing: Lists<EdgeId>,
    /// By mode.
    pub goal: Vec<ExprId>,
    /// By view and mode.
    pub views: Vec<Vec<ExprId>>,
    /// For a `spend` of a resource: whether a full resource would cover it.
    pub affordable: FxHashMap<ExprId, ExprId>,
    /// Where every fresh game begins, unless that depends on items or randoms.
    pub start: Option<PlaceId>,
}

impl Map {
    pub fn new(world: &World, conditions: &Reads) -> Self {
        let roles = Roles::new(world, conditions);
        let folded = vec![vec![None; world.exprs.len()]; roles.modes];
        let mut builder =
            Builder { world, roles: &roles, exprs: world.exprs.clone(), folded, edges: Vec::new() };
        for (id, step) in StepId::all(world.steps.len()).zip(&world.steps) {
            builder.add_step(id, step);
        }
        let mut by_mode = |expr| (0..roles.modes).map(|mode| builder.fold(expr, mode)).collect::<Vec<_>>();
        let goal = by_mode(world.goal);
        let views = world.views.iter().map(|view| by_mode(view.needs)).collect();
        let start = builder.start();
        let Builder { mut exprs, edges, .. } = builder;
        let affordable = affordable(world, &mut exprs);

        let places = world.nodes.len() * roles.modes;
        let all = EdgeId::all(edges.len()).zip(&edges);
        let repeatable = all.clone().filter(|(_, edge)| edge.kind == EdgeKind::Repeat);
        Self {
            exits: Lists::group(places, repeatable.clone().map(|(id, edge)| (edge.from.index(), id))),
            entrances: Lists::group(places, repeatable.map(|(id, edge)| (edge.to.index(), id))),
            establishing: Lists::group(
                world.spots.len() + world.locks.len(),
                all.filter_map(|(id, edge)| Some((edge.kind.fact(world)?, id))),
            ),
            exprs,
            roles,
            places,
            edges,
            goal,
            views,
            affordable,
            start,
        }
    }

    #[inline]
    pub fn place(&self, node: NodeId, mode: usize) -> PlaceId {
        PlaceId::new(node.index() * self.roles.modes + mode)
    }

    /// Where the player of that state is.
    pub fn place_in(&self, state: &State) -> PlaceId {
        self.place(state.node, self.roles.mode_of(&state.variables))
    }

    /// Gives the state the node and the mapped values of the place.
    pub fn put(&self, state: &mut State, place: PlaceId) {
        state.node = self.node(place);
        for mapped in self.roles.mapped.iter().flatten() {
            state.variables[mapped.variable] = mapped.value_in(self.mode(place));
        }
    }

    pub fn places_of(&self, node: NodeId) -> impl Iterator<Item = PlaceId> + Clone {
        (0..self.roles.modes).map(move |mode| self.place(node, mode))
    }

    #[inline]
    pub fn node(&self, place: PlaceId) -> NodeId {
        NodeId::new(place.index() / self.roles.modes)
    }

    #[inline]
    pub fn mode(&self, place: PlaceId) -> usize {
        place.index() % self.roles.modes
    }
}

impl EdgeKind {
    /// The fact that taking it establishes, once.
    #[inline]
    pub fn fact(self, world: &World) -> Option<usize> {
        match self {
            Self::Repeat => None,
            Self::Collect(spot) => Some(world.collected(spot)),
            Self::Open(lock) => Some(world.opened(lock)),
        }
    }
}

fn affordable(world: &World, exprs: &mut Exprs) -> FxHashMap<ExprId, ExprId> {
    let tests = ExprId::all(exprs.len()).filter_map(|spend| {
        let Expr::Spend(Purse::Resource(id), amount) = exprs[spend] else { return None };
        let resource = &world.resources[id];
        let room = exprs.binary(Operator::Subtract, resource.capacity, resource.floor).ok()?;
        let room = exprs.binary(Operator::Max, room, ExprId::FALSE).ok()?;
        Some((spend, exprs.at_most(amount, room)))
    });
    tests.collect()
}

struct Builder<'a> {
    world: &'a World,
    roles: &'a Roles,
    exprs: Exprs,
    /// By mode and expression of the world.
    folded: Vec<Vec<Option<ExprId>>>,
    edges: Vec<Edge>,
}

impl Builder<'_> {
    fn add_step(&mut self, id: StepId, step: &Step) {
        for mode in 0..self.roles.modes {
            let [guard, needs, always] =
                [step.guard, step.needs, step.always].map(|expr| self.fold(expr, mode));
            let first = self.exprs.all([guard, needs, always]);
            match step.kind {
                StepKind::Collect(spot) => {
                    self.add_edges(id, EdgeKind::Collect(spot), mode, first, &step.effects)
                }
                StepKind::Move { lock: Some(lock), .. } => {
                    self.add_edges(id, EdgeKind::Open(lock), mode, first, &step.effects);
                    let opened = self.exprs.read(Leaf::Opened(lock), Range::TRUTH);
                    let later = self.exprs.all([guard, opened, always]);
                    self.add_edges(id, EdgeKind::Repeat, mode, later, &[]);
                }
                _ => self.add_edges(id, EdgeKind::Repeat, mode, first, &step.effects),
            }
        }
    }

    fn add_edges(&mut self, step: StepId, kind: EdgeKind, mode: usize, needs: ExprId, own: &[Effect]) {
        let (world, roles) = (self.world, self.roles);
        if needs == ExprId::FALSE {
            return;
        }
        for &node in world.steps[step].at.iter() {
            let end = if let StepKind::Move { to, .. } = world.steps[step].kind { to } else { node };
            let (mut refill, mut intricate) = (Levels::ZERO, false);
            let mut outcomes = smallvec::smallvec![(mode, needs)];
            for effect in own.iter().copied().chain(world.entered(node, end)) {
                intricate |= roles.is_intricate(effect);
                outcomes = self.after(effect, outcomes);
                if let (Effect::Refill(resource, amount), EdgeKind::Repeat | EdgeKind::Open(_)) =
                    (effect, kind)
                    && let Some(lane) = roles.lane(resource)
                {
                    let amount = amount.map_or(i64::MAX, |amount| self.exprs.range(amount).low);
                    refill = refill.plus(Levels::ZERO.with(lane, amount));
                }
            }
            let from = PlaceId::new(node.index() * roles.modes + mode);
            for (mode, needs) in outcomes {
                let to = PlaceId::new(end.index() * roles.modes + mode);
                let changes = from != to || intricate || refill != Levels::ZERO || self.exprs.spends(needs);
                if changes || kind != EdgeKind::Repeat {
                    self.edges.push(Edge { from, to, step, kind, needs, refill, intricate });
                }
            }
        }
    }

    /// The modes that an effect can lead to, and what each then needs.
    fn after(&mut self, effect: Effect, before: Outcomes) -> Outcomes {
        let Effect::Set(variable, value) = effect else { return before };
        let Some(mapped) = self.roles.mapped[variable] else { return before };
        let mut after = Outcomes::new();
        for (mode, needs) in before {
            let value = self.fold(value, mode);
            for candidate in (0..mapped.size).map(|offset| mapped.low + offset as i64) {
                let constant = self.exprs.constant(candidate);
                let chosen = match self.exprs.equal(value, constant) {
                    ExprId::FALSE => continue,
                    _ if mapped.worse == Some(candidate) => ExprId::TRUE,
                    chosen => chosen,
                };
                let outcome = (mapped.mode_with(mode, candidate), self.exprs.all([needs, chosen]));
                match after.iter_mut().find(|(mode, _)| *mode == outcome.0) {
                    Some((_, needs)) => *needs = self.exprs.any([*needs, outcome.1]),
                    None => after.push(outcome),
                }
            }
        }
        after
    }

    fn start(&mut self) -> Option<PlaceId> {
        let world = self.world;
        let mut mode = 0;
        for mapped in self.roles.mapped.iter().flatten() {
            mode =
                mapped.mode_with(mode, world.exprs.range(world.variables[mapped.variable].initial).single()?);
        }
        let effects = world.nodes[world.start].entries.iter().flat_map(|&entry| &world.entries[entry]);
        let outcomes =
            effects.fold(smallvec::smallvec![(mode, ExprId::TRUE)], |all, &effect| self.after(effect, all));
        let [(mode, ExprId::TRUE)] = outcomes[..] else { return None };
        Some(PlaceId::new(world.start.index() * self.roles.modes + mode))
    }

    /// `expr` with the mapped variables at their values in `mode`.
    fn fold(&mut self, expr: ExprId, mode: usize) -> ExprId {
        if let Some(folded) = self.folded[mode][expr] {
            return folded;
        }
        let world = self.world;
        let original = world.exprs[expr].operands();
        let operands: smallvec::SmallVec<[ExprId; 8]> =
            original.iter().map(|&id| self.fold(id, mode)).collect();
        let exprs = &mut self.exprs;
        let folded = match world.exprs[expr] {
            Expr::Read(Leaf::Variable(variable)) => {
                self.roles.mapped[variable].map_or(expr, |mapped| exprs.constant(mapped.value_in(mode)))
            }
            // The two directions of a free pairing are one condition.
            Expr::Read(Leaf::Joined(shuffle, a, b)) if world.shuffles[shuffle].freely => {
                exprs.read(Leaf::Joined(shuffle, a.min(b), a.max(b)), Range::TRUTH)
            }
            _ if operands[..] == *original => expr,
            Expr::Constant(_) | Expr::Read(_) => expr,
            Expr::Not(_) => exprs.not(operands[0]),
            Expr::All(_) => exprs.all(operands),
            Expr::Any(_) => exprs.any(operands),
            Expr::If(_) => exprs.choose(operands[0], operands[1], operands[2]),
            Expr::Binary(operator, _) => {
                exprs.binary(operator, operands[0], operands[1]).expect("narrower operands add no fault")
            }
            Expr::Spend(purse, _) => exprs.spend(purse, operands[0]),
        };
        self.folded[mode][expr] = Some(folded);
        folded
    }
}

type Outcomes = smallvec::SmallVec<[(usize, ExprId); 2]>;
