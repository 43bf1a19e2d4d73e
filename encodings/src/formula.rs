//! The store of terms and assertions, and the boolean operators.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::term::{Bool, Int, Node, conjuncts};

/// Terms, and the assertions made of them. It only grows.
///
/// Equal terms are stored once, and whatever constants and bounds settle is folded away.
///
/// Every integer term should fit `i64` by its bounds, and no divisor's bounds may include 0. Breaking
/// either rule never yields a wrong answer: where it matters, solvers give up and exports hold only a
/// comment that says why.
#[derive(Clone, Debug)]
pub struct Formula {
    nodes: Vec<Node>,
    bounds: Vec<(i128, i128)>,
    known: FxHashMap<Node, usize>,
    pub(crate) assertions: Vec<Bool>,
    /// The named variables, as nodes.
    pub(crate) legend: Vec<(usize, String)>,
    /// Why the formula has no meaning, if a term broke the rules.
    pub(crate) fault: Option<&'static str>,
}

impl Default for Formula {
    fn default() -> Self {
        Self {
            nodes: vec![Node::True],
            bounds: vec![(1, 1)],
            known: FxHashMap::default(),
            assertions: Vec::new(),
            legend: Vec::new(),
            fault: None,
        }
    }
}

impl Formula {
    /// A fresh boolean variable. A name that isn't empty goes in the legend of exports.
    pub fn boolean(&mut self, name: impl Into<String>) -> Bool {
        Bool::of(self.variable(Node::Boolean, name.into(), (0, 1)))
    }

    /// A fresh variable from `low` to `high`, both included. An empty range leaves the formula no model.
    pub fn integer(&mut self, name: impl Into<String>, low: i64, high: i64) -> Int {
        self.assert((low <= high).into());
        let node = self.variable(Node::Integer, name.into(), (low.into(), high.max(low).into()));
        if low < high { Int::of(node) } else { self.constant(low) }
    }

    /// Holds when every part does.
    pub fn all(&mut self, parts: impl IntoIterator<Item = Bool>) -> Bool {
        match conjuncts(parts).as_deref() {
            None => Bool::FALSE,
            Some([]) => Bool::TRUE,
            Some(&[only]) => only,
            Some(parts) => Bool::of(self.intern(Node::All(parts.into()), (0, 1))),
        }
    }

    /// Holds when some part does.
    pub fn any(&mut self, parts: impl IntoIterator<Item = Bool>) -> Bool {
        !self.all(parts.into_iter().map(|part| !part))
    }

    /// Holds unless `a` does and `b` doesn't.
    pub fn implies(&mut self, a: Bool, b: Bool) -> Bool {
        self.any([!a, b])
    }

    /// Requires `b` of every model from now on.
    pub fn assert(&mut self, b: Bool) {
        if b != Bool::TRUE {
            self.assertions.push(b);
        }
    }

    /// Requires that exactly one entry holds. A term that is listed twice counts twice.
    pub fn assert_exactly_one(&mut self, of: &[Bool]) {
        let terms: Vec<_> = of.iter().map(|&b| (1, self.indicator(b))).collect();
        let count = self.sum(terms);
        let one = self.is(count, 1);
        self.assert(one);
    }

    pub(crate) fn variable(&mut self, kind: Node, name: String, bounds: (i128, i128)) -> usize {
        let node = self.nodes.len();
        self.nodes.push(kind);
        self.bounds.push(bounds);
        if !name.is_empty() {
            self.legend.push((node, name));
        }
        node
    }

    pub(crate) fn intern(&mut self, node: Node, bounds: (i128, i128)) -> usize {
        *self.known.entry(node).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            self.bounds.push(bounds);
            self.nodes.len() - 1
        })
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(crate) fn node(&self, node: usize) -> &Node {
        &self.nodes[node]
    }

    pub(crate) fn range(&self, x: Int) -> (i128, i128) {
        self.bounds[x.node()]
    }

    pub(crate) fn low(&self, x: Int) -> i128 {
        self.range(x).0
    }

    pub(crate) fn span(&self, x: Int) -> i128 {
        let (low, high) = self.range(x);
        high - low
    }

    /// The nodes that `roots` depend on and that aren't `done`, operands first. Every pass over terms
    /// goes through this, so that none recurses.
    pub(crate) fn pending(
        &self,
        roots: impl IntoIterator<Item = usize>,
        done: impl Fn(usize) -> bool,
    ) -> Vec<usize> {
        let mut seen = FxHashSet::default();
        let mut is_new = |node: usize| !done(node) && seen.insert(node);
        let mut found: Vec<usize> = roots.into_iter().filter(|&root| is_new(root)).collect();
        let mut next = 0;
        while let Some(&node) = found.get(next) {
            self.nodes[node].for_each_operand(|operand| found.extend(is_new(operand).then_some(operand)));
            next += 1;
        }
        found.sort_unstable();
        found
    }

    /// The nodes that an export starts from: the named variables and the assertions.
    pub(crate) fn exported(&self) -> impl Iterator<Item = usize> {
        self.legend.iter().map(|&(node, _)| node).chain(self.assertions.iter().map(|b| b.node()))
    }
}
