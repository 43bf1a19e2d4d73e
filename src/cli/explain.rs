//! The commands that explain.

use clap::{Args, Subcommand};
use rado::query::{Blocked, FormulaFor, Query, Subject};

use super::arguments::{Common, GameSoFar, Given, TargetName};
use super::outcome::{Exit, Result};
use super::{prepare, show};

#[derive(Subcommand)]
pub enum Explain {
    /// Say why no valid placement exists, or none with the items given by --place
    WhyNot(About),
    /// Say what keeps the goal or another target out of reach in a placement
    Blocked {
        #[command(flatten)]
        target: TargetName,
        #[command(flatten)]
        so_far: GameSoFar,
        #[command(flatten)]
        about: About,
    },
    /// Show what a target or a whole region needs, as a short formula
    Formula {
        #[command(flatten)]
        target: TargetName,
        /// Aim to collect every location in this region or node instead
        #[arg(long, value_name = "NAME", conflicts_with_all = ["target", "view"])]
        region: Option<String>,
        /// Give only some ways if there are more than this many minimal sets
        #[arg(long, value_name = "N", default_value_t = FormulaFor::DEFAULT_LIMIT)]
        limit: usize,
        #[command(flatten)]
        so_far: GameSoFar,
        #[command(flatten)]
        about: About,
    },
    /// Show a placement's spheres, and a minimal playthrough
    Spoiler {
        /// Show every move of the playthrough too
        #[arg(long)]
        play: bool,
        #[command(flatten)]
        about: About,
    },
    /// Show which locations of a placement are required, optional or useless
    Hints {
        #[command(flatten)]
        about: About,
    },
    /// Show the reachable locations that spending a key elsewhere could lose
    Contested {
        #[command(flatten)]
        so_far: GameSoFar,
        #[command(flatten)]
        about: About,
    },
}

#[derive(Args)]
pub struct About {
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    given: Given,
}

impl Explain {
    pub fn about(&self) -> &About {
        match self {
            Self::WhyNot(about)
            | Self::Blocked { about, .. }
            | Self::Formula { about, .. }
            | Self::Spoiler { about, .. }
            | Self::Hints { about }
            | Self::Contested { about, .. } => about,
        }
    }

    pub fn run(self) -> Result<Exit> {
        let with_play = matches!(self, Self::Spoiler { play: true, .. });
        let (query, About { common, given }) = match self {
            Self::WhyNot(about) => (Query::WhyNot, about),
            Self::Blocked { target, so_far, about } => {
                (Query::Blocked(Blocked { target: target.into(), so_far: so_far.into() }), about)
            }
            Self::Formula { target, region, limit, so_far, about } => {
                let subject = region.map_or_else(|| Subject::Target(target.into()), Subject::Region);
                (Query::Formula(FormulaFor { subject, so_far: so_far.into(), limit }), about)
            }
            Self::Spoiler { about, .. } => (Query::Spoiler, about),
            Self::Hints { about } => (Query::Hints, about),
            Self::Contested { so_far, about } => (Query::Contested(so_far.into()), about),
        };
        let (session, request) = prepare(&common, &given, query)?;
        show(&session.ask(&request)?, &common, with_play)
    }
}
