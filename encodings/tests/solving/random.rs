//! Random formulas, with each term's value under every assignment worked out by plain arithmetic.

use encodings::{Bool, Formula, Int, Model};
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

/// A term, and its value in each row of the table of all assignments.
#[derive(Clone)]
pub struct Column<T, V> {
    pub term: T,
    pub values: Vec<V>,
}

pub type Condition = Column<Bool, bool>;
pub type Number = Column<Int, i128>;

pub struct Case {
    pub f: Formula,
    pub rng: ChaCha8Rng,
    /// The variables, named `x0`, `x1` and so on. Booleans appear as their indicators.
    pub variables: Vec<Number>,
    pub conditions: Vec<Condition>,
    pub numbers: Vec<Number>,
    /// Whether each row satisfies the assertions.
    allowed: Vec<bool>,
    /// The largest constant or weight.
    scale: i64,
}

fn floor_divide(a: i128, b: i128) -> i128 {
    a / b - i128::from(a % b != 0 && (a < 0) != (b < 0))
}

impl Case {
    pub fn new(seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let scale = *[3, 3, 3, 20, 700, 1_000_000_000].choose(&mut rng).unwrap();
        let (mut f, mut conditions, mut domains, mut rows) = (Formula::default(), Vec::new(), Vec::new(), 1);
        let mostly_boolean = rng.random_bool(0.3);
        while rows < 100 {
            let name = format!("x{}", domains.len());
            let (term, values): (Int, Vec<i64>) = if rng.random_bool(if mostly_boolean { 0.9 } else { 0.3 }) {
                let b = f.boolean(name);
                (f.indicator(b), vec![0, 1])
            } else if rng.random_bool(0.25) {
                // A wide variable, held to a few values so that the table stays small.
                let x = f.integer(name, -scale, 2 * scale);
                let values: Vec<i64> = (0..3).map(|_| rng.random_range(-scale..=2 * scale)).collect();
                let options: Vec<Bool> = values.iter().map(|&value| f.is(x, value)).collect();
                let one = f.any(options);
                f.assert(one);
                (x, values)
            } else {
                let low = rng.random_range(-scale..=scale);
                let high = low + rng.random_range(0..6);
                (f.integer(name, low, high), (low..=high).collect())
            };
            rows *= values.len();
            domains.push((term, rows / values.len(), values));
        }
        let mut variables = Vec::new();
        for (term, period, domain) in domains {
            let values: Vec<i128> = (0..rows).map(|row| domain[row / period % domain.len()].into()).collect();
            let k = domain[domain.len() / 2];
            let holds = values.iter().map(|&value| value >= k.into()).collect();
            conditions.push(Column { term: f.at_least(term, k), values: holds });
            variables.push(Column { term, values });
        }
        Self { f, rng, numbers: variables.clone(), variables, conditions, allowed: vec![true; rows], scale }
    }

    fn column<T, V>(&self, term: T, value: impl Fn(usize) -> V) -> Column<T, V> {
        Column { term, values: (0..self.allowed.len()).map(value).collect() }
    }

    pub fn condition(&mut self) -> Condition {
        let picked = &self.conditions[recent(&mut self.rng, self.conditions.len())];
        let negate = self.rng.random_bool(0.5);
        self.column(if negate { !picked.term } else { picked.term }, |row| picked.values[row] != negate)
    }

    pub fn number(&mut self) -> Number {
        self.numbers[recent(&mut self.rng, self.numbers.len())].clone()
    }

    pub fn some<T>(&mut self, most: usize, pick: fn(&mut Self) -> T) -> Vec<T> {
        (0..self.rng.random_range(0..=most)).map(|_| pick(self)).collect()
    }

    /// Adds some terms and perhaps an assertion.
    pub fn grow(&mut self) {
        for _ in 0..4 {
            let number = self.new_number();
            let (low, high) = self.f.bounds(number.term);
            // Past this, the next operator could leave the range that formulas promise.
            if low > -(1 << 55) && high < 1 << 55 {
                assert!(number.values.iter().all(|value| (low.into()..=high.into()).contains(value)));
                self.numbers.push(number);
            }
            let condition = self.new_condition();
            self.conditions.push(condition);
        }
        let parts = self.some(6, Self::condition);
        let holding = self.column((), |row| parts.iter().filter(|part| part.values[row]).count()).values;
        let terms: Vec<Bool> = parts.iter().map(|part| part.term).collect();
        let most = match self.rng.random_range(0..6) {
            0 => {
                self.f.assert_exactly_one(&terms);
                1
            }
            1..4 if !parts.is_empty() => {
                let some = self.f.any(terms);
                self.f.assert(some);
                parts.len()
            }
            _ => return,
        };
        self.allowed.iter_mut().zip(holding).for_each(|(row, count)| *row &= (1..=most).contains(&count));
    }

    fn new_number(&mut self) -> Number {
        let (a, b, c) = (self.number(), self.number(), self.condition());
        let (x, y) = (&a.values, &b.values);
        let size = |(low, high): (i64, i64)| i128::from(low).abs().max(high.into());
        let (a_size, (b_low, b_high)) = (size(self.f.bounds(a.term)), self.f.bounds(b.term));
        let (term, value): (Int, Box<dyn Fn(usize) -> i128>) = match self.rng.random_range(0..11) {
            0 => {
                let k = self.rng.random_range(-self.scale..=self.scale);
                (self.f.constant(k), Box::new(move |_| k.into()))
            }
            1 => (self.f.indicator(c.term), Box::new(|row| c.values[row].into())),
            2 => (self.f.min(a.term, b.term), Box::new(|row| x[row].min(y[row]))),
            3 => (self.f.max(a.term, b.term), Box::new(|row| x[row].max(y[row]))),
            4 => (
                self.f.choose(c.term, a.term, b.term),
                Box::new(|row| if c.values[row] { x[row] } else { y[row] }),
            ),
            5 if a_size * size((b_low, b_high)) < 1 << 62 => {
                (self.f.product(a.term, b.term), Box::new(|row| x[row] * y[row]))
            }
            kind @ (6 | 7) => {
                let gap = self.rng.random_range(1..4);
                let shift = if self.rng.random_bool(0.5) { gap - b_low } else { -gap - b_high };
                let one = self.f.constant(1);
                let divisor = self.f.sum([(1, b.term), (shift, one)]);
                let d = move |row: usize| y[row] + i128::from(shift);
                let quotient = move |row: usize| floor_divide(x[row], d(row));
                if kind == 6 {
                    (self.f.quotient(a.term, divisor), Box::new(quotient))
                } else {
                    (self.f.remainder(a.term, divisor), Box::new(move |row| x[row] - quotient(row) * d(row)))
                }
            }
            kind => {
                let mut terms = Vec::new();
                if kind == 8 {
                    for part in self.some(9, Self::condition) {
                        let term = self.f.indicator(part.term);
                        terms.push((1, self.column(term, |row| i128::from(part.values[row]))));
                    }
                } else {
                    for x in self.some(4, Self::number) {
                        let most = if size(self.f.bounds(x.term)) < 1 << 30 { self.scale } else { 1 };
                        terms.push((self.rng.random_range(-most..=most), x));
                    }
                }
                let sum = self.f.sum(terms.iter().map(|(weight, x)| (*weight, x.term)));
                (
                    sum,
                    Box::new(move |row| {
                        terms.iter().map(|(weight, x)| i128::from(*weight) * x.values[row]).sum()
                    }),
                )
            }
        };
        self.column(term, value)
    }

    fn new_condition(&mut self) -> Condition {
        let (a, b, parts) = (self.number(), self.number(), self.some(4, Self::condition));
        let (p, q) = (self.condition(), self.condition());
        let (x, y, terms) = (&a.values, &b.values, parts.iter().map(|part| part.term));
        let k = *x.choose(&mut self.rng).unwrap();
        let (term, value): (Bool, &dyn Fn(usize) -> bool) = match self.rng.random_range(0..8) {
            0 => (self.f.all(terms), &|row| parts.iter().all(|part| part.values[row])),
            1 => (self.f.any(terms), &|row| parts.iter().any(|part| part.values[row])),
            2 => (self.f.implies(p.term, q.term), &|row| !p.values[row] || q.values[row]),
            3 => (self.f.le(a.term, b.term), &|row| x[row] <= y[row]),
            4 => (self.f.equal(a.term, b.term), &|row| x[row] == y[row]),
            5 => (self.f.at_least(a.term, k as i64), &|row| x[row] >= k),
            6 => (self.f.at_most(a.term, k as i64), &|row| x[row] <= k),
            _ => (self.f.is(a.term, k as i64), &|row| x[row] == k),
        };
        self.column(term, value)
    }

    /// The rows that satisfy the assertions and `assuming`.
    pub fn rows(&self, assuming: &[Condition]) -> Vec<usize> {
        (0..self.allowed.len())
            .filter(|&row| self.allowed[row] && assuming.iter().all(|b| b.values[row]))
            .collect()
    }

    /// The one of `rows` where the variables have these values.
    pub fn row_with(&self, rows: &[usize], values: &[i128]) -> usize {
        let matches = |&row: &usize| self.variables.iter().map(|x| x.values[row]).eq(values.iter().copied());
        rows.iter().copied().find(matches).expect("the values satisfy the formula")
    }

    /// The one of `rows` that `model` stands for. The model must agree with it on every term.
    pub fn row_of(&self, rows: &[usize], model: &Model) -> usize {
        let value = |x: &Number| i128::from(model.integer(&self.f, x.term));
        let row = self.row_with(rows, &self.variables.iter().map(value).collect::<Vec<_>>());
        assert!(self.numbers.iter().rev().all(|x| value(x) == x.values[row]));
        assert!(self.conditions.iter().all(|b| model.boolean(&self.f, b.term) == b.values[row]));
        row
    }
}

/// An index that favours the later entries, so that terms nest.
fn recent(rng: &mut ChaCha8Rng, len: usize) -> usize {
    rng.random_range(0..len).max(rng.random_range(0..len))
}
