//! What an expression may read and do where it stands.

use std::ops::BitOr;

use smallvec::SmallVec;

use super::{Checked, Checker};
use crate::logic::program::{DeclId, ScopeId, Site};
use crate::logic::term::Type;
use crate::syntax::ast::Name;
use crate::syntax::{Problem, Span};

/// A set of the things, other than settings, that an expression depends on or does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Uses(u8);

impl Uses {
    pub const NONE: Self = Self(0);
    pub const RANDOM: Self = Self(1);
    pub const COUNT: Self = Self(1 << 1);
    /// State variables, and what has been visited, collected and opened.
    pub const PROGRESS: Self = Self(1 << 2);
    pub const CAPACITY: Self = Self(1 << 3);
    pub const LEVEL: Self = Self(1 << 4);
    pub const GOAL: Self = Self(1 << 5);
    pub const PLACEMENT: Self = Self(1 << 6);
    pub const SPEND: Self = Self(1 << 7);

    const NOUNS: [&str; 8] = [
        "a random",
        "an item",
        "the player's progress",
        "a resource's capacity",
        "a resource's level",
        "a goal",
        "the placement",
        "a cost",
    ];

    const fn union(sets: &[Self]) -> Self {
        match sets {
            [] => Self::NONE,
            [first, rest @ ..] => Self(first.0 | Self::union(rest).0),
        }
    }
}

impl BitOr for Uses {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A position that holds an expression.
#[derive(Clone, Copy, Debug)]
pub(super) struct Context {
    what: &'static str,
    allowed: Uses,
    /// Ends the sentence "it can read ...".
    summary: &'static str,
}

impl Context {
    const IN_PLAY: Uses = Uses(!(Uses::PLACEMENT.0 | Uses::SPEND.0));
    pub const RULE: Self = Self { what: "a rule", allowed: Uses(!0), summary: "anything" };
    pub const STEP: Self = Self { allowed: Uses(!Uses::PLACEMENT.0), ..Self::play("a step") };
    pub const REQUIRE: Self = Self {
        what: "`require`",
        allowed: Uses::union(&[Uses::RANDOM, Uses::PLACEMENT]),
        summary: "settings, randoms, `placed` and `joined`",
    };
    pub const LONE: Self =
        Self { what: "an expression on its own", allowed: Uses::RANDOM, summary: "settings and randoms" };
    pub const INITIAL: Self = Self {
        what: "a state's initial value",
        allowed: Uses::union(&[Uses::RANDOM, Uses::COUNT]),
        summary: "settings, randoms and starting items",
    };
    pub const LEVELS: Self = Self {
        what: "the declaration of a resource",
        allowed: Uses::union(&[Uses::RANDOM, Uses::COUNT, Uses::PROGRESS, Uses::CAPACITY]),
        summary: "settings, randoms, items and state",
    };

    /// Decided by the settings alone.
    pub const fn fixed(what: &'static str) -> Self {
        Self { what, allowed: Uses::NONE, summary: "settings only" }
    }

    /// Read during play, at no cost.
    pub const fn play(what: &'static str) -> Self {
        Self { what, allowed: Self::IN_PLAY, summary: "what the player has, but not `placed` or `joined`" }
    }
}

/// What `previous` means.
#[derive(Clone, Copy, Debug)]
pub(super) enum Previous {
    Nothing,
    Value(Type),
    /// The default of a setting.
    Default(Type, i64),
    /// The versions of a rule before this one.
    Rule(DeclId, usize),
}

pub(super) type Parameters = SmallVec<[(Name, Type); 2]>;

/// The surroundings of the expression being checked.
#[derive(Debug)]
pub(super) struct Frame {
    pub site: Site,
    pub context: Context,
    /// The operator around it that rules out `spend`, as in "under `not`".
    pub no_spend: Option<&'static str>,
    pub parameters: Parameters,
    pub previous: Previous,
    /// What it has been seen to use.
    pub uses: Uses,
}

impl Default for Frame {
    fn default() -> Self {
        Self::at(Site { scope: ScopeId::TOP, branch: None })
    }
}

impl Frame {
    pub fn at(site: Site) -> Self {
        Self {
            site,
            context: Context::RULE,
            no_spend: None,
            parameters: SmallVec::new(),
            previous: Previous::Nothing,
            uses: Uses::NONE,
        }
    }

    pub fn may_spend(&self) -> bool {
        self.no_spend.is_none() && self.context.allowed.0 & Uses::SPEND.0 != 0
    }

    pub fn parameter(&self, name: Name) -> Option<(usize, Type)> {
        self.parameters.iter().position(|&(other, _)| other == name).map(|at| (at, self.parameters[at].1))
    }
}

impl Checker<'_> {
    /// Notes what the expression at `span` uses, perhaps through `rule`, and fails if it may not.
    pub(super) fn note(&mut self, uses: Uses, span: Span, rule: Option<DeclId>) -> Checked<()> {
        let Context { what, allowed, summary } = self.frame.context;
        let refused = uses.0 & !allowed.0;
        let problem = if uses.0 & Uses::SPEND.0 != 0 && !self.frame.may_spend() {
            let place = self.frame.no_spend.map_or_else(|| format!("in {what}"), str::to_owned);
            Problem::new(span, format!("`spend` cannot stand {place}")).hint(
                "it belongs in the `needs` of a step, under `and`, `or` and the branches of `if` and `match`",
            )
        } else if refused != 0 {
            let noun = Uses::NOUNS[refused.trailing_zeros() as usize];
            Problem::new(span, format!("{what} cannot read {noun}")).hint(format!("it can read {summary}"))
        } else {
            self.frame.uses = self.frame.uses | uses;
            return Ok(());
        };
        let heads = rule.map(|rule| &self.program.decls[rule].head).into_iter();
        let problem =
            heads.fold(problem, |problem, head| problem.label(head.span, "it comes from this rule"));
        Err(self.problems.report(problem))
    }

    /// Runs `check` where `spend` cannot stand.
    pub(super) fn without_spend<T>(&mut self, place: &'static str, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.frame.no_spend.replace(place);
        let checked = check(self);
        self.frame.no_spend = outer;
        checked
    }
}
