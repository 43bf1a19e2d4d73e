//! Effects. Each is checked against every definition that its roles may have.

use super::events::{Cast, LINKS};
use super::schema::{self, Source};
use super::sheet::Sheet;
use crate::common::{Checked, Place};
use crate::definitions::{DefinitionId, Effect, Form, Kind, Role, SUBJECT};

pub(super) fn compile<'a>(
    sheet: &mut Sheet,
    cast: &mut Cast<'a>,
    place: &Place,
    written: &'a schema::Effect,
) -> Checked<(Role, Effect)> {
    let (verb, operand) = verb(place, written)?;
    let mut effect = Compiler { sheet, cast, place, at_verb: place.field(verb), written };
    match verb {
        "add" | "set" => effect.alter(operand, verb == "add"),
        "spawn" => effect.spawn(operand),
        "bond" => {
            let (role, bond) = effect.member(operand)?;
            effect.at_verb.require(!LINKS.contains(&bond), format_args!("the name `{bond}` is taken"))?;
            Ok((role, Effect::Bond(bond.to_owned(), effect.target()?)))
        }
        _ => {
            let role = effect.cast.role(&effect.at_verb, operand)?;
            Ok((role, effect.on_role(verb, role)?))
        }
    }
}

/// The effect's one verb and what follows it, if the other fields go with that verb.
fn verb<'a>(place: &Place, effect: &'a schema::Effect) -> Checked<(&'static str, &'a str)> {
    let verbs: [(_, _, &[&str]); 9] = [
        ("add", &effect.add, &["amount", "steps"]),
        ("set", &effect.set, &["to", "steps"]),
        ("spawn", &effect.spawn, &["at", "keeper", "as", "name", "with"]),
        ("transform", &effect.transform, &["to", "name", "with"]),
        ("rename", &effect.rename, &["to"]),
        ("destroy", &effect.destroy, &[]),
        ("move", &effect.r#move, &["to"]),
        ("give", &effect.give, &["to"]),
        ("bond", &effect.bond, &["to"]),
    ];
    let fields = [
        ("amount", effect.amount.is_some()),
        ("to", effect.to.is_some()),
        ("steps", effect.steps.is_some()),
        ("at", effect.at.is_some()),
        ("as", effect.r#as.is_some()),
        ("keeper", effect.keeper.is_some()),
        ("name", effect.name.is_some()),
        ("with", effect.with.is_some()),
    ];
    let given = verbs.iter().filter_map(|&(verb, operand, takes)| Some((verb, operand.as_deref()?, takes)));
    let [(verb, operand, takes)] = Vec::from_iter(given)[..] else {
        return Err(
            place.fault(format_args!("an effect has just one of {}", verbs.map(|it| it.0).join(", ")))
        );
    };
    for (field, is_given) in fields {
        place
            .field(field)
            .require(!is_given || takes.contains(&field), format_args!("{verb:?} takes none"))?;
    }
    Ok((verb, operand))
}

struct Compiler<'c, 's, 'a> {
    sheet: &'c mut Sheet<'s>,
    cast: &'c mut Cast<'a>,
    place: &'c Place,
    at_verb: Place,
    written: &'a schema::Effect,
}

impl<'a> Compiler<'_, '_, 'a> {
    fn required(&self, field: &str, source: &'a Option<Source>) -> Checked<(Place, &'a Source)> {
        let missing = || self.place.fault(format_args!("missing field `{field}`"));
        Ok((self.place.field(field), source.as_ref().ok_or_else(missing)?))
    }

    /// The role that `to` names.
    fn target(&self) -> Checked<Option<Role>> {
        self.written.to.as_ref().map(|to| self.cast.role(&self.place.field("to"), &to.0)).transpose()
    }

    /// The two parts of `subject.gold`.
    fn member(&self, operand: &'a str) -> Checked<(Role, &'a str)> {
        let malformed = || self.at_verb.fault("write a role, a dot and a name, as in \"subject.gold\"");
        let (role, member) = operand.split_once('.').ok_or_else(malformed)?;
        Ok((self.cast.role(&self.at_verb, role)?, member))
    }

    /// Fails if the role may be of a kind that does not fit. `problem` ends "it is of the kind K, which ...".
    fn require_kind(&self, role: Role, fits: impl Fn(Kind) -> bool, problem: &str) -> Checked<()> {
        let vocabulary = self.sheet.vocabulary;
        self.cast.is[role].iter().try_for_each(|&id| {
            let (name, kind) = (vocabulary.definition_name(id), vocabulary.shapes[id].kind);
            self.place.require(
                fits(kind),
                format_args!("{name:?} is of the kind {:?}, which {problem}", kind.name()),
            )
        })
    }

    fn require_keeper(&self, keeper: Option<Role>, kept: DefinitionId) -> Checked<()> {
        let kept = self.sheet.vocabulary.shapes[kept].kind;
        let Some(keeper) = keeper else {
            return self.place.require(kept != Kind::Structure, "a structure needs a site as its keeper");
        };
        self.require_kind(
            keeper,
            |kind| kind.can_keep(kept),
            &format!("cannot keep the kind {:?}", kept.name()),
        )
    }

    fn alter(&mut self, operand: &'a str, adds: bool) -> Checked<(Role, Effect)> {
        let (role, name) = self.member(operand)?;
        let id = self.at_verb.locate(self.sheet.vocabulary.shared_trait(&self.cast.is[role], name))?;
        let is_aspect = self.sheet.vocabulary.traits[id].is_some();
        self.at_verb.require(!(adds && is_aspect), "an aspect is set, not added to")?;
        let (place, source) = if adds {
            self.required("amount", &self.written.amount)
        } else {
            self.required("to", &self.written.to)
        }?;
        let value = self.sheet.value(place, source, id);
        let steps = self.sheet.number(self.place.field("steps"), &self.written.steps);
        Ok((role, Effect::Alter { id, adds, value, steps }))
    }

    fn form(&mut self, place: &Place, name: &str) -> Checked<Form> {
        let definition = place.locate(self.sheet.vocabulary.definition(name))?;
        let mut with = Vec::new();
        for (name, source) in self.written.with.iter().flatten() {
            let place = self.place.field("with").field(name);
            let id = place.locate(self.sheet.vocabulary.shared_trait(&[definition], name))?;
            with.push((id, self.sheet.value(place, source, id)));
        }
        let name = self.written.name.as_ref();
        let name = name.map(|text| self.sheet.template(self.place.field("name"), text, &self.cast.names));
        Ok(Form { definition, name: name.transpose()?, with })
    }

    fn spawn(&mut self, name: &str) -> Checked<(Role, Effect)> {
        let schema::Effect { at, keeper, r#as, .. } = self.written;
        self.place.require(at.is_none() || keeper.is_none(), "it has both \"at\" and \"keeper\"")?;
        let role = |field, name: &Option<String>| {
            name.as_ref().map(|name| self.cast.role(&self.place.field(field), name)).transpose()
        };
        let (at, keeper) = (role("at", at)?, role("keeper", keeper)?);
        let form = self.form(&self.at_verb.clone(), name)?;
        let spawned = self.cast.add(&self.place.field("as"), r#as.as_deref(), vec![form.definition])?;
        self.require_kind(spawned, |kind| !kind.is_ground(), "cannot be spawned")?;
        self.require_keeper(keeper, form.definition)?;
        Ok((keeper.or(at).unwrap_or(SUBJECT), Effect::Spawn { form, is_kept: keeper.is_some() }))
    }

    fn on_role(&mut self, verb: &str, role: Role) -> Checked<Effect> {
        Ok(match verb {
            "transform" => {
                let (place, to) = self.required("to", &self.written.to)?;
                let form = self.form(&place, &to.0)?;
                let kind = self.sheet.vocabulary.shapes[form.definition].kind;
                self.require_kind(
                    role,
                    |own| own == kind,
                    &format!("cannot become the kind {:?}", kind.name()),
                )?;
                Effect::Transform(form)
            }
            "rename" => {
                let (place, to) = self.required("to", &self.written.to)?;
                Effect::Rename(self.sheet.template(place, &to.0, &self.cast.names)?)
            }
            "destroy" => {
                self.require_kind(role, |kind| !kind.is_ground(), "cannot be destroyed")?;
                Effect::Destroy
            }
            "move" => {
                self.require_kind(role, Kind::travels, "cannot move")?;
                Effect::Move(self.target()?)
            }
            _ => {
                let (keeper, can_be_kept) = (self.target()?, [Kind::Structure, Kind::Unit, Kind::Artifact]);
                self.require_kind(role, |kind| can_be_kept.contains(&kind), "has no keeper")?;
                self.cast.is[role].iter().try_for_each(|&kept| self.require_keeper(keeper, kept))?;
                Effect::Give(keeper)
            }
        })
    }
}
