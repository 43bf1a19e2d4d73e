//! What expressions are lowered to.

use super::{show, world};

const PRELUDE: &str = "
    enum Mode { Open, Closed }  enum Door { Open, Shut }
    setting mode: Mode = Closed  setting on: bool = false  trick jumps: 1 to 3
    item Bow #gear  item Sword * 3 #gear  item Lamp  consumable Key * 2
    resource Energy: 1 to 99 + 100 * Lamp
    random pick: [Bow, Lamp]  state door: Door = Open
    location A  location B  location C  location D  location E  location F  location G
    goal true
";

/// What `needs` becomes, after `more` statements.
#[track_caller]
fn lowers(more: &str, needs: &str, expected: &str) {
    let world = world(&format!("action Probe needs {needs}\n{PRELUDE}\n{more}"));
    assert_eq!(show(&world, world.steps[0].needs), expected);
}

#[test]
fn items_convert_by_position() {
    lowers("", "Sword", "Sword");
    lowers("", "Sword > 1", "AtMost(2, #Sword)");
    lowers("", "Sword == 3", "AtMost(3, #Sword)");
    lowers("", "Sword != 0", "Sword");
    lowers("", "Sword >= 4", "0");
    lowers("", "Bow == true", "Bow");
    lowers("", "Bow == Sword", "0");
    lowers("", "Bow + 0 == Sword", "Equal(#Bow, #Sword)");
}

#[test]
fn item_values_become_choices() {
    lowers("", "pick == Lamp", "not Equal(pick, 0)");
    lowers("", "pick", "(Equal(pick, 0) ? Bow : Lamp)");
    lowers("", "pick in [Bow, Sword]", "Equal(pick, 0)");
    lowers("", "match pick { Bow => Sword >= 2, Lamp => false }", "(AtMost(2, #Sword) and Equal(pick, 0))");
    lowers("rule pay(i: item) = spend(i, 2)", "pay(Key)", "spend(Key, 2)");
    lowers(
        "rule two(i: item) = i >= 2",
        "two(if Bow then Sword else Key)",
        "AtMost(2, (Bow ? #Sword : #Key))",
    );
}

#[test]
fn selectors_count_each_item_once() {
    lowers("", "count([#gear, Bow]) >= 2", "AtMost(2, Add(#Bow, #Sword))");
    lowers("", "all(#gear except Sword)", "Bow");
    lowers("rule has(i: item) = any([i, Bow])", "has(Bow) and has(Lamp)", "((Bow or Lamp) and Bow)");
    lowers("", "count([pick, Bow]) >= 2", "AtMost(2, Add((Equal(pick, 0) ? 0 : #Lamp), #Bow))");
}

#[test]
fn the_expected_type_settles_a_bare_value() {
    lowers("", "door == Open", "Equal(door, 0)");
    lowers("", "Open == door", "Equal(door, 0)");
    lowers("", "mode in [Open, Closed]", "1");
    lowers("rule is(m: Mode) = m == mode", "is(Open)", "0");
    lowers("", "(if on then Open else Closed) == mode", "1");
    lowers("item Shut * 0", "door == Shut and not Shut", "Equal(door, 1)");
}

#[test]
fn match_and_in_take_numbers() {
    lowers("", "match jumps { 1 => Bow, [2, 3] => Lamp }", "Bow");
    lowers("", "match Lamp { 0 => Bow, 1 => true }", "(Bow or Lamp)");
    lowers("", "Sword in [1, 2]", "(Equal(#Sword, 1) or Equal(#Sword, 2))");
}

#[test]
fn a_last_operand_if_takes_all_that_follows() {
    lowers("", "Bow and if on then Key else Lamp or Sword", "((Lamp or Sword) and Bow)");
    lowers("", "3 == 1 + if on then 0 else 1 + 1", "1");
    lowers("", "not if on then true else Bow", "not Bow");
}

#[test]
fn division_floors() {
    lowers("", "-7 / 2 == -4 and -7 % 2 == 1 and 7 % -2 == -1 and 2 * 3 - 4 - 1 == 1", "1");
}

#[test]
fn if_offers_no_cost_that_its_branch_lacks() {
    lowers("", "if Bow then true else spend(Key)", "(Bow ? 1 : spend(Key, 1))");
    lowers("", "if Bow then true else Lamp", "(Bow or Lamp)");
    lowers("", "spend(Energy, 5) and spend(Energy, 5)", "(spend(Energy, 5) and spend(Energy, 5))");
}

#[test]
fn what_is_not_in_the_world_reads_as_nothing() {
    let absent =
        "if on { consumable Coin  rule r = true  random n: 1 to 2  state s: Mode = Open  location L }";
    lowers(absent, "Coin or r or n > 0 or collected(L) or spend(Coin) or all([Coin, Bow])", "0");
    lowers(absent, "s == Open or match s { Open => true, Closed => true }", "0");
    lowers("region R { event V }  remove R", "R.V", "0");
}

#[test]
fn branches_may_give_a_name_different_kinds() {
    lowers("if on { rule n = 7 } else { random n: 0 to 3 }", "Sword >= n", "AtMost(n, #Sword)");
    lowers("if on { item X } else { rule X = Bow and Lamp }", "X", "(Bow and Lamp)");
    lowers("if on { rule r = Bow }  if not on { rule r = Lamp }", "r", "Lamp");
}

#[test]
fn overrides_apply_in_order_and_everywhere() {
    let rule = "rule r(n: int) = Sword >= n";
    lowers(&format!("{rule}  override rule r(m: int) = previous(m - 1)"), "r(3)", "AtMost(2, #Sword)");
    lowers(&format!("override rule r(n: int) = previous or Bow  {rule}"), "r(1)", "(Bow or Sword)");
    lowers(
        "rule r = Bow  if on { override rule r = Lamp }  override rule r = previous and Key",
        "r",
        "(Bow and Key)",
    );
    lowers(
        "override Probe needs previous and Key  override Probe needs not previous",
        "Bow",
        "not (Bow and Key)",
    );
    lowers(
        "rule hard = false  override rule hard = true  if hard { override Probe needs Key }",
        "Bow",
        "Key",
    );
    lowers(
        "override resource Energy: 0 to previous + 1",
        "capacity(Energy) > 100",
        "AtMost(101, Add(Add(99, Multiply(100, #Lamp)), 1))",
    );
}

#[test]
fn rules_leave_their_names() {
    let world = world(&format!(
        "{PRELUDE} rule light = Lamp  rule fight \"Can fight\" = Bow or Sword  rule idle = Key and Bow
        action Probe needs light and fight and light"
    ));
    let named: Vec<_> = world.rule_uses.iter().map(|used| (&*used.name, show(&world, used.expr))).collect();
    assert_eq!(named, [("light", "Lamp".to_owned()), ("fight", "(Bow or Sword)".to_owned())]);
}

#[test]
fn long_chains_stay_shallow() {
    let sum = vec!["Sword"; 5000].join(" + ");
    let cases: String = (0..2000).map(|n| format!("if n == {n} then {} else ", n % 7)).collect();
    let world = world(&format!("{PRELUDE} random n: 0 to 3000  action Probe needs {sum} > ({cases} 9)"));
    assert!(world.exprs.depth(world.steps.last().unwrap().needs) < 40);
}
