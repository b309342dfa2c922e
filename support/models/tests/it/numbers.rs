//! Which numbers parsing would change.

use models::{inexact_numbers, parse_exact};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

#[test]
fn only_numbers_that_would_change_are_found() {
    let json = r#"{"a \" 99999999999999999999": [1.10, -0.0, 1E3, 0.10000000000000001, 5e-324,
        18446744073709551616, -9223372036854775809, 9007199254740993.0, "\\", 1e999]}"#;
    assert_eq!(
        Vec::from_iter(inexact_numbers(json).map(|place| &json[place])),
        ["18446744073709551616", "-9223372036854775809", "9007199254740993.0", "1e999"]
    );
}

#[test]
fn a_refusal_names_the_number() {
    let error = parse_exact(r#"{"n": 25000000000000000001}"#).unwrap_err().to_string();
    assert!(error.starts_with("the number 25000000000000000001 does not fit"), "{error}");
}

proptest! {
    #![proptest_config(Config {
        cases: 5000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn any_float_comes_through_as_programs_print_it(float in prop::num::f64::NORMAL) {
        for text in [format!("{float:e}"), format!("{float:.16e}"), serde_json::json!(float).to_string()] {
            prop_assert_eq!(parse_exact(&text).unwrap().as_f64(), Some(float));
        }
    }
}
