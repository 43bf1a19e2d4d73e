//! Deals that are exactly uniform over the placements that obey the restrictions.
//!
//! Each copy picks one of its domain's free slots. Where domains overlap, how many are free depends on earlier
//! picks, which would favour the deals that leave few. So a copy rolls a die with as many faces as there could
//! ever be free slots, and a face with no slot fails the deal. Every deal then has the same chance.

use crate::kit::Dice;
use crate::solve::Problem;
use crate::world::{Content, Placement};

/// The copies that share a domain.
struct Hand {
    domain: usize,
    copies: Vec<Content>,
    /// No deal of the earlier hands leaves more of the domain free.
    room: usize,
}

pub(super) struct Dealer<'a> {
    problem: &'a Problem<'a>,
    /// Narrow domains come first, so that no deal fails when domains are nested or disjoint.
    hands: Vec<Hand>,
    free: Vec<usize>,
}

impl<'a> Dealer<'a> {
    pub fn new(problem: &'a Problem<'a>) -> Self {
        let domains = &problem.domains;
        let mut hands: Vec<Hand> = Vec::new();
        for lot in &problem.lots {
            let (domain, copies) = (problem.domain_of(lot.content), vec![lot.content; lot.copies]);
            match hands.iter_mut().find(|hand| domains[hand.domain] == domains[domain]) {
                Some(hand) => hand.copies.extend(copies),
                None => hands.push(Hand { domain, copies, room: domains[domain].count_ones(..) }),
            }
        }
        hands.sort_by_key(|hand| hand.room);
        for index in 0..hands.len() {
            let (earlier, domain) = (&hands[..index], &domains[hands[index].domain]);
            let inside =
                |hand: &Hand| hand.copies.len().saturating_sub(domains[hand.domain].difference_count(domain));
            let (taken, dealt): (usize, usize) =
                (earlier.iter().map(inside).sum(), earlier.iter().map(|hand| hand.copies.len()).sum());
            hands[index].room = hands[index].room.saturating_sub(taken).min(problem.slots.len() - dealt);
        }
        Self { problem, hands, free: Vec::new() }
    }

    /// Decides everything afresh, or fails.
    pub fn deal(&mut self, placement: &mut Placement, dice: &mut Dice) -> Option<()> {
        let problem = self.problem;
        placement.clone_from(&problem.given);
        for hand in &self.hands {
            let slots = problem.domains[hand.domain].ones();
            self.free.clear();
            self.free.extend(slots.filter(|&slot| placement.contents[slot] == Content::Undecided));
            (self.free.len() >= hand.copies.len()).then_some(())?;
            for (dealt, &content) in hand.copies.iter().enumerate() {
                let face = Some(dice.below(hand.room - dealt)).filter(|&face| face < self.free.len())?;
                placement.contents[self.free.swap_remove(face)] = content;
            }
        }
        placement.draw_layout(&problem.board.world, dice);
        Some(())
    }
}
