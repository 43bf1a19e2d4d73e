//! Conditions as short labels, with the settings folded in and the author's rules put back.

use rustc_hash::FxHashMap;

use crate::world::{Domain, Expr, ExprId, Leaf, Operator, Step, Value, World};

/// A label is cut off after this many characters.
const LONGEST: usize = 80;

pub(super) struct Conditions<'a> {
    world: &'a World,
    rules: FxHashMap<ExprId, &'a str>,
}

impl<'a> Conditions<'a> {
    pub fn new(world: &'a World) -> Self {
        // A rule that only tests one thing would lend its name to every other test of it.
        let is_plain = |expr: ExprId| world.exprs.depth(expr) <= 2 && !world.exprs.spends(expr);
        let named = world.rule_uses.iter().rev().filter(|rule| !is_plain(rule.expr));
        Self { world, rules: named.map(|rule| (rule.expr, &*rule.name)).collect() }
    }

    /// All that the step asks for, apart from a join. Empty if that is nothing.
    pub fn of_step(&self, step: &Step) -> String {
        let exprs = &self.world.exprs;
        let is_told =
            |&part: &ExprId| part != ExprId::TRUE && !matches!(exprs[part], Expr::Read(Leaf::Joined(..)));
        let parts = conjuncts(self.world, &step.guard).iter().copied().chain([step.needs, step.always]);
        self.label(&parts.filter(is_told).collect::<Vec<_>>())
    }

    pub fn label(&self, parts: &[ExprId]) -> String {
        if parts == [ExprId::TRUE] || parts.contains(&ExprId::FALSE) {
            return (parts == [ExprId::TRUE]).to_string();
        }
        let mut text = String::new();
        self.list(&mut text, parts, " and ", parts.len() > 1);
        if let Some((end, _)) = text.char_indices().nth(LONGEST) {
            text.replace_range(end.., "…");
        }
        text
    }

    fn list(&self, text: &mut String, operands: &[ExprId], separator: &str, are_inner: bool) {
        for (index, &operand) in operands.iter().enumerate() {
            *text += if index == 0 { "" } else { separator };
            let goes_on = separator == " and " && matches!(self.world.exprs[operand], Expr::All(_));
            self.write(text, operand, are_inner && !goes_on);
        }
    }

    fn call(&self, text: &mut String, function: &str, operands: &[ExprId]) {
        *text += function;
        self.list(text, operands, ", ", false);
        *text += ")";
    }

    /// Stops early once the text is sure to be cut off, since shared operands can make it exponential.
    fn write(&self, text: &mut String, id: ExprId, is_inner: bool) {
        let world = self.world;
        if text.len() > LONGEST * char::MAX.len_utf8() {
            return;
        } else if let Some(name) = self.rules.get(&id) {
            return *text += name;
        } else if let Some(short) = self.short(id) {
            return *text += &short;
        }
        let (operands, separator) = match &world.exprs[id] {
            Expr::Constant(value) => return *text += &value.to_string(),
            Expr::Read(leaf) => return *text += &self.leaf(*leaf),
            Expr::Not(operand) => {
                *text += "not ";
                return self.write(text, *operand, true);
            }
            Expr::Spend(purse, amount) => {
                return self.call(text, &format!("spend({}, ", world.purse(*purse).path), &[*amount]);
            }
            Expr::If(operands) => return self.call(text, "if(", operands),
            Expr::All(operands) => (&operands[..], " and "),
            Expr::Any(operands) => (&operands[..], " or "),
            Expr::Binary(operator, operands) => match operator {
                Operator::Min => return self.call(text, "min(", operands),
                Operator::Max => return self.call(text, "max(", operands),
                Operator::Add => (&operands[..], " + "),
                Operator::Subtract => (&operands[..], " - "),
                Operator::Multiply => (&operands[..], " * "),
                Operator::Divide => (&operands[..], " / "),
                Operator::Remainder => (&operands[..], " % "),
                Operator::AtMost => (&operands[..], " <= "),
                Operator::Equal => (&operands[..], " == "),
            },
        };
        *text += if is_inner { "(" } else { "" };
        self.list(text, operands, separator, true);
        *text += if is_inner { ")" } else { "" };
    }

    /// A comparison of something read with a constant, as an author would write it.
    fn short(&self, id: ExprId) -> Option<String> {
        let world = self.world;
        let Expr::Binary(operator, [a, b]) = world.exprs[id] else { return None };
        match (operator, &world.exprs[a], &world.exprs[b]) {
            (Operator::AtMost, Expr::Constant(1), &Expr::Read(leaf @ Leaf::Count(_))) => {
                Some(self.leaf(leaf))
            }
            (Operator::AtMost, Expr::Constant(least), &Expr::Read(leaf)) => {
                Some(format!("{} >= {least}", self.leaf(leaf)))
            }
            (Operator::Equal, &Expr::Constant(number), &Expr::Read(leaf))
            | (Operator::Equal, &Expr::Read(leaf), &Expr::Constant(number)) => {
                let domain = self.domain(leaf).filter(|domain| domain.range().contains(number))?;
                Some(format!("{} == {}", self.leaf(leaf), Value::of(number, domain, world)))
            }
            _ => None,
        }
    }

    fn domain(&self, leaf: Leaf) -> Option<&'a Domain> {
        match leaf {
            Leaf::Variable(variable) => Some(&self.world.variables[variable].domain),
            Leaf::Random(random) => Some(&self.world.randoms[random].domain),
            _ => None,
        }
    }

    fn leaf(&self, leaf: Leaf) -> String {
        let world = self.world;
        match leaf {
            Leaf::Count(item) => world.items[item].head.path.to_string(),
            Leaf::Level(resource) => world.resources[resource].head.path.to_string(),
            Leaf::Variable(variable) => world.variables[variable].head.path.to_string(),
            Leaf::Random(random) => world.randoms[random].head.path.to_string(),
            Leaf::Visited(node) => format!("visited({})", world.nodes[node].head.path),
            Leaf::Collected(spot) => format!("collected({})", world.spots[spot].head.path),
            Leaf::Opened(lock) => {
                format!("opened({})", world.locks[lock].head.as_ref().map_or("…", |head| &head.path))
            }
            Leaf::Placed(_) => "placed(…)".into(),
            Leaf::Joined(shuffle, left, right) => {
                let shuffle = &world.shuffles[shuffle];
                let [from, to] = [&shuffle.left[left as usize], &shuffle.right[right as usize]]
                    .map(|end| &world.nodes[end[0]].head.path);
                format!("joined({from}, {to})")
            }
        }
    }
}

/// The operands of an `and`, or else the expression itself.
pub(super) fn conjuncts<'a>(world: &'a World, expr: &'a ExprId) -> &'a [ExprId] {
    match &world.exprs[*expr] {
        Expr::All(operands) => operands,
        _ => std::slice::from_ref(expr),
    }
}
