//! The steps, constraints and goals that statements become.

use fixedbitset::FixedBitSet;

use super::{show, show_effects, show_step, world};
use crate::world::{ConstraintKind, Selection, World};

/// Events serve as items that need no locations. Their own steps are left out.
const PRELUDE: &str =
    "setting on: bool = false  event X  event Y  event Z  state s: 0 to 9 = 0  start at A  goal true";

#[track_caller]
fn has_steps(text: &str, expected: &[&str]) {
    let world = world(&format!("{PRELUDE}\n{text}"));
    let steps: Vec<String> = world.steps[3..].iter().map(|step| show_step(&world, step)).collect();
    assert_eq!(steps, expected);
}

#[test]
fn scopes_guard_what_is_written_in_them_and_what_enters_them() {
    has_steps(
        "node A  link A <-> R.B
         region R needs X { node B needs Y { link -> ::A }  node C  region Empty needs Z { location L }  warp A }",
        &[
            "R.B R.C get R.Empty.L | guard (X and Z)",
            "A -> R.B | guard (X and Y)",
            "R.B -> A",
            "R.B -> A | guard (X and Y)",
            "R.B R.C -> A | guard X",
        ],
    );
}

#[test]
fn detach_cuts_off_guards_and_entries() {
    let text = "node A  link A -> R.B  detach R.B  detach R.L
        region R needs X { on enter { set s = 1 }  location L  node B needs Y { on enter { set s = 2 } }  node C }";
    has_steps(text, &["R.B R.C get R.L", "A -> R.B | guard Y"]);
    let world = world(&format!("{PRELUDE} {text} override R {{ set s = 3 }}"));
    let entries = |node: usize| -> Vec<String> {
        world.nodes[node].entries.iter().map(|&entry| show_effects(&world, &world.entries[entry])).collect()
    };
    assert_eq!([entries(1), entries(2)], [["s = 2"], ["s = 3"]]);
}

#[test]
fn a_link_is_overridden_by_direction_and_a_lock_whole() {
    has_steps(
        "node A  node B  link A <-> B needs X  lock A <-> B needs X always Y { set s = 1 }
         override link B -> A needs previous or Y  override lock B -> A needs Z  link B -> A",
        &[
            "A -> B | needs X",
            "B -> A | needs (X or Y)",
            "A -0-> B | needs Z | always Y | s = 1",
            "B -0-> A | needs Z | always Y | s = 1",
            "B -> A",
        ],
    );
}

#[test]
fn a_named_lock_is_read_overridden_and_removed_by_name() {
    has_steps(
        "override A.Gate needs previous and Y  node A { lock Old: -> B  lock Gate: -> B needs X }  node B
         action Use needs opened(A.Gate) or opened(A.Old)  remove A.Old  override A.Gate { set s = 2 }",
        &["A B do Use | needs opened(0)", "A -0-> B | needs (X and Y) | s = 2"],
    );
}

#[test]
fn removal_takes_contents_and_links() {
    has_steps(
        "node A  node B { location L  link -> A }  node C  if on { node D }
         link A <-> B  link A <-> C  link A -> D  warp C  warp A  region R { link C -> A }
         remove B  remove R  remove warp C  remove link C -> A  override link A -> D needs X",
        &["A -> C", "A C -> A"],
    );
}

#[test]
fn views_carry_their_surroundings_and_can_be_removed() {
    let world = world(&format!(
        "{PRELUDE} location L  location M  node A needs X {{ view L needs Y  view M }}  remove view M"
    ));
    let views: Vec<_> =
        world.views.iter().map(|view| (view.spot.index(), show(&world, view.needs))).collect();
    assert_eq!(views, [(3, "(X and Y)".to_owned())]);
}

#[test]
fn a_rows_needs_stay_with_its_left_end() {
    let nodes = "node A  node B  node C  node D";
    has_steps(
        &format!("{nodes} shuffle S {{ A -> B needs X, C -> D }}"),
        &[
            "A -> B | guard joined(0, 0) | needs X",
            "A -> D | guard joined(0, 1) | needs X",
            "C -> B | guard joined(1, 0)",
            "C -> D | guard joined(1, 1)",
        ],
    );
    has_steps(
        &format!("{nodes} shuffle S freely when on {{ (A, B) <-> (C, D) needs X }}"),
        &["A -> C | needs X", "C -> A | needs X", "B -> D | needs X", "D -> B | needs X"],
    );
}

#[test]
fn a_free_shuffle_has_a_move_from_each_end_to_each_other() {
    has_steps(
        "node A  node B  node C  node D  shuffle S freely { A <-> B needs X, C <-> D needs Y }",
        &[
            "A -> B | guard joined(0, 1) | needs X",
            "A -> C | guard joined(0, 2) | needs (X and Y)",
            "A -> D | guard joined(0, 3) | needs X",
            "B -> A | guard joined(1, 0) | needs X",
            "B -> C | guard joined(1, 2) | needs Y",
            "B -> D | guard joined(1, 3)",
            "C -> A | guard joined(2, 0) | needs (X and Y)",
            "C -> B | guard joined(2, 1) | needs Y",
            "C -> D | guard joined(2, 3) | needs Y",
            "D -> A | guard joined(3, 0) | needs X",
            "D -> B | guard joined(3, 1)",
            "D -> C | guard joined(3, 2) | needs Y",
        ],
    );
}

fn show_constraint(world: &World, kind: &ConstraintKind) -> String {
    let names = |bits: &FixedBitSet, all: Vec<&str>| {
        assert_eq!(bits.len(), all.len());
        format!("[{}]", bits.ones().map(|at| all[at]).collect::<Vec<_>>().join(" "))
    };
    let of_items = |bits| names(bits, world.items.iter().map(|item| &*item.head.path).collect());
    let of_spots = |bits| names(bits, world.spots.iter().map(|spot| &*spot.head.path).collect());
    let of_nodes = |bits| names(bits, world.nodes.iter().map(|node| &*node.head.path).collect());
    match kind {
        ConstraintKind::ItemsTo { items, spots } => {
            format!("items {} to {}", of_items(items), of_spots(spots))
        }
        ConstraintKind::SpotsTo { spots, items } => {
            format!("spots {} to {}", of_spots(spots), of_items(items))
        }
        ConstraintKind::Forbid { items, spots } => format!("no {} in {}", of_items(items), of_spots(spots)),
        ConstraintKind::Require(expr) => show(world, *expr),
        ConstraintKind::Reachable { chosen, except: Selection { spots, items } } => {
            let chosen = format!("{}{}", of_spots(&chosen.spots), of_items(&chosen.items));
            format!("{chosen} except {}{}", of_spots(spots), of_items(items))
        }
        ConstraintKind::NoGamble { havens, except } => {
            format!("{} except {}", of_nodes(havens), of_spots(except))
        }
        ConstraintKind::NoSoftlockAt { nodes } => of_nodes(nodes),
        ConstraintKind::NoSoftlockBy { items } => of_items(items),
        ConstraintKind::SafeSpending(item) => format!("safe {}", world.items[*item].head.path),
    }
}

#[track_caller]
fn constrains(statement: &str, expected: &str) {
    let world = world(&format!(
        "setting on: bool = false  item Bow  item Mushroom  consumable Key #keys  filler Rupee
         location Mushroom  node A  node B  start at A  goal true  if on {{ location Gone }}
         region R {{ node C #save {{ location L  event V #boss }}  node D {{ location M }} }}
         allow softlock by #keys  {statement}"
    ));
    let shown: Vec<String> = world.constraints.iter().map(|it| show_constraint(&world, &it.kind)).collect();
    assert_eq!(shown, [expected]);
}

#[test]
fn position_says_what_a_selector_stands_for() {
    constrains("restrict Mushroom to R", "items [Mushroom] to [R.C.L R.D.M]");
    constrains("restrict Mushroom to [Bow, Rupee]", "spots [Mushroom] to [Bow Rupee]");
    constrains("restrict #save to everything except #keys", "spots [R.C.L] to [Bow Mushroom Rupee]");
    constrains("forbid Mushroom in [Mushroom, Gone]", "no [Mushroom] in [Mushroom]");
    constrains("extend R { forbid Bow in everything except (::R except C) }", "no [Bow] in [R.C.L]");
    constrains("require placed([Bow, Rupee], R) < 2", "AtMost(placed(Bow Rupee in 2), 1)");
}

#[test]
fn reachable_keeps_items_and_exceptions_apart() {
    constrains(
        "require reachable everything except #keys except R.C",
        "[Mushroom R.C.L R.D.M][] except [R.C.L][Key]",
    );
    constrains("require reachable [#boss, Bow]", "[R.C.V][Bow] except [][]");
}

#[test]
fn guarantees_have_defaults() {
    constrains("require no gamble except R.D", "[A] except [R.D.M]");
    constrains("require no gamble to R except R.C", "[R.C R.D] except [R.C.L]");
    constrains("require no softlock except #save", "[A B R.D]");
    constrains("require no softlock at R except R.D", "[R.C]");
    constrains("require no softlock by Bow", "[Bow]");
    constrains("consumable Bomb * 0", "safe Bomb");
}

#[test]
fn joined_reads_a_shuffle_on_or_off() {
    let rows = "{ A <-> R.C, B <-> R.D }";
    constrains(&format!("shuffle S {rows} require joined(R.C, B)"), "joined(1, 0)");
    constrains(&format!("shuffle S {rows} require joined(A, B)"), "0");
    constrains(&format!("shuffle S freely {rows} require joined(B, A)"), "joined(2, 0)");
    constrains(&format!("shuffle S when on {rows} require joined(A, R.C) and not joined(A, R.D)"), "1");
}

#[test]
fn goals_of_regions_combine_unless_the_top_has_one() {
    let goal = |top: &str| {
        let world =
            world(&format!("event X  event Y  event Z  region P {{ goal X }}  region Q {{ goal Y }}  {top}"));
        show(&world, world.goal)
    };
    assert_eq!(goal(""), "(X and Y)");
    assert_eq!(goal("goal won(P) or Z"), "(X or Z)");
    assert_eq!(goal("override goal previous or Z"), "((X and Y) or Z)");
    assert_eq!(goal("extend P { override goal previous or Z }"), "((X or Z) and Y)");
}

#[test]
fn gives_is_transitive_and_overridable() {
    let world = world(
        "item A * 0  item B * 0 { gives A * 2 }  item C { gives B * 3, A }  location L  start with B  goal A
         state s: bool = false  item D * 0 { gives A }  override D { set s = true }",
    );
    let counts_as = |item: usize| -> Vec<_> {
        world.items[item].counts_as.iter().map(|&(it, n)| (it.index(), n)).collect()
    };
    assert_eq!((counts_as(2), counts_as(3)), (vec![(2, 1), (0, 7), (1, 3)], vec![(3, 1)]));
    assert_eq!(world.items.iter().map(|item| item.most).collect::<Vec<_>>(), [9, 4, 1, 0]);
    assert_eq!(show_effects(&world, &world.items[3].effects), "s = 1");
}
