//! What each thing would do. Everything is worked out here, from the old world; nothing is changed.

use std::rc::Rc;

use rado::kit::Dice;
use rustc_hash::{FxHashMap, FxHashSet};

use super::ledger::Matter;
use crate::definitions::{
    Effect, Event, Form, Kind, Object, Outcome, Presence, Role, SUBJECT, Search, TraitId,
};
use crate::scene::{Moment, Scene, key};
use crate::travel;
use crate::world::{Entry, Forced, Id, Thing};

/// By subject: the events that it already has in this step.
pub type Taken = FxHashMap<Id, Vec<usize>>;

/// An event with all its values, which happens unless it conflicts with another.
pub struct Proposal {
    pub lot: u64,
    pub entry: Entry,
    pub births: Vec<Rc<Thing>>,
    pub changes: Vec<(Id, Change)>,
    /// What it destroys, with the structures of sites.
    pub victims: Vec<Id>,
    pub matters: Vec<(Id, Matter)>,
}

pub enum Change {
    /// To the definition and traits of this thing.
    Become(Thing),
    Alter {
        id: TraitId,
        adds: bool,
        value: i64,
        steps: Option<i64>,
    },
    Name(String),
    Journey(Option<Id>),
    Keeper(Option<Id>),
    Bond(String, Option<Id>),
}

impl Proposal {
    pub fn subject(&self) -> Id {
        self.entry.cast[SUBJECT]
    }

    pub fn is_fatal(&self) -> bool {
        !self.victims.is_empty()
    }

    fn change(&mut self, id: Id, change: Change) {
        let matter = match &change {
            Change::Become(_) => Some(Matter::Definition),
            Change::Alter { id, adds, .. } => (!adds).then_some(Matter::Trait(*id)),
            Change::Name(_) => Some(Matter::Name),
            Change::Journey(_) | Change::Keeper(_) => Some(Matter::Whereabouts),
            Change::Bond(name, _) => Some(Matter::Bond(name.clone())),
        };
        self.matters.extend(matter.map(|matter| (id, matter)));
        self.changes.push((id, change));
    }
}

/// Why an event does not happen.
#[derive(Debug, thiserror::Error)]
pub enum Miss<'a> {
    #[error("{0} is gone, or does not fit its role")]
    Unfit(Id),
    #[error("nothing fits the object {0:?}")]
    Missing(&'a str),
    #[error("the object {0:?} is not absent")]
    Present(&'a str),
    #[error("none of its results fits")]
    NoResult,
    #[error("{0} has no way to go there")]
    NoWay(Id),
}

/// The old world, indexed.
pub struct Stage<'a> {
    moment: Moment<'a>,
    /// By square.
    standing: Vec<Vec<&'a Rc<Thing>>>,
    /// By keeper.
    kept: FxHashMap<Id, Vec<&'a Rc<Thing>>>,
}

impl<'a> Stage<'a> {
    pub fn new(moment: Moment<'a>) -> Self {
        let world = moment.world;
        let mut stage =
            Self { moment, standing: vec![Vec::new(); world.land.len()], kept: FxHashMap::default() };
        for thing in world.things.values() {
            stage.standing[world.grid.index(thing.at)].push(thing);
            thing.keeper.into_iter().for_each(|keeper| stage.kept.entry(keeper).or_default().push(thing));
        }
        stage
    }

    /// The thing's events that are wanted, on top of those that it has `taken`. Asked again, it rolls the same.
    pub fn proposals(
        &self,
        thing: &Rc<Thing>,
        taken: &Taken,
        doomed: &FxHashSet<Id>,
        is_wanted: impl Fn(&Proposal) -> bool,
    ) -> Vec<Proposal> {
        let Moment { definitions, world, step } = self.moment;
        let definition = &definitions.things[thing.definition];
        if definition.events.is_empty() || doomed.contains(&thing.id) {
            return Vec::new();
        }
        let mut dice = Dice::at(world.seed, &[&"events", &step, &thing.id]);
        let mut order = definition.events.clone();
        dice.shuffle(&mut order);
        let keyed = order.into_iter().map(|event| (event, key(&mut dice)));
        let taken = taken.get(&thing.id).map_or(&[][..], Vec::as_slice);
        let tried = keyed.filter(|(event, _)| !taken.contains(event));
        let proposals = tried.filter_map(|(event, key)| self.attempt(event, thing, key, doomed));
        let room = definition.max_events.saturating_sub(taken.len());
        proposals.filter(is_wanted).take(room).collect()
    }

    fn attempt(
        &self,
        index: usize,
        subject: &Rc<Thing>,
        key: u64,
        doomed: &FxHashSet<Id>,
    ) -> Option<Proposal> {
        let event = &self.moment.definitions.events[index];
        if subject.journey.is_some() && !event.while_moving {
            return None;
        }
        let (mut scene, mut dice) =
            (self.moment.scene(&event.formulas, subject.clone(), key), Dice::new(key));
        let roll = dice.below(event.out_of) as i64;
        let is_lucky = |scene: &Scene| event.chance.is_none_or(|chance| roll < scene.value(chance));
        if !((event.chance_reads_objects || is_lucky(&scene)) && scene.holds(event.when)) {
            return None;
        }
        for object in &event.objects {
            self.fill(&mut scene, object, doomed, &mut dice).ok()?;
        }
        if event.chance_reads_objects && !is_lucky(&scene) {
            return None;
        }
        let outcome = outcome(event, &scene, &mut dice)?;
        self.work_out(index, outcome, scene, dice).ok()
    }

    pub fn force(&self, forced: &Forced, doomed: &FxHashSet<Id>) -> Result<Proposal, Miss<'a>> {
        let Moment { definitions, world, step } = self.moment;
        let event = &definitions.events[forced.event];
        let named = |id: Id, is: &[usize]| {
            world.get(id).filter(|thing| is.contains(&thing.definition)).cloned().ok_or(Miss::Unfit(id))
        };
        let subject = named(forced.cast[SUBJECT].expect("a forced event has a subject"), &event.subject)?;
        let mut dice = Dice::at(world.seed, &[&"forced", &step, &subject.id, &forced.event]);
        let mut scene = self.moment.scene(&event.formulas, subject, key(&mut dice));
        for (object, given) in event.objects.iter().zip(&forced.cast[1..]) {
            match *given {
                Some(id) => scene.cast.push(Some(named(id, &object.1.is)?)),
                None => self.fill(&mut scene, object, doomed, &mut dice)?,
            }
        }
        let unlucky = || event.outcomes.iter().find(|outcome| scene.holds(outcome.when));
        let outcome = outcome(event, &scene, &mut dice).or_else(unlucky).ok_or(Miss::NoResult)?;
        self.work_out(forced.event, outcome, scene, dice)
    }

    /// Adds the next role to the cast: one of the best candidates, by lot.
    fn fill(
        &self,
        scene: &mut Scene,
        (name, object): (&'a String, &Object),
        doomed: &FxHashSet<Id>,
        dice: &mut Dice,
    ) -> Result<(), Miss<'a>> {
        let mut candidates = self.candidates(scene, object);
        candidates.retain(|thing| {
            let is_cast = scene.cast.iter().flatten().any(|other| other.id == thing.id);
            !is_cast && (object.presence == Presence::Absent || !doomed.contains(&thing.id))
        });
        candidates.sort_unstable_by_key(|thing| thing.id);
        let (mut best, mut best_score) = (Vec::new(), i64::MIN);
        for thing in candidates {
            scene.cast.push(Some(thing.clone()));
            let score = scene.holds(object.when).then(|| scene.number(object.maximize));
            scene.cast.pop();
            match score {
                Some(score) if score > best_score => (best, best_score) = (vec![thing], score),
                Some(score) if score == best_score => best.push(thing),
                _ => {}
            }
        }
        match (dice.pick(&best), object.presence) {
            (None, Presence::Required) => return Err(Miss::Missing(name)),
            (Some(_), Presence::Absent) => return Err(Miss::Present(name)),
            (chosen, _) => scene.cast.push(chosen.cloned()),
        }
        Ok(())
    }

    fn candidates(&self, scene: &Scene, object: &Object) -> Vec<&'a Rc<Thing>> {
        let world = self.moment.world;
        let Some(of) = &scene.cast[object.of] else { return Vec::new() };
        let fits = |thing: &&Rc<Thing>| object.is.contains(&thing.definition);
        let linked = |id: Option<Id>| id.and_then(|id| world.get(id)).into_iter().filter(fits).collect();
        match &object.search {
            Search::Within(reach) => {
                let squares = world.grid.around(of.at, scene.number(*reach)).map(|at| world.grid.index(at));
                let near = squares.flat_map(|at| self.standing[at].iter().copied().chain([&world.land[at]]));
                near.chain([&world.whole]).filter(fits).collect()
            }
            Search::Keeper => linked(of.keeper),
            Search::Kept => self.kept_by(of.id).filter(fits).collect(),
            Search::Bond(name) => linked(of.bonds.get(name).copied()),
        }
    }

    fn kept_by(&self, keeper: Id) -> impl Iterator<Item = &'a Rc<Thing>> {
        self.kept.get(&keeper).into_iter().flatten().copied()
    }

    fn work_out(
        &self,
        event: usize,
        outcome: &Outcome,
        mut scene: Scene,
        mut dice: Dice,
    ) -> Result<Proposal, Miss<'a>> {
        let entry = Entry { event, text: None, is_minor: outcome.is_minor, cast: Vec::new() };
        let (births, changes, victims, matters) = Default::default();
        let mut proposal = Proposal { lot: key(&mut dice), entry, births, changes, victims, matters };
        for (role, effect) in &outcome.effects {
            match scene.cast[*role].clone() {
                Some(thing) => self.effect(&mut proposal, &mut scene, &thing, effect, &mut dice)?,
                None if matches!(effect, Effect::Spawn { .. }) => scene.cast.push(None),
                None => {}
            }
        }
        proposal.entry.text = outcome.text.as_ref().map(|text| scene.prose(text, &mut dice));
        proposal.entry.cast = scene.cast.iter().flatten().map(|thing| thing.id).collect();
        Ok(proposal)
    }

    fn effect(
        &self,
        proposal: &mut Proposal,
        scene: &mut Scene,
        thing: &Rc<Thing>,
        effect: &Effect,
        dice: &mut Dice,
    ) -> Result<(), Miss<'a>> {
        let id = |role: Option<Role>| Some(scene.cast[role?].as_ref()?.id);
        let change = match *effect {
            Effect::Move(Some(to)) | Effect::Give(Some(to)) | Effect::Bond(_, Some(to))
                if scene.cast[to].is_none() =>
            {
                return Ok(());
            }
            Effect::Alter { id, adds, value, steps } => {
                // No attribute is wider, and sums of these cannot overflow.
                let value = scene.value(value).clamp(-1 << 32, 1 << 32);
                Change::Alter { id, adds, value, steps: steps.map(|steps| scene.value(steps)) }
            }
            Effect::Spawn { ref form, is_kept } => {
                let (id, keeper) = (Id::Unborn(scene.cast.len()), is_kept.then_some(thing.id));
                let blank = Thing { id, at: thing.at, born: self.moment.step, keeper, ..Thing::default() };
                let born = Rc::new(self.shape(blank, form, scene, dice));
                if self.moment.kind(&born) == Kind::Site {
                    proposal.matters.push((Id::Land(born.at), Matter::Founding));
                }
                scene.cast.push(Some(born.clone()));
                proposal.births.push(born);
                return Ok(());
            }
            Effect::Destroy => {
                let structures =
                    self.kept_by(thing.id).filter(|kept| self.moment.kind(kept) == Kind::Structure);
                proposal.victims.extend(structures.chain([thing]).map(|victim| victim.id));
                return Ok(());
            }
            Effect::Transform(ref form) => {
                let mut old = Thing::clone(thing);
                if self.moment.kind(thing) == Kind::Land {
                    old.name.clear();
                }
                let new = self.shape(old, form, scene, dice);
                if new.name != thing.name {
                    proposal.change(thing.id, Change::Name(new.name.clone()));
                }
                proposal.matters.extend(form.with.iter().map(|&(id, _)| (thing.id, Matter::Trait(id))));
                Change::Become(new)
            }
            Effect::Rename(ref name) => Change::Name(scene.name(name, dice)),
            Effect::Move(to) => {
                if let Some(target) = to.and_then(|to| scene.cast[to].as_ref()) {
                    travel::way(self.moment, thing, target.at).ok_or(Miss::NoWay(thing.id))?;
                }
                Change::Journey(id(to))
            }
            Effect::Give(to) => Change::Keeper(id(to)),
            Effect::Bond(ref name, to) => Change::Bond(name.clone(), id(to)),
        };
        proposal.change(thing.id, change);
        Ok(())
    }

    /// `thing` in this form. It keeps those of its traits that the form has too.
    fn shape(&self, mut thing: Thing, form: &Form, scene: &Scene, dice: &mut Dice) -> Thing {
        let old = std::mem::take(&mut thing.traits);
        thing.definition = form.definition;
        if let Some(name) = &form.name {
            thing.name = scene.name(name, dice);
        }
        let given = |id| {
            let with = form.with.iter().find(|it| it.0 == id).map(|it| scene.value(it.1));
            with.or_else(|| Some(old.iter().find(|it| it.id == id)?.base))
        };
        self.moment.roll(thing, given, key(dice))
    }
}

fn outcome<'e>(event: &'e Event, scene: &Scene, dice: &mut Dice) -> Option<&'e Outcome> {
    event.outcomes.iter().find(|outcome| {
        let roll = dice.below(100) as i64;
        scene.holds(outcome.when) && outcome.chance.is_none_or(|chance| roll < scene.value(chance))
    })
}
