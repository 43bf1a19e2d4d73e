//! Evaluates a definition's expressions and texts for some things of a world.

use std::rc::Rc;

use rado::kit::Dice;
use rado::world::{Domain, Range};

use crate::definitions::{Definitions, Formula, Formulas, Input, Kind, Part, Piece, SUBJECT, Template};
use crate::world::{Square, Thing, Trait, World};

/// Bytes that a name keeps. An event can make a name from names, which would otherwise grow without end.
const LONGEST_NAME: usize = 200;

/// A seed for some part of the work.
pub fn key(dice: &mut Dice) -> u64 {
    dice.within(Range { low: i64::MIN, high: i64::MAX }) as u64
}

/// A world that is being read.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    pub definitions: &'a Definitions,
    pub world: &'a World,
    /// What expressions take the step to be. An event reads the old world, but belongs to the new step.
    pub step: i64,
}

impl<'a> Moment<'a> {
    pub fn of(definitions: &'a Definitions, world: &'a World) -> Self {
        Self { definitions, world, step: world.step }
    }

    pub fn kind(self, thing: &Thing) -> Kind {
        self.definitions.vocabulary.shapes[thing.definition].kind
    }

    /// A scene for the thing's own definition. Its dice depend on the thing and the step alone.
    pub fn own(self, thing: &Rc<Thing>) -> Scene<'a> {
        let key = key(&mut Dice::at(self.world.seed, &[&"own", &self.step, &thing.id]));
        self.scene(&self.definitions.things[thing.definition].formulas, thing.clone(), key)
    }

    pub fn scene(self, formulas: &'a Formulas, subject: Rc<Thing>, key: u64) -> Scene<'a> {
        Scene { moment: self, formulas, cast: vec![Some(subject)], key }
    }

    /// Gives `thing` the traits of its definition: those that are `given`, and the others as rolled. It gets a
    /// name too, unless it has one.
    pub fn roll(self, mut thing: Thing, given: impl Fn(usize) -> Option<i64>, key: u64) -> Thing {
        let definition = &self.definitions.things[thing.definition];
        thing.traits.clear();
        let mut scene = self.scene(&definition.formulas, Rc::new(thing), key);
        for it in &definition.traits {
            let base =
                given(it.id).unwrap_or_else(|| scene.number(it.base)).clamp(it.range.low, it.range.high);
            scene.subject_mut().traits.push(Trait { id: it.id, base, value: base });
        }
        if scene.subject().name.is_empty() {
            scene.subject_mut().name = scene.name(&definition.name, &mut Dice::new(key));
        }
        std::mem::take(scene.subject_mut())
    }

    pub fn date(self) -> Option<String> {
        let whole = &self.world.whole;
        let template = self.definitions.things[whole.definition].date.as_ref()?;
        let scene = self.own(whole);
        Some(scene.prose(template, &mut Dice::new(scene.key)))
    }
}

/// The things that fill a definition's roles.
pub struct Scene<'a> {
    moment: Moment<'a>,
    formulas: &'a Formulas,
    /// By role, as far as they are filled. An optional object may be missing.
    pub cast: Vec<Option<Rc<Thing>>>,
    key: u64,
}

impl Scene<'_> {
    pub fn subject(&self) -> &Rc<Thing> {
        self.cast[SUBJECT].as_ref().expect("a scene has a subject")
    }

    pub fn subject_mut(&mut self) -> &mut Thing {
        Rc::make_mut(self.cast[SUBJECT].as_mut().expect("a scene has a subject"))
    }

    pub fn value(&self, formula: Formula) -> i64 {
        let Formulas { calculator, inputs } = self.formulas;
        calculator.value(formula, |input| {
            self.read(inputs[input], formula).unwrap_or_else(|| {
                let range = calculator.inputs()[input].domain.range();
                0.clamp(range.low, range.high)
            })
        })
    }

    /// Zero if it is not written.
    pub fn number(&self, formula: Option<Formula>) -> i64 {
        formula.map_or(0, |formula| self.value(formula))
    }

    /// True if it is not written.
    pub fn holds(&self, condition: Option<Formula>) -> bool {
        condition.is_none_or(|condition| self.value(condition) != 0)
    }

    /// Nothing, for a role that is missing.
    fn read(&self, input: Input, formula: Formula) -> Option<i64> {
        let world = self.moment.world;
        match input {
            Input::Step => Some(self.moment.step),
            Input::Width => Some(world.grid.width),
            Input::Height => Some(world.grid.height),
            Input::Die(sides) => {
                // While objects are looked for, the last of the cast is the candidate: each gets its own roll.
                let last = self.cast.iter().flatten().last()?.id;
                Some(Dice::at(self.key, &[&formula, &sides, &last]).within(Range { low: 1, high: sides }))
            }
            Input::World(id) => self.part(&world.whole, Part::Trait(id)),
            Input::Of(role, part) => self.part(self.cast[role].as_ref()?, part),
            Input::Under(role, part) => self.part(world.land_at(self.cast[role].as_ref()?.at), part),
        }
    }

    fn part(&self, thing: &Thing, part: Part) -> Option<i64> {
        let Moment { definitions, world, step } = self.moment;
        Some(match part {
            Part::Exists => 1,
            Part::Definition => thing.definition as i64,
            Part::X => thing.at.x,
            Part::Y => thing.at.y,
            Part::Age => step - thing.born,
            Part::Moving => thing.journey.is_some().into(),
            Part::Kept => thing.keeper.is_some().into(),
            Part::Distance => thing.at.distance(self.subject().at),
            Part::Field(index) => {
                let (name, &width) = definitions.vocabulary.fields.get_index(index)?;
                noise(world.seed, name, width, thing.at)
            }
            Part::Trait(id) => thing.get(id)?.value,
        })
    }

    pub fn name(&self, template: &Template, dice: &mut Dice) -> String {
        let mut name: String = template.iter().map(|piece| self.piece(piece, dice)).collect();
        name.truncate(name.floor_char_boundary(LONGEST_NAME));
        name
    }

    /// What is filled in gets a capital where it starts a sentence.
    pub fn prose(&self, template: &Template, dice: &mut Dice) -> String {
        let mut prose = String::new();
        for piece in template {
            let text = self.piece(piece, dice);
            let mut letters = text.chars();
            if !matches!(piece, Piece::Plain(_)) && (prose.is_empty() || prose.ends_with(". ")) {
                prose.extend(letters.next().into_iter().flat_map(char::to_uppercase));
            }
            prose.extend(letters);
        }
        prose
    }

    fn piece(&self, piece: &Piece, dice: &mut Dice) -> String {
        match *piece {
            Piece::Plain(ref text) => text.clone(),
            Piece::Word(list) => {
                let words = &self.moment.definitions.vocabulary.words[list];
                words[dice.below(words.len())].clone()
            }
            Piece::Name(role) => self.cast[role].as_ref().map_or("nobody", |thing| &thing.name).to_owned(),
            Piece::Value(formula) => match (self.formulas.calculator.domain(formula), self.value(formula)) {
                (Domain::Enum(values), at) => values.get(at as usize).map_or("", |value| &value.1).to_owned(),
                (Domain::Bool, truth) => (truth != 0).to_string(),
                (_, number) => number.to_string(),
            },
        }
    }
}

/// From 0 to 99: rolled at the corners of a coarse lattice, and blended in between.
fn noise(seed: u64, name: &str, width: i64, at: Square) -> i64 {
    let corners = |position: i64| {
        [(position / width, width - position % width), (position / width + 1, position % width)]
    };
    let weighted = corners(at.x).into_iter().flat_map(|(x, across)| {
        corners(at.y)
            .map(|(y, down)| across * down * Dice::at(seed, &[&"field", &name, &x, &y]).below(100) as i64)
    });
    weighted.sum::<i64>() / (width * width)
}
