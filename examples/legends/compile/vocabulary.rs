//! Settles the names of all definitions, aspects and attributes, before any expression is read.

use indexmap::IndexMap;
use rado::kit::{Scope, no_such, snake_case};
use rado::world::Range;

use super::sheet::built_in_names;
use super::{Compiled, Written, each, schema};
use crate::common::{Checked, Place};
use crate::definitions::{DefinitionId, Kind, Shape, Vocabulary};

/// An attribute's bounds where it gives none. The product of three such fits in 64 bits.
const BOUND: i32 = 1_000_000;

pub(super) fn compile(written: &Written, place: &Place, start: &schema::Start) -> Compiled<Vocabulary> {
    let mut vocabulary = Vocabulary::default();
    let mut members = Scope::without(&built_in_names());
    for (name, width) in &start.fields {
        claim(&mut members, &place.field("fields").field(name), name)?;
        vocabulary.fields.insert(name.clone(), width.get().into());
    }
    for (name, (place, words)) in &written.words {
        place.require(!words.is_empty(), "the list is empty")?;
        vocabulary.words.insert(name.clone(), words.clone());
    }
    for (name, (place, values)) in &written.aspects {
        claim(&mut members, place, name)?;
        place.require(!values.is_empty(), "an aspect needs a value")?;
        let mut spellings = Scope::without(&[]);
        for (index, value) in values.iter().enumerate() {
            claim(&mut spellings, &place.index(index), &snake_case(value))?;
        }
        vocabulary.traits.insert(name.clone(), Some(values.clone()));
    }
    let mut spellings = Scope::without(&Kind::ALL.map(Kind::name));
    for (name, (place, thing)) in &written.things {
        claim(&mut spellings, place, &snake_case(name))?;
        for name in thing.attributes.keys() {
            if !matches!(vocabulary.traits.get(name), Some(None)) {
                claim(&mut members, &place.field("attributes").field(name), name)?;
                vocabulary.traits.insert(name.clone(), None);
            }
        }
    }
    let shapes = each((0..written.things.len()).map(|id| Ok(shape(&vocabulary, written, id)?)))?;
    vocabulary.shapes = written.things.keys().cloned().zip(shapes).collect();
    Ok(vocabulary)
}

/// Takes a name that expressions will use.
pub(super) fn claim(scope: &mut Scope, place: &Place, name: &str) -> Checked<()> {
    place.require(!scope.has(name), format_args!("the name `{name}` is taken"))?;
    let rule = "use letters, digits and `_`, and no keyword of Rado";
    place.require(scope.claim_exactly(name).is_some(), format_args!("`{name}` cannot be a name; {rule}"))
}

fn lineage(written: &Written, id: DefinitionId) -> Checked<Vec<DefinitionId>> {
    let mut lineage = vec![id];
    while let (place, schema::Thing { inherits: Some(name), .. }) = &written.things[lineage[0]] {
        let place = place.field("inherits");
        let unknown = || place.fault(no_such("thing definition", name, written.things.keys()));
        let parent = written.things.get_index_of(name).ok_or_else(unknown)?;
        place.require(!lineage.contains(&parent), "it inherits from itself")?;
        lineage.insert(0, parent);
    }
    Ok(lineage)
}

fn shape(vocabulary: &Vocabulary, written: &Written, id: DefinitionId) -> Checked<Shape> {
    let lineage = lineage(written, id)?;
    let (place, root) = &written.things[lineage[0]];
    let kind = root.kind.ok_or_else(|| place.fault("it needs a \"kind\", or else \"inherits\""))?;
    let (mut aspects, mut attributes) = (IndexMap::new(), IndexMap::new());
    for (place, thing) in lineage.iter().map(|&ancestor| &written.things[ancestor]) {
        let inherited = format_args!("it inherits the kind {:?}", kind.name());
        place.field("kind").require(thing.kind.is_none_or(|own| own == kind), inherited)?;
        for name in thing.aspects.keys() {
            let Some((id, _, Some(values))) = vocabulary.traits.get_full(name) else {
                return Err(place.field("aspects").fault(no_such("aspect", name, written.aspects.keys())));
            };
            aspects.insert(id, Range { low: 0, high: values.len() as i64 - 1 });
        }
        for (name, attribute) in &thing.attributes {
            let (low, high) = (attribute.min.unwrap_or(-BOUND), attribute.max.unwrap_or(BOUND));
            let empty = format_args!("no number lies from {low} to {high}");
            place.field("attributes").field(name).require(low <= high, empty)?;
            let id = vocabulary.traits.get_index_of(name).expect("every attribute has been entered");
            attributes.insert(id, Range { low: low.into(), high: high.into() });
        }
    }
    Ok(Shape { kind, lineage, traits: aspects.into_iter().chain(attributes).collect() })
}
