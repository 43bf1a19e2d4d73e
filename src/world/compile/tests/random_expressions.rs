//! Lowering keeps the value of an expression: random ones are written out with their value in every state.

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

use crate::world::{Expr, ExprId, Leaf, World};

const ITEMS: [&str; 3] = ["A", "B", "C"];
const PRELUDE: &str = "item A * 2  item B * 2  item C * 0  random pick: [A, B, C]  setting two: 0 to 3 = 2
    location L1  location L2  location L3  location L4  goal true
    rule at_least(i: item, n: int) = i >= n  rule either(b: bool, x: item, y: item) = if b then x else y";

/// The count of `A`, the count of `B`, and `pick`.
type State = [i64; 3];

fn states() -> impl Iterator<Item = State> {
    (0..27).map(|n| [n % 3, n / 3 % 3, n / 9])
}

/// Source text, and its value in each of [`states`]. An item's value is its position in [`ITEMS`].
struct Sample(String, Vec<i64>);

fn sample(text: String, value: impl Fn(usize, State) -> i64) -> Sample {
    Sample(text, states().enumerate().map(|(at, state)| value(at, state)).collect())
}

fn count(item: i64, state: State) -> i64 {
    [state[0], state[1], 0][item as usize]
}

struct Writer(ChaCha8Rng);

impl Writer {
    fn below(&mut self, bound: u64) -> i64 {
        (self.0.next_u64() % bound) as i64
    }

    /// One of the first `leaves` forms at depth 0, and else any of `all`.
    fn form(&mut self, depth: u32, leaves: u64, all: u64) -> (i64, u32) {
        (self.below(if depth == 0 { leaves } else { all }), depth.saturating_sub(1))
    }

    fn cases(&mut self, depth: u32, most: u64, value: fn(&mut Self, u32) -> Sample) -> Sample {
        let mut rest = value(self, depth);
        for _ in 0..=self.below(most) {
            let (condition, then) = (self.truth(depth), value(self, depth));
            let text = format!("if {} then {} else {}", condition.0, then.0, rest.0);
            rest = sample(text, |at, _| if condition.1[at] == 1 { then.1[at] } else { rest.1[at] });
        }
        Sample(format!("({})", rest.0), rest.1)
    }

    fn item(&mut self, depth: u32) -> Sample {
        match self.form(depth, 4, 6) {
            (item @ 0..3, _) => sample(ITEMS[item as usize].to_owned(), |_, _| item),
            (3, _) => sample("pick".to_owned(), |_, state| state[2]),
            (4, depth) => self.cases(depth, 2, Self::item),
            (_, depth) => {
                let (b, x, y) = (self.truth(depth), self.item(depth), self.item(depth));
                sample(format!("either({}, {}, {})", b.0, x.0, y.0), |at, _| {
                    [y.1[at], x.1[at]][b.1[at] as usize]
                })
            }
        }
    }

    fn number(&mut self, depth: u32) -> Sample {
        match self.form(depth, 3, 9) {
            (0, _) => {
                let value = self.below(6) - 2;
                sample(value.to_string(), |_, _| value)
            }
            (1, _) => sample("two".to_owned(), |_, _| 2),
            (2, depth) => {
                let item = self.item(depth);
                sample(format!("(0 + {})", item.0), |at, state| count(item.1[at], state))
            }
            (3, depth) => {
                let mut sum = self.number(depth);
                for _ in 0..self.below(if depth == 0 { 40 } else { 3 }) {
                    let (term, (sign, factor)) =
                        (self.number(depth), [("+", 1), ("-", -1)][self.below(2) as usize]);
                    sum = sample(format!("{} {sign} {}", sum.0, term.0), |at, _| {
                        sum.1[at] + factor * term.1[at]
                    });
                }
                Sample(format!("({})", sum.0), sum.1)
            }
            (4, depth) => {
                let (a, b) = (self.number(depth), self.number(depth));
                sample(format!("({} * {} / 2 % 5)", a.0, b.0), |at, _| {
                    (a.1[at] * b.1[at]).div_euclid(2).rem_euclid(5)
                })
            }
            (5, depth) => {
                let (a, b, c) = (self.number(depth), self.number(depth), self.number(depth));
                sample(format!("max(min({}, {}), -{})", a.0, b.0, c.0), |at, _| {
                    a.1[at].min(b.1[at]).max(-c.1[at])
                })
            }
            (6, depth) => {
                let (x, y) = (self.item(depth), self.item(depth));
                sample(format!("count([{}, {}, A])", x.0, y.0), |at, state| {
                    state[0] + if x.1[at] == 1 || y.1[at] == 1 { state[1] } else { 0 }
                })
            }
            (7, depth) => {
                let (subject, a, b) = (self.number(depth), self.number(depth), self.number(depth));
                let text = format!("match {} {{ [0, 2] => {}, -1 => 7, _ => {} }}", subject.0, a.0, b.0);
                sample(text, |at, _| match subject.1[at] {
                    0 | 2 => a.1[at],
                    -1 => 7,
                    _ => b.1[at],
                })
            }
            (_, depth) => self.cases(depth, if depth == 0 { 40 } else { 2 }, Self::number),
        }
    }

    fn truth(&mut self, depth: u32) -> Sample {
        match self.form(depth, 3, 8) {
            (0, _) => {
                let value = self.below(4) == 0;
                sample(value.to_string(), |_, _| value.into())
            }
            (1, depth) => {
                let (item, n) = (self.item(depth), self.below(3));
                sample(format!("at_least({}, {n})", item.0), |at, state| {
                    (count(item.1[at], state) >= n).into()
                })
            }
            (2, depth) => {
                let (a, b, how) = (self.number(depth), self.number(depth), self.below(6) as usize);
                let test = [i64::eq, i64::ne, i64::lt, i64::le, i64::gt, i64::ge][how];
                let text = format!("({} {} {})", a.0, ["==", "!=", "<", "<=", ">", ">="][how], b.0);
                sample(text, |at, _| test(&a.1[at], &b.1[at]).into())
            }
            (3, depth) => {
                let (x, y) = (self.item(depth), self.item(depth));
                sample(format!("({} == {})", x.0, y.0), |at, _| (x.1[at] == y.1[at]).into())
            }
            (4, depth) => {
                let (a, b, c) = (self.truth(depth), self.truth(depth), self.item(depth));
                sample(format!("(not {} or {} and {})", a.0, b.0, c.0), |at, state| {
                    (a.1[at] == 0 || (b.1[at] == 1 && count(c.1[at], state) > 0)).into()
                })
            }
            (5, depth) => {
                let (a, b) = (self.truth(depth), self.truth(depth));
                sample(format!("({} == {})", a.0, b.0), |at, _| (a.1[at] == b.1[at]).into())
            }
            (6, depth) => {
                let (x, a, b) = (self.item(depth), self.truth(depth), self.truth(depth));
                let text = format!("match {} {{ [A, C] => {}, B => {} }}", x.0, a.0, b.0);
                sample(text, |at, _| if x.1[at] == 1 { b.1[at] } else { a.1[at] })
            }
            (_, depth) => self.cases(depth, if depth == 0 { 40 } else { 2 }, Self::truth),
        }
    }
}

fn evaluate(world: &World, id: ExprId, state: State) -> i64 {
    let value = |id| evaluate(world, id, state);
    let result = match &world.exprs[id] {
        Expr::Constant(constant) => *constant,
        Expr::Read(Leaf::Count(item)) => count(item.index() as i64, state),
        Expr::Read(_) => state[2],
        Expr::Not(operand) => 1 - value(*operand),
        Expr::All(operands) => operands.iter().all(|&operand| value(operand) == 1).into(),
        Expr::Any(operands) => operands.iter().any(|&operand| value(operand) == 1).into(),
        Expr::If([condition, then, otherwise]) => {
            value(if value(*condition) == 1 { *then } else { *otherwise })
        }
        Expr::Binary(operator, [a, b]) => operator.apply(value(*a), value(*b)),
        Expr::Spend(..) => unreachable!("nothing is spent"),
    };
    assert!(world.exprs.range(id).contains(result));
    result
}

#[test]
fn lowering_keeps_values() {
    let mut writer = Writer(ChaCha8Rng::seed_from_u64(1));
    let mut varying = 0;
    for _ in 0..600 {
        let Sample(text, values) = writer.truth(3);
        let world = super::world(&format!("action Probe needs {text}\n{PRELUDE}"));
        let lowered: Vec<i64> = states().map(|state| evaluate(&world, world.steps[0].needs, state)).collect();
        assert_eq!(lowered, values, "{text}");
        varying += usize::from(values.contains(&0) && values.contains(&1));
    }
    assert!(varying > 200, "only {varying} samples depend on the state");
}
