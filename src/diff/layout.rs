//! The layouts in which two games are compared: those that obey the `require`s of both.

use encodings::{Budget, Engine, Solver, Unknown};

use super::joint::{Joint, Side};
use crate::AskError;
use crate::play::{Choice, Reads};
use crate::solve::Encoding;
use crate::world::{Domain, ExprId, Leaf, NodeId, Placement, RandomId, Range};

/// The most layouts that are listed.
const LIST_LIMIT: usize = 128;
/// A shuffle with more ends has too many anyway, and each takes the solver a while, so then only two are.
const FEW_ENDS: usize = 8;

/// Its placements have no contents, so that they are cheap to copy and serve either game.
pub(super) struct Common<'a> {
    joint: &'a Joint<'a>,
    /// It decides the randoms that neither game reads.
    given: Placement,
    /// Never empty.
    pub listed: Vec<Placement>,
    pub is_complete: bool,
}

pub(super) fn common<'a>(joint: &'a Joint<'a>, budget: &Budget) -> Result<Common<'a>, AskError> {
    let [old, new] = &joint.sides;
    if randoms(old) != randoms(new) || shuffles(old) != shuffles(new) {
        let why = "the two logics declare different randoms or shuffles, so no layout fits both";
        return Err(Unknown::GaveUp(why.into()).into());
    }
    let mut given = Placement { contents: Vec::new(), ..old.world().blank_placement() };
    for (id, random) in RandomId::all(given.randoms.len()).zip(&old.world().randoms) {
        if !joint.ranges.contains_key(&Leaf::Random(id)) {
            given.randoms[id] = Some(random.domain.range().low);
        }
    }
    let mut common = Common { joint, given, listed: Vec::new(), is_complete: false };
    let (mut encoding, mut solver) = (common.encoding(), Solver::new(Engine::Varisat, budget));
    let limit =
        if old.world().shuffles.iter().any(|shuffle| shuffle.left.len() > FEW_ENDS) { 1 } else { LIST_LIMIT };
    while !common.is_complete && common.listed.len() <= limit {
        match solver.solve(&mut encoding.formula, &[])? {
            Some(model) => {
                let mut layout = common.given.clone();
                encoding.read_layout(&model, &mut layout);
                let departures = layout.choices(old.world()).into_iter().map(|choice| match choice {
                    Choice::Random(random, value) => !encoding.formula.is(encoding.randoms[random], value),
                    Choice::Join(join) => {
                        !encoding.joins[join.shuffle][join.left as usize][join.right as usize]
                    }
                });
                let departures: Vec<_> = departures.collect();
                encoding.assert_any(departures);
                common.listed.push(layout);
            }
            None => common.is_complete = true,
        }
    }
    if common.listed.is_empty() {
        return Err(AskError::Refused(
            "no way to decide the randoms and shuffles obeys both logics' `require`s".into(),
        ));
    }
    Ok(common)
}

impl<'a> Common<'a> {
    /// Variables for a layout, bound by the `require`s that do not read `placed`.
    pub fn encoding(&self) -> Encoding<'a> {
        let mut encoding = Encoding::new(&self.joint.sides[0].game.board, &self.given);
        for side in &self.joint.sides {
            let reads_placed = |&require: &ExprId| Reads::of(&side.world().exprs, [require]).has_placed();
            // Both number their layouts alike, so the variables serve either.
            encoding.board = &side.game.board;
            let requires = side.game.rules.requires.iter().map(|require| require.1);
            requires
                .filter(|require| !reads_placed(require))
                .for_each(|require| encoding.require(require, &[]));
        }
        encoding
    }
}

fn randoms<'a>(side: &Side<'a>) -> Vec<(&'a str, Range, Vec<&'a str>)> {
    let world = side.world();
    let randoms = world.randoms.iter().map(|random| {
        let names = match &random.domain {
            Domain::Items(items) => items.iter().map(|&item| &*world.items[item].head.path).collect(),
            Domain::Enum(values) => values.iter().map(|value| &*value.0).collect(),
            Domain::Bool | Domain::Number(_) => Vec::new(),
        };
        (&*random.head.path, random.domain.range(), names)
    });
    randoms.collect()
}

fn shuffles(side: &Side) -> Vec<(bool, Vec<usize>)> {
    let name = |end: &Vec<NodeId>| side.nodes.joint[end[0]];
    let shuffles = side.world().shuffles.iter();
    shuffles
        .map(|shuffle| (shuffle.freely, shuffle.left.iter().chain(&shuffle.right).map(name).collect()))
        .collect()
}
