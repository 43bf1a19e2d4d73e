//! Choosing settings.

use rado::Logic;

fn logic() -> Logic {
    let text = "enum Mode { Standard, Open }  setting mode: Mode = Standard  setting hearts: 1 to 2 * 10 = 3
        trick jumps: 1 to 5  trick clips  trick hover: 0 to 3 = 2  goal true
        preset Minor { jumps = 2, clips = true }  preset Major { Minor, jumps = 4, mode = Open }
        override setting hearts = previous + 1";
    Logic::from_text("test.rado", text).unwrap()
}

#[test]
fn defaults_come_first_then_presets_then_values() {
    let values = |presets, values| logic().choose(presets, values).unwrap().values().to_vec();
    assert_eq!(values(&[], &[]), [0, 4, 1, 0, 2]);
    assert_eq!(values(&[1], &[]), [1, 4, 4, 1, 2]);
    assert_eq!(values(&[1, 0], &[]), [1, 4, 2, 1, 2]);
    assert_eq!(values(&[0, 1], &[(2, 3), (3, 0), (2, 5)]), [1, 4, 5, 0, 2]);
    let tricks: Vec<bool> = logic().settings().iter().map(|setting| setting.is_trick).collect();
    assert_eq!(tricks, [false, false, true, true, true]);
}

#[test]
fn a_choice_that_does_not_fit_is_refused() {
    let message =
        |presets, values| logic().choose(presets, values).unwrap_err().diagnostics()[0].message.clone();
    assert_eq!(message(&[], &[(1, 21)]), "`hearts` goes from 1 to 20, so it cannot be 21");
    assert_eq!(message(&[], &[(5, 0)]), "this logic has no setting number 5");
    assert_eq!(message(&[2], &[]), "this logic has no preset number 2");
    let other = Logic::from_text("other.rado", "goal true").unwrap();
    assert!(logic().configure(&other.choose(&[], &[]).unwrap()).is_err());
}
