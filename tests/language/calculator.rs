//! Expressions on their own.

use rado::world::{Domain, RandomId, Range};
use rado::{Calculator, Expression, LoadError, Logic, Wanted};

const INPUTS: &str = "
    enum Mood { Calm, Grim }
    enum Sea { Calm, Rough }
    setting bonus: 0 to 9 = 4
    region hero { random gold: -50 to 50  random mood: Mood }
    random night: bool
    item Lamp  location Shelf
    rule twice(n: int) = 2 * n";

fn compile(text: &str, wanted: Wanted) -> Result<Calculator, LoadError> {
    let logic = Logic::from_text("inputs", INPUTS)?;
    logic.calculator(&logic.choose(&[], &[])?, &[Expression { name: "field", text, wanted }])
}

#[test]
fn values_follow_the_inputs() {
    for (text, wanted, expected) in [
        ("twice(hero.gold) + bonus", Wanted::Number, -10),
        ("hero.gold / 2", Wanted::Number, -4),
        ("hero.gold % 5 // a comment", Wanted::Any, 3),
        ("night and hero.mood == Calm", Wanted::Truth, 0),
        ("match hero.mood { Calm => 1, Grim => max(hero.gold, 2) }", Wanted::Number, 2),
        ("if night then Calm else Rough", Wanted::Enum("Sea"), 0),
    ] {
        let value = compile(text, wanted).unwrap().value(0, |input| [-7, 1, 1][input]);
        assert_eq!(value, expected, "{text}");
    }
}

#[test]
fn an_expression_knows_its_type_and_inputs() {
    let calculator = compile("if night then hero.gold + hero.gold else 200", Wanted::Any).unwrap();
    assert_eq!(calculator.domain(0), &Domain::Number(Range { low: -100, high: 200 }));
    assert_eq!(calculator.reads(0), [RandomId::new(0), RandomId::new(2)]);
    assert_eq!(compile("night", Wanted::Any).unwrap().domain(0), &Domain::Bool);
}

#[test]
fn errors_point_into_the_expression() {
    for (text, wanted, column, message) in [
        ("", Wanted::Any, 1, "expected an expression, found the end of the expression"),
        ("1 +", Wanted::Any, 4, "expected an expression, found the end of the expression"),
        ("1 2", Wanted::Any, 3, "expected an operator, found `2`"),
        ("true goal false", Wanted::Any, 6, "expected an operator, found `goal`"),
        ("1 + (2", Wanted::Any, 5, "this bracket is never closed"),
        ("1 + hero.glod", Wanted::Any, 10, "`hero` has no `glod`"),
        ("hero.gold", Wanted::Truth, 1, "this is a number, where a truth value is wanted"),
        ("hero.mood", Wanted::Enum("Sea"), 1, "this is a value of `Mood`, where a value of `Sea` is wanted"),
        ("Calm", Wanted::Enum("Sky"), 1, "the logic has no enum `Sky`"),
        ("Lamp", Wanted::Any, 1, "an expression on its own cannot read an item"),
        ("1 + 9 / hero.gold", Wanted::Any, 5, "this can divide by zero"),
    ] {
        let error = compile(text, wanted).unwrap_err();
        let [only] = error.diagnostics() else { panic!("{error}") };
        let place = only.position.as_ref().unwrap().to_string();
        assert_eq!((place, &*only.message), (format!("field:1:{column}"), message), "{text}");
    }
}

#[test]
#[should_panic(expected = "`hero.gold` cannot be 51")]
fn an_input_stays_in_its_domain() {
    compile("hero.gold", Wanted::Number).unwrap().value(0, |_| 51);
}
