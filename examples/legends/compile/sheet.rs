//! Hands a definition's expressions to Rado.
//!
//! All that they may read is declared in a generated logic: an aspect is an enum, a role is a region, and each
//! value is a random with its range. So Rado finds wrong names, wrong types, overflow and division by zero.

use std::path::Path;

use rado::kit::{Writer, head, snake_case};
use rado::world::Range;
use rado::{Calculator, Expression, Logic, Settings, Wanted};

use super::schema::Source;
use super::{Compiled, Fault};
use crate::common::Place;
use crate::definitions::{
    DefinitionId, Formula, Formulas, Input, Kind, LAST_STEP, Part, Role, TraitId, Vocabulary, WIDEST,
};

/// What every expression and rule can read, each with its greatest value.
const GLOBALS: &[(&str, Input, i64)] = &[
    ("step", Input::Step, LAST_STEP),
    ("width", Input::Width, WIDEST),
    ("height", Input::Height, WIDEST),
    ("d2", Input::Die(2), 2),
    ("d4", Input::Die(4), 4),
    ("d6", Input::Die(6), 6),
    ("d10", Input::Die(10), 10),
    ("d20", Input::Die(20), 20),
    ("d100", Input::Die(100), 100),
];

/// What every role has: a position, a definition, and circumstances.
const POSITION: [(&str, Part); 2] = [("x", Part::X), ("y", Part::Y)];
const DEFINITION: [(&str, Part); 1] = [("definition", Part::Definition)];
const CIRCUMSTANCES: [(&str, Part); 5] = [
    ("exists", Part::Exists),
    ("age", Part::Age),
    ("moving", Part::Moving),
    ("kept", Part::Kept),
    ("distance", Part::Distance),
];

/// What no field, aspect or attribute can be called.
pub(super) fn built_in_names() -> Vec<&'static str> {
    let parts = POSITION.iter().chain(&DEFINITION).chain(&CIRCUMSTANCES).map(|part| part.0);
    GLOBALS.iter().map(|global| global.0).chain(parts).chain(["land"]).collect()
}

/// What the expressions of all definitions share: enums, globals and the user's rules.
pub(super) struct Language<'a> {
    pub vocabulary: &'a Vocabulary,
    logic: Logic,
    settings: Settings,
}

impl<'a> Language<'a> {
    pub fn new(vocabulary: &'a Vocabulary, rules: &[(&Path, &str)]) -> Compiled<Self> {
        let mut source = Writer::default();
        let definitions = Vec::from_iter(vocabulary.shapes.keys().cloned());
        let aspects = vocabulary.traits.iter().filter_map(|(name, values)| Some((&**name, values.as_ref()?)));
        for (name, values) in aspects.chain([("definition", &definitions)]).filter(|it| !it.1.is_empty()) {
            source.block(format_args!("enum {name}"), |source| {
                values.iter().for_each(|value| source.line(head(&snake_case(value), value) + ","));
            });
        }
        for &(name, input, most) in GLOBALS {
            source.line(format_args!("random {name}: {} to {most}", i64::from(input != Input::Step)));
        }
        let names = Path::new("the built-in names");
        let (source, paths) = (source.finish(), [names].into_iter().chain(rules.iter().map(|rule| rule.0)));
        let files = rules.iter().fold(rado::Memory::new(), |files, (path, text)| files.with(path, text));
        let logic = Logic::load_from(&files.with(names, source), &Vec::from_iter(paths))?;
        let settings = logic.choose(&[], &[])?;
        if let Some(extra) = logic.calculator(&settings, &[])?.inputs().get(GLOBALS.len()) {
            let name = &extra.head.path;
            return Err(Fault(format!(
                "error: a file of rules declares the random `{name}`, which nothing sets"
            )));
        }
        Ok(Self { vocabulary, logic, settings })
    }
}

/// One random of the generated logic.
struct Declared {
    region: String,
    name: String,
    written_type: String,
    input: Input,
}

struct Request<'a> {
    place: Place,
    text: String,
    wanted: Wanted<'a>,
    /// How many of the declarations came before it. It may read no others.
    visible: usize,
}

/// Gathers the expressions of one definition.
pub(super) struct Sheet<'a> {
    language: &'a Language<'a>,
    pub vocabulary: &'a Vocabulary,
    declared: Vec<Declared>,
    requests: Vec<Request<'a>>,
}

impl<'a> Sheet<'a> {
    pub fn new(language: &'a Language<'a>) -> Self {
        Self { language, vocabulary: language.vocabulary, declared: Vec::new(), requests: Vec::new() }
    }

    fn declare(&mut self, region: &str, name: &str, written_type: String, input: Input) {
        self.declared.push(Declared {
            region: region.to_owned(),
            name: name.to_owned(),
            written_type,
            input,
        });
    }

    pub fn declare_trait(&mut self, region: &str, (id, range): (TraitId, Range), input: Input) {
        let name = self.vocabulary.trait_name(id);
        let written_type = match self.vocabulary.traits[id] {
            Some(_) => format!("::{name}"),
            None => format!("{} to {}", range.low, range.high),
        };
        self.declare(region, name, written_type, input);
    }

    fn declare_parts(&mut self, region: &str, parts: &[(&str, Part)], input: impl Fn(Part) -> Input) {
        for &(name, part) in parts {
            let written_type = match part {
                Part::Definition => "::definition".to_owned(),
                Part::Exists | Part::Moving | Part::Kept => "bool".to_owned(),
                Part::Age => format!("0 to {}", 2 * LAST_STEP),
                Part::Field(_) => "0 to 99".to_owned(),
                _ => format!("0 to {}", WIDEST - 1),
            };
            self.declare(region, name, written_type, input(part));
        }
    }

    fn fields(&self) -> Vec<(&'a str, Part)> {
        self.vocabulary.fields.keys().enumerate().map(|(index, name)| (&**name, Part::Field(index))).collect()
    }

    pub fn declare_world(&mut self) {
        for shared in self.vocabulary.shared_traits(&self.vocabulary.of_kind(Kind::World)) {
            self.declare_trait("world", shared, Input::World(shared.0));
        }
    }

    /// What can be read of a square that has no land yet.
    pub fn declare_position(&mut self, name: &str, role: Role) {
        self.declare_parts(name, &[&POSITION[..], &self.fields()].concat(), |part| Input::Of(role, part));
    }

    /// The rest of what a role has besides its own traits.
    pub fn declare_circumstances(&mut self, name: &str, role: Role, is: &[DefinitionId]) {
        self.declare_parts(name, &[&DEFINITION[..], &CIRCUMSTANCES].concat(), |part| Input::Of(role, part));
        if is.iter().all(|&it| !self.vocabulary.shapes[it].kind.is_ground()) {
            let region = format!("{name}.land");
            self.declare_parts(&region, &DEFINITION, |part| Input::Under(role, part));
            for shared in self.vocabulary.shared_traits(&self.vocabulary.of_kind(Kind::Land)) {
                self.declare_trait(&region, shared, Input::Under(role, Part::Trait(shared.0)));
            }
        }
    }

    pub fn declare_shared_traits(&mut self, name: &str, role: Role, is: &[DefinitionId]) {
        for shared in self.vocabulary.shared_traits(is) {
            self.declare_trait(name, shared, Input::Of(role, Part::Trait(shared.0)));
        }
    }

    pub fn formula(&mut self, place: Place, text: &str, wanted: Wanted<'a>) -> Formula {
        self.requests.push(Request { place, text: text.to_owned(), wanted, visible: self.declared.len() });
        self.requests.len() - 1
    }

    pub fn truth(&mut self, place: Place, source: &Option<Source>) -> Option<Formula> {
        Some(self.formula(place, &source.as_ref()?.0, Wanted::Truth))
    }

    pub fn number(&mut self, place: Place, source: &Option<Source>) -> Option<Formula> {
        Some(self.formula(place, &source.as_ref()?.0, Wanted::Number))
    }

    /// An expression for a value of the trait.
    pub fn value(&mut self, place: Place, source: &Source, id: TraitId) -> Formula {
        let aspect = self.vocabulary.traits[id].as_ref().map(|_| self.vocabulary.trait_name(id));
        self.formula(place, &source.0, aspect.map_or(Wanted::Number, Wanted::Enum))
    }

    pub fn finish(self) -> Compiled<Formulas> {
        let calculator = self.calculator(&self.declared, &self.requests)?;
        for (formula, request) in self.requests.iter().enumerate() {
            let visible = GLOBALS.len() + request.visible;
            if calculator.reads(formula).last().is_some_and(|input| input.index() >= visible) {
                // Without the later declarations, Rado points at the name that comes too early.
                let alone = self.calculator(&self.declared[..request.visible], std::slice::from_ref(request));
                let note = "an expression reads only the objects, aspects and attributes that come before it";
                return Err(match alone {
                    Err(Fault(report)) => Fault(format!("{report}\n  = note: {note}")),
                    Ok(_) => request.place.fault(note).into(),
                });
            }
        }
        let inputs = GLOBALS.iter().map(|global| global.1).chain(self.declared.iter().map(|it| it.input));
        Ok(Formulas { calculator, inputs: inputs.collect() })
    }

    fn calculator(&self, declared: &[Declared], requests: &[Request]) -> Compiled<Calculator> {
        let mut source = Writer::default();
        let role = |declared: &Declared| declared.region.split('.').next().map(str::to_owned);
        let randoms = |source: &mut Writer, group: &[Declared]| {
            group.iter().for_each(|it| source.line(format_args!("random {}: {}", it.name, it.written_type)));
        };
        for members in declared.chunk_by(|a, b| role(a) == role(b)) {
            source.block(format_args!("region {}", members[0].region), |source| {
                for group in members.chunk_by(|a, b| a.region == b.region) {
                    match group[0].region.split_once('.') {
                        Some((_, inner)) => {
                            source.block(format_args!("region {inner}"), |it| randoms(it, group))
                        }
                        None => randoms(source, group),
                    }
                }
            });
        }
        let names = Vec::from_iter(requests.iter().map(|it| it.place.to_string()));
        let expressions = requests.iter().zip(&names).map(|(it, name)| Expression {
            name,
            text: &it.text,
            wanted: it.wanted,
        });
        let logic = self.language.logic.with_text("the roles", &source.finish())?;
        Ok(logic.calculator(&self.language.settings, &Vec::from_iter(expressions))?)
    }
}
