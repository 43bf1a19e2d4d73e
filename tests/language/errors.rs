//! Errors of names, types and values.

use rado::Logic;

use crate::{fails, load};

/// Each case follows these, and has one error.
#[track_caller]
fn each_fails(cases: &[(&str, &str)]) {
    let prelude =
        "enum Mode { Open, Closed }  setting mode: Mode = Open  setting on: bool = false  trick n: 0 to 2
        item Bow #gear  consumable Key  filler Rupee  resource Energy: 0 to 9  state s: 0 to 3 = 0
        region Palace #dungeon { node Hall { location Pot  location Chest  location Torch } }  node Field
        link Field -> Palace.Hall  start at Field  goal Bow";
    for (case, part) in cases {
        fails(&format!("{prelude}\n{case}"), &[part]);
    }
}

#[test]
fn unknown_names_get_a_guess() {
    each_fails(&[
        ("rule r = «bow", "did you mean `Bow`"),
        ("rule r = mode == «Colsed", "did you mean `Closed`"),
        ("rule r = mode == Mode.«Shut", "`Mode` has no value `Shut`"),
        ("rule r(amount: int) = «amuont > 1", "did you mean `amount`"),
        ("rule r = «cuont(#gear)", "did you mean `count`"),
        ("rule r = any(«#gaer)", "did you mean `#gear`"),
        ("warp «Hall", "did you mean `Palace.Hall`"),
        ("warp Palace.«Hal", "did you mean `Hall`"),
        ("warp «Palce.Hall", "did you mean `Palace`"),
        ("extend «Plaace { location L }", "did you mean `Palace`"),
        ("rule r = «Palace.Hall.Pot", "did you mean `collected(Palace.Hall.Pot)`"),
        ("region R { item Lamp * 0 }  region Q { rule r = ::«Lamp }", "did you mean `R.Lamp`"),
        ("enum Door { Open }  rule r = «Open", "write `Mode.Open` or `Door.Open`"),
    ]);
}

#[test]
fn a_name_is_declared_once() {
    each_fails(&[
        ("rule «Bow = true", "declared twice"),
        ("item Arrow aka «Bow * 0", "declared twice"),
        ("event «Field", "declared twice"),
        ("if on { node «Field }", "declared twice"),
        ("if not on { node X }  if n == 0 { node «X }", "these settings take both branches"),
        ("enum E { A, «A }", "declared twice"),
        ("rule r(a: int, «a: int) = true", "declared twice"),
        ("«goal true", "already has a `goal`"),
        ("«start at Field", "already has a `start at`"),
        ("filler «Heart", "already has a `filler`"),
        ("location L «#gear", "both items and places"),
    ]);
}

#[test]
fn types_do_not_convert() {
    each_fails(&[
        ("action A needs «Bow + 1", "a number, where a truth value is wanted"),
        ("rule r = «on + 1", "a truth value, where a number is wanted"),
        ("rule r = «mode < 1", "a value of `Mode`, where a number"),
        ("rule r = mode == «1", "a number, where a value of `Mode`"),
        ("rule r = if on then 1 else «true", "a truth value, where a number"),
        ("rule f(i: item) = i  rule r = f(«Energy)", "where an item is wanted"),
        ("rule f(i: item) = i  rule r = «f", "takes 1 argument, not 0"),
        ("rule r = «Bow(1)", "only a rule takes arguments"),
        ("rule r = «#gear", "a selector is not a value"),
        ("rule r = «Rupee", "rules cannot read"),
        ("rule r = «count(everything) > 0", "rules cannot read"),
        ("action A { set «Bow = 1 }", "an item, where a state variable is wanted"),
        ("link Field -> «Palace", "a region, where a node is wanted"),
        ("restrict Bow to «#gear", "marks items, where places are wanted"),
        ("require no softlock at «Palace.Hall.Pot", "where a node or a region is wanted"),
        ("state t: «[Bow] = Bow", "not a type"),
        ("setting m: «int = 1", "needs its bounds"),
        ("if on { rule x = 1 } else { rule x = true }  rule r = «x", "different types in different branches"),
        ("rule r = true  override rule «r = 1", "this override is a number"),
        ("rule r(a: int) = true  override rule «r = true", "parameters of the same types"),
    ]);
}

#[test]
fn each_position_reads_only_what_it_can_know() {
    each_fails(&[
        ("if «Bow { }", "settings only"),
        ("rule r = s > 0  if «r { }", "cannot read the player's progress"),
        ("random x: 0 to 1  item Lamp * «x", "cannot read a random"),
        ("require «Bow", "`require` cannot read an item"),
        ("action A needs «placed(Bow, Palace) > 0", "cannot read the placement"),
        ("state t: 0 to 9 = «Energy", "cannot read a resource's level"),
        ("resource R: 0 to «Energy", "cannot read a resource's level"),
        ("setting m: 0 to 2 = «n", "a plain value"),
        ("if on { setting «m: bool = true }", "cannot be inside an `if`"),
        ("if on { override setting «n = 1 }", "cannot be inside an `if`"),
        ("rule r = «previous", "no meaning here"),
    ]);
}

#[test]
fn spend_stands_only_where_a_step_pays() {
    each_fails(&[
        ("action A needs not «spend(Key)", "under `not`"),
        ("rule r = spend(Key)  action A needs not «r", "under `not`"),
        ("rule r = «spend(Key) == true", "in a comparison"),
        ("rule r = if «spend(Key) then Bow else true", "in a condition"),
        ("rule f(b: bool) = b  rule r = f(«spend(Key))", "in an argument"),
        ("node N needs «spend(Key)", "a region or node"),
        ("view Palace.Hall.Pot needs «spend(Key)", "in a view"),
        ("override goal «spend(Key)", "in a goal"),
        ("action A needs spend(Key)  override A needs not «previous", "`previous` spends"),
        ("rule pay(i: item) = spend(«i)  action A needs pay(Bow)", "cannot be spent"),
        ("allow softlock by «Bow", "cannot be spent"),
    ]);
}

#[test]
fn cycles_are_named() {
    each_fails(&[
        ("rule a = b  rule b = c or Bow  rule c = «a", "a -> b -> c -> a"),
        ("rule a = true  override rule a = «a or Bow", "`previous` is the old definition"),
        ("item «A * 0 { gives A }", "A -> A"),
        ("preset «P { P }", "P -> P"),
        (
            "resource P: 0 to capacity(Q)  resource Q: 0 to «capacity(P)",
            "the capacity of `P` depends on itself",
        ),
        ("region R { goal «won(R) }", "the goal of `R` depends on itself"),
        ("rule r = true  «if r { override rule r = false }", "depends on itself"),
    ]);
}

#[test]
fn values_are_judged_by_their_ranges() {
    each_fails(&[
        ("action A needs Bow and «10 / Bow > 1", "divide by zero"),
        ("rule unused = false and «10 % n > 1", "divide by zero"),
        ("rule r = «9223372036854775807 + Bow", "overflow"),
        ("action A needs spend(Energy, «Bow - 1)", "can be negative"),
        ("action A { refill Energy by «s - 1 }", "can be negative"),
        ("state t: 0 to 1 = «Bow + Key", "can start outside its range"),
        ("random x: «1 to n", "is empty"),
        ("setting m: 0 to 2 = «3", "cannot be 3"),
        ("preset P { n = «3 }", "cannot be 3"),
        ("item Lamp * «n - 1", "cannot be -1"),
        ("rule r = «match mode { Open => 1 }", "no arm for `Closed`"),
        ("rule r = «match n { 0 => 1, 1 => 2 }", "no arm for `2`"),
        ("rule r = «match s { 0 => 1, 3 => 2 }", "no arm for `1` or `2`"),
        ("random x: [Bow, Key]  rule r = «match x { Bow => 1 }", "no arm for `Key`"),
    ]);
}

#[test]
fn the_world_must_add_up() {
    each_fails(&[
        ("item Heart * «2", "the pool has 4 items for 3 open locations"),
        ("place Bow at Palace.Hall.Pot  «place Key at Palace.Hall.Pot", "already holds an item"),
        ("place Bow at Palace.Hall.Pot  «place Bow at Palace.Hall.Chest", "no copy left"),
        ("item Sword * 0  restrict «Sword to Palace", "selectors do not follow `gives`"),
        ("node N { node «M }", "a node cannot hold"),
        ("«link -> Field", "both ends must be named"),
        ("link Field -> Field always «Bow", "only a lock"),
        ("location L { gives «Bow }", "only an item or an event"),
        ("«override link Palace.Hall -> Field needs true  link Palace.Hall -> Field", "no link before"),
        ("«remove lock Field -> Palace.Hall", "these ends have a `link`"),
        ("«remove warp Field", "no warp before"),
        ("«remove place at Palace.Hall.Pot", "nothing is placed there"),
        ("rule r = won(«Palace)", "has no goal"),
        ("require joined(«Field, Palace.Hall)  shuffle S { Palace.Hall -> Palace.Hall }", "not an end"),
        ("shuffle S { Field -> Field, «Palace.Hall <-> Field }", "all `<->` or all `->`"),
        ("shuffle S freely { «Field -> Palace.Hall }", "all `<->`"),
        ("shuffle S { «(Field, Field) -> Palace.Hall }", "same number of nodes"),
        ("shuffle S { Field -> Field, «Field -> Palace.Hall }", "names two ends"),
    ]);
    fails("«location L", &["no goal"]);
    fails("node «A  goal true", &["add `start at A`"]);
    fails("node A  node B  start at «A  remove A  goal true", &["the start is not in the world"]);
    fails(
        "region P { node A  start at A }  region Q { node A  «start at A }  goal true",
        &["the top has none"],
    );
}

#[test]
fn every_branch_is_checked_but_only_the_one_taken_is_measured() {
    fails(
        "setting on: bool = false  item Bow  goal «Bwo and «Lamp
         if on { location L needs «1 }  rule unused = «Arrow",
        &["Bwo", "Lamp", "a number", "Arrow"],
    );
    let text = "setting on: bool = false  goal true  if on { item Heart * 9  action A needs 1 / Heart > 0 }";
    assert!(load(text).is_ok());
    let logic = Logic::from_text("test.rado", text).unwrap();
    assert_eq!(logic.configure(&logic.choose(&[], &[(0, 1)]).unwrap()).unwrap_err().diagnostics().len(), 2);
}
