//! Interval arithmetic. On single values it is exact, so it also folds constants.

/// The integers from `low` to `high`, both included. Truth values are 0 and 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Range {
    /// The least value.
    pub low: i64,
    /// The greatest value.
    pub high: i64,
}

/// An operation on two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    /// Rounds towards minus infinity.
    Divide,
    /// Has the divisor's sign.
    Remainder,
    Min,
    Max,
    AtMost,
    Equal,
}

/// What some values of the operands would make an operation do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    Overflow,
    DivisionByZero,
}

impl Operator {
    /// The result for operands whose ranges [`Range::apply`] accepts.
    #[inline]
    pub fn apply(self, a: i64, b: i64) -> i64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b - i64::from(a % b != 0 && (a < 0) != (b < 0)),
            Self::Remainder => match a.wrapping_rem(b) {
                rest if rest != 0 && (rest < 0) != (b < 0) => rest + b,
                rest => rest,
            },
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::AtMost => i64::from(a <= b),
            Self::Equal => i64::from(a == b),
        }
    }
}

impl Range {
    pub(crate) const TRUTH: Self = Self::new(0, 1);

    pub(crate) const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    pub(crate) const fn exactly(value: i64) -> Self {
        Self::new(value, value)
    }

    pub(crate) fn single(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    pub(crate) fn contains(self, value: i64) -> bool {
        self.low <= value && value <= self.high
    }

    pub(crate) fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// Covers every result of `operator` on a value of `self` and one of `other`. Narrower operands never
    /// give a wider result, so an operation accepted once is accepted for every part of its ranges.
    pub(crate) fn apply(self, operator: Operator, other: Self) -> Result<Self, Fault> {
        let (a, b) = (self, other);
        let checked = |low: Option<i64>, high: Option<i64>| {
            low.zip(high).map(|(low, high)| Self::new(low, high)).ok_or(Fault::Overflow)
        };
        let corners = |at: fn(i64, i64) -> Option<i64>| {
            let first = checked(at(a.low, b.low), at(a.low, b.low))?;
            [(a.low, b.high), (a.high, b.low), (a.high, b.high)]
                .into_iter()
                .try_fold(first, |all, (x, y)| Ok(all.hull(Self::exactly(at(x, y).ok_or(Fault::Overflow)?))))
        };
        let truth = |surely: bool, possibly: bool| Ok(Self::new(surely.into(), possibly.into()));
        match operator {
            Operator::Add => checked(a.low.checked_add(b.low), a.high.checked_add(b.high)),
            Operator::Subtract => checked(a.low.checked_sub(b.high), a.high.checked_sub(b.low)),
            Operator::Multiply => corners(i64::checked_mul),
            Operator::Divide | Operator::Remainder if b.contains(0) => Err(Fault::DivisionByZero),
            Operator::Divide => corners(|x, y| x.checked_div(y).map(|_| Operator::Divide.apply(x, y))),
            Operator::Remainder => Ok(match a.single().zip(b.single()) {
                Some((x, y)) => Self::exactly(operator.apply(x, y)),
                None if b.low > 0 && a.low >= 0 => Self::new(0, a.high.min(b.high - 1)),
                None if b.low > 0 => Self::new(0, b.high - 1),
                None => Self::new(b.low + 1, 0),
            }),
            Operator::Min => Ok(Self::new(a.low.min(b.low), a.high.min(b.high))),
            Operator::Max => Ok(Self::new(a.low.max(b.low), a.high.max(b.high))),
            Operator::AtMost => truth(a.high <= b.low, a.low <= b.high),
            Operator::Equal => truth(a.single().is_some() && a == b, a.low <= b.high && b.low <= a.high),
        }
    }
}
