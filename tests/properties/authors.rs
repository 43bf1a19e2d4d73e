//! `diff` and the warnings of `check`, against the brute force.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use rado::diff::Change;
use rado::lint::{Limits, Lint, Report, Warning};
use rado::{AskError, Budget, Options};

use crate::brute::{Brute, Happenings, Tried, layouts};
use crate::model::{Binary, Logic, Multiset, Op, Placement, multisets, number};
use crate::print::Source;
use crate::{generate, load, seeds};

/// `None` if the library refuses the logic, which an edit can bring about.
fn game(text: &str, settings: &Logic) -> Option<rado::Game> {
    let values: Vec<_> = settings.settings.iter().map(|(_, setting)| setting.chosen).enumerate().collect();
    load(text, &values).ok()
}

/// The logic with one small edit, of a kind and in a place that go by the seed.
fn edited(old: &Logic, seed: u64) -> Logic {
    let mut new = old.clone();
    let pick = |ids: Vec<usize>, salt: u64| ids.get((seed * salt / 8) as usize % ids.len().max(1)).copied();
    let (Some(step), Some(other)) = (pick(old.steps.ids(), 7), pick(old.steps.ids(), 29)) else { return new };
    let (own, borrowed) = (old.steps[step].needs.clone(), old.steps[other].needs.clone());
    let item = pick(old.pool(), 13);
    match (seed % 8, item) {
        (0, _) => new.steps[step].needs = Op::Or.of([own, borrowed]),
        (1, _) => new.steps[step].needs = Op::And.of([own, borrowed]),
        (2, Some(item)) => new.steps[step].needs = Op::Or.of([own, Op::Item(item).leaf()]),
        (3, Some(item)) => {
            new.steps[step].needs = Op::And.of([own, Binary::AtLeast.of(Op::Item(item).leaf(), number(1))]);
        }
        (4, Some(item)) => new.items[item].copies -= 1,
        (5, Some(item)) => new.items[item].starting += 1,
        (6, _) => [new.steps[step].needs, new.steps[other].needs] = [borrowed, own],
        _ => new.steps[step].needs = Op::Truth(seed % 16 < 8).leaf(),
    }
    new
}

/// By inventory, and then by layout: what the first game gives and the second does not.
type Leads = BTreeMap<Multiset, Vec<BTreeSet<String>>>;

/// The leads of the new game, and those of the old.
fn leads(old: &Logic, new: &Logic) -> Tried<[Leads; 2]> {
    let brutes = [Brute::new(old), Brute::new(new)];
    let inventories =
        multisets(old.pool().chunk_by(|a, b| a == b).map(|copies| (copies[0], copies.len() as i64)));
    let mut all = layouts(old, &Placement::default());
    all.retain(|layout| brutes.iter().all(|brute| brute.obeys_requires(layout)));
    let mut leads = [Leads::new(), Leads::new()];
    for (layout, have) in all.iter().flat_map(|layout| inventories.iter().map(move |have| (layout, have))) {
        let gets = |brute: &Brute| {
            let in_pool = |item| brute.logic.pool().iter().filter(|&&copy| copy == item).count() as i64;
            let have = have.iter().map(|(&item, &count)| (item, count.min(in_pool(item))));
            brute.gets(layout, &have.filter(|held| held.1 > 0).collect())
        };
        let (before, now) = (gets(&brutes[0])?, gets(&brutes[1])?);
        leads[0].entry(have.clone()).or_default().push(&now - &before);
        leads[1].entry(have.clone()).or_default().push(&before - &now);
    }
    Ok(leads)
}

fn assert_shown(logic: &Logic, changes: &[Change], leads: &Leads, about: &str) {
    let expected: BTreeSet<&str> = leads.values().flatten().flatten().map(String::as_str).collect();
    assert_eq!(
        changes.iter().map(|change| change.subject.path()).collect::<BTreeSet<_>>(),
        expected,
        "{about}"
    );
    for change in changes {
        let item = |path: &str| logic.item_named(&path.into()).unwrap();
        let have: Multiset =
            change.have.iter().map(|(path, count)| (item(path), i64::from(*count))).collect();
        let is_least_in = |layout: usize| {
            let shows = |have: &Multiset| leads[have][layout].contains(change.subject.path());
            let without = |spared: usize| {
                let counts = have.iter().map(|(&item, &count)| (item, count - i64::from(item == spared)));
                counts.filter(|held| held.1 > 0).collect()
            };
            shows(&have) && !have.keys().any(|&item| shows(&without(item)))
        };
        assert!((0..leads[&have].len()).any(is_least_in), "{change:?} is no least witness\n{about}");
    }
}

#[test]
fn diff_lists_just_what_changed_each_with_a_least_inventory() {
    let (mut equivalent, mut different) = (0, 0);
    let cases = seeds(200).map(|seed| (seed, generate::case(seed)));
    for (seed, case) in cases.chain(seeds(200).step_by(3).map(|seed| (seed, generate::roaming_case(seed)))) {
        let old = case.logic;
        let new = edited(&old, seed);
        let texts = [&old, &new].map(|logic| Source::new(logic).text);
        let (Some(before), Some(now)) = (game(&texts[0], &old), game(&texts[1], &new)) else { continue };
        let Ok([easier, harder]) = leads(&old, &new) else { continue };
        let about = format!("seed {seed}\n{}\n{}", texts[0], texts[1]);
        let difference = match before.diff(&now, &Options::default()) {
            Err(AskError::Refused(_)) if easier.is_empty() => continue,
            _ if easier.is_empty() => panic!("no layout is permitted, yet there is an answer\n{about}"),
            answer => answer.unwrap_or_else(|error| panic!("{error}\n{about}")),
        };
        if difference.unknown.is_some() {
            assert!(easier[&Multiset::new()].len() > 128, "{difference:?}\n{about}");
            continue;
        }
        assert_shown(&old, &difference.easier, &easier, &about);
        assert_shown(&old, &difference.harder, &harder, &about);
        *(if difference.is_equivalent() { &mut equivalent } else { &mut different }) += 1;
    }
    println!("{equivalent} pairs are equivalent and {different} are not");
    assert!(equivalent > 0 && different > 0);
}

/// The logic under each choice of settings, the defaults first.
fn variants(logic: &Logic) -> Vec<Logic> {
    logic.settings.iter().fold(vec![logic.clone()], |all, (id, setting)| {
        let (low, high) = setting.domain.bounds();
        let with = |mut logic: Logic, value| {
            logic.settings[id].chosen = value;
            logic
        };
        (low..=high).flat_map(|value| all.iter().map(move |logic| with(logic.clone(), value))).collect()
    })
}

/// Whether the variant has the values that a warning about seeds names.
fn has_values(variant: &Logic, warning: &Warning) -> bool {
    warning.subject.split(", ").filter_map(|pair| pair.split_once(" = ")).all(|(name, value)| {
        let (_, setting) = variant.settings.iter().find(|&(id, _)| variant.setting_name(id) == name).unwrap();
        let number = value.replace("true", "1").replace("false", "0").replace('M', "");
        number.parse() == Ok(setting.chosen)
    })
}

fn is_true(
    warning: &Warning,
    text: &str,
    variants: &[Logic],
    happenings: &[OnceCell<Tried<Happenings>>],
) -> Tried<bool> {
    let subject = &warning.subject;
    let under = |variant: usize| {
        happenings[variant]
            .get_or_init(|| Brute::new(&variants[variant]).happenings())
            .as_ref()
            .map_err(|&skip| skip)
    };
    let means_the_same = |edited: String| {
        variants.iter().all(|variant| match (game(text, variant), game(&edited, variant)) {
            (Some(old), Some(new)) => !old.diff(&new, &Options::default()).is_ok_and(|it| it.is_certain()),
            (old, _) => old.is_none(),
        })
    };
    Ok(match warning.lint {
        Lint::Unreachable => (0..variants.len()).try_fold(true, |never, variant| {
            Ok(never
                && (game(text, &variants[variant]).is_none() || !under(variant)?.collected.contains(subject)))
        })?,
        Lint::DeadEnd => !under(0)?.left.contains(subject),
        Lint::Stranding => under(0)?.stranding.contains(subject),
        Lint::NoSeed => {
            let variant = variants.iter().find(|variant| has_values(variant, warning)).unwrap();
            game(text, variant).is_none() || !Brute::new(variant).can_complete(&Placement::default())?
        }
        Lint::IdleAlternative => {
            let position = warning.diagnostic.position.as_ref().unwrap();
            let lines = text.split_inclusive('\n').take(position.line as usize - 1);
            let (before, after) =
                text.split_at(lines.map(str::len).sum::<usize>() + position.column as usize - 1);
            means_the_same(format!("{before}false{}", after.strip_prefix(subject).unwrap()))
        }
        // No requirement names it.
        Lint::Unused => {
            let is_name = |word: &str| word == subject;
            let conditions =
                text.lines().filter_map(|line| line.split_once(" needs ").or(line.split_once("goal ")));
            !conditions
                .flat_map(|line| line.1.split('{').next().unwrap().split(|c: char| !c.is_alphanumeric()))
                .any(is_name)
        }
    })
}

/// Whether a report that leaves no seed undecided and warns of none is right.
fn all_have_seeds(report: &Report, text: &str, variants: &[Logic]) -> Tried<bool> {
    let mut lints = report.warnings.iter().map(|it| it.lint).chain(report.undecided.iter().map(|it| it.lint));
    if lints.any(|lint| lint == Lint::NoSeed)
        || text.lines().any(|line| line.starts_with("require ") && !line.contains("reachable"))
    {
        return Ok(true);
    }
    variants
        .iter()
        .try_fold(true, |all, variant| Ok(all && Brute::new(variant).can_complete(&Placement::default())?))
}

#[test]
fn every_warning_is_true() {
    let mut confirmed: BTreeMap<Lint, usize> = BTreeMap::new();
    // The brute force plays every placement under all settings, so it gets fewer logics.
    for seed in seeds(200).step_by(4) {
        let model = generate::case(seed).logic;
        let (text, variants) = (Source::new(&model).text, variants(&model));
        let logic = rado::Logic::from_text("test.rado", &text).unwrap();
        let limits = Limits { budget: Budget::of(Duration::from_secs(2)), ..Limits::default() };
        let Ok(report) = logic.check(&logic.choose(&[], &[]).unwrap(), &limits) else { continue };
        let happenings: Vec<_> = variants.iter().map(|_| OnceCell::new()).collect();
        for warning in &report.warnings {
            let Ok(verdict) = is_true(warning, &text, &variants, &happenings) else { continue };
            assert!(verdict, "seed {seed}: {warning:#?}\n{text}");
            *confirmed.entry(warning.lint).or_default() += 1;
        }
        assert_ne!(all_have_seeds(&report, &text, &variants), Ok(false), "seed {seed}\n{text}");
    }
    println!("{confirmed:?}");
    assert!(confirmed.len() >= 3);
}
